#include "lowering/neutral/group_leader.hpp"

#include "lowering/editing.hpp"
#include "lowering/neutral/steps.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/SSAUpdater.h>

namespace falx::lowering::neutral {
namespace {

using builder = llvm::IRBuilder<>;
using llvm::BasicBlock;
using llvm::Instruction;
using block_set = llvm::SetVector<BasicBlock*>;

/// The only private variables that the group scope accesses are the leader's own.
bool may_read_private_variable(const llvm::LoadInst& load) {
  llvm::SmallVector<const llvm::Value*> objects;
  llvm::getUnderlyingObjects(load.getPointerOperand(), objects, nullptr, /*MaxLookup=*/UINT_MAX);
  return llvm::any_of(objects, llvm::IsaPred<llvm::AllocaInst>);
}

/// Whether every thread may run it, and gets the same result from the same operands.
bool is_repeatable(const Instruction& instruction) {
  if (const auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction))
    return load->isSimple() && !may_read_private_variable(*load);
  return allocates_local_memory(instruction) ||
         (!instruction.mayReadOrWriteMemory() && !instruction.mayHaveSideEffects());
}

/// Whether a thread that does not need it may still run it, on operands that it has not computed.
bool is_harmless(const Instruction& instruction) {
  if (llvm::isa<llvm::PHINode, llvm::AllocaInst, llvm::ReturnInst, llvm::NoAliasScopeDeclInst>(instruction))
    return true;
  if (instruction.isTerminator())
    return llvm::isa<llvm::BranchInst>(instruction) && instruction.getNumSuccessors() == 1;
  return !llvm::isa<llvm::CallBase, llvm::LoadInst>(instruction) && llvm::isSafeToSpeculativelyExecute(&instruction);
}

/// Inserts a store of the value to local memory of its own and a load from there, and returns what was loaded. The
/// loads and the stores are of scalars of whole bytes.
llvm::Value* pass_through_memory(builder& out, llvm::Value* value) {
  llvm::Type* type = value->getType();
  if (auto* record = llvm::dyn_cast<llvm::StructType>(type)) {
    llvm::Value* whole = llvm::PoisonValue::get(type);
    for (unsigned part = 0; part < record->getNumElements(); ++part)
      whole = out.CreateInsertValue(whole, pass_through_memory(out, out.CreateExtractValue(value, part)), part);
    return whole;
  }
  if (type->isIntegerTy(1))
    return out.CreateTrunc(pass_through_memory(out, out.CreateZExt(value, out.getInt8Ty())), type);
  llvm::Module& module = *out.GetInsertBlock()->getModule();
  const llvm::DataLayout& layout = module.getDataLayout();
  llvm::Value* place =
      add_local_memory(module, layout.getTypeAllocSize(type), layout.getABITypeAlign(type).value(), false);
  out.CreateStore(value, place);
  return out.CreateLoad(type, place);
}

/// Finds what all threads must run, as aggressive dead-code elimination finds what is live.
class needs {
public:
  needs(llvm::Function& kernel, const item_scopes& scopes) : m_scopes(scopes) {
    find_control_dependences(kernel);
    need_block(&kernel.getEntryBlock());
    for (Instruction& instruction : llvm::instructions(kernel))
      if (scopes.contains(instruction)) m_waiting.push_back(&instruction);
    while (!m_waiting.empty()) visit(*m_waiting.pop_back_val());
  }

  llvm::DenseSet<const Instruction*> instructions;
  block_set blocks;

private:
  void find_control_dependences(llvm::Function& kernel) {
    const llvm::PostDominatorTree tree(kernel);
    for (BasicBlock& block : kernel)
      for (const BasicBlock* next : llvm::successors(&block))
        for (const auto* node = tree.getNode(next); node != tree.getNode(&block)->getIDom(); node = node->getIDom())
          m_deciders[node->getBlock()].push_back(block.getTerminator());
  }

  void need_block(BasicBlock* block) {
    if (blocks.insert(block)) m_waiting.append(m_deciders[block]);
  }

  void visit(Instruction& instruction) {
    if (instructions.contains(&instruction)) return;
    if (!m_scopes.contains(instruction) && !is_repeatable(instruction)) return broadcast(instruction);
    instructions.insert(&instruction);
    need_block(instruction.getParent());
    if (auto* choice = llvm::dyn_cast<llvm::PHINode>(&instruction))
      for (BasicBlock* from : choice->blocks()) m_waiting.push_back(from->getTerminator());
    for (llvm::Value* operand : instruction.operand_values())
      if (auto* source = llvm::dyn_cast<Instruction>(operand)) m_waiting.push_back(source);
  }

  void broadcast(Instruction& effect) {
    if (!m_broadcast.insert(&effect).second) return;
    const llvm::SmallVector<llvm::Use*> uses(llvm::make_pointer_range(effect.uses()));
    builder out(effect.getNextNode());
    auto* received = llvm::cast<Instruction>(pass_through_memory(out, &effect));
    for (llvm::Use* use : uses) use->set(received);
    m_waiting.push_back(received);
  }

  const item_scopes& m_scopes;
  llvm::DenseMap<const BasicBlock*, llvm::SmallVector<Instruction*, 2>> m_deciders;
  llvm::SmallVector<Instruction*> m_waiting;
  llvm::DenseSet<const Instruction*> m_broadcast;
};

/// Splits the needed blocks until each is wholly the leader's or run by all, and returns those that all run.
block_set split_blocks(const needs& needed) {
  block_set common = needed.blocks;
  for (BasicBlock* block : needed.blocks) {
    bool is_common = true;
    for (Instruction* each : llvm::to_vector(llvm::make_pointer_range(*block))) {
      const bool is_needed = needed.instructions.contains(each);
      if (is_needed == is_common || (!is_needed && is_harmless(*each))) continue;
      is_common = is_needed;
      BasicBlock* rest = each->getParent()->splitBasicBlock(each, is_common ? "group" : "leader");
      if (is_common) common.insert(rest);
    }
  }
  return common;
}

llvm::Value* ask_if_leader(builder& out, unsigned dimensions) {
  llvm::Function& local_id = axis_query(*out.GetInsertBlock()->getModule(), "__falx_local_id");
  llvm::Value* ids = out.CreateCall(&local_id, out.getInt32(0));
  for (unsigned axis = 1; axis < dimensions; ++axis)
    ids = out.CreateOr(ids, out.CreateCall(&local_id, out.getInt32(axis)));
  return out.CreateIsNull(ids);
}

/// Puts a gate on the edge. The other threads go to the next common block, or return if there is none.
std::optional<leader_region> add_gate(BasicBlock* from, BasicBlock* first, const block_set& common,
                                      unsigned dimensions) {
  block_set inside;
  block_set exits;
  inside.insert(first);
  for (std::size_t next = 0; next < inside.size(); ++next)
    for (BasicBlock* each : llvm::successors(inside[next])) (common.contains(each) ? exits : inside).insert(each);
  if (exits.size() > 1) return std::nullopt;

  BasicBlock* gate = llvm::SplitBlockPredecessors(first, {from}, ".gate");
  BasicBlock* past = exits.empty() ? BasicBlock::Create(first->getContext(), "", first->getParent()) : exits.front();
  if (exits.empty()) builder(past).CreateRetVoid();
  for (llvm::PHINode& choice : past->phis()) choice.addIncoming(llvm::PoisonValue::get(choice.getType()), gate);
  gate->getTerminator()->eraseFromParent();
  builder out(gate);
  out.CreateCondBr(ask_if_leader(out, dimensions), first, past);
  return leader_region{gate, {inside.begin(), inside.end()}};
}

/// The gates have added paths on which the leader's values are not defined. No thread on those uses them.
void restore_ssa(llvm::Function& kernel) {
  const llvm::DominatorTree tree(kernel);
  for (Instruction* value : instructions_of<Instruction>(kernel)) {
    llvm::SmallVector<llvm::Use*> broken;
    for (llvm::Use& use : value->uses())
      if (!tree.dominates(value, use)) broken.push_back(&use);
    if (broken.empty()) continue;
    llvm::SSAUpdater updater;
    updater.Initialize(value->getType(), value->getName());
    updater.AddAvailableValue(value->getParent(), value);
    for (llvm::Use* use : broken) updater.RewriteUse(*use);
  }
}

} // namespace

bool allocates_local_memory(const llvm::Value& value) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&value);
  return call != nullptr &&
         llvm::is_contained({"__falx_local_memory", "__falx_static_local_memory"}, call->getCalledOperand()->getName());
}

std::optional<leader_regions> leave_to_leader(const kernel& flattened, const item_scopes& scopes) {
  const block_set common = split_blocks(needs(*flattened.function, scopes));
  leader_regions regions;
  for (BasicBlock* from : common)
    for (BasicBlock* next : block_set(llvm::succ_begin(from), llvm::succ_end(from))) {
      if (common.contains(next)) continue;
      std::optional<leader_region> region = add_gate(from, next, common, flattened.description.dimensions);
      if (!region) return std::nullopt;
      regions.push_back(std::move(*region));
    }
  restore_ssa(*flattened.function);
  return regions;
}

} // namespace falx::lowering::neutral

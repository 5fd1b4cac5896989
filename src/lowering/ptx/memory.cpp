// What the back end may know of the kernel's memory.

#include "lowering/hoisting.hpp"
#include "lowering/isolate.hpp"
#include "lowering/ptx/accesses.hpp"
#include "lowering/ptx/steps.hpp"

#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/ScopedNoAliasAA.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/IntrinsicInst.h>

namespace falx::lowering::ptx {
namespace {

constexpr std::uint64_t largest_declared_local_memory = 48 * 1024;
/// Of loads against stores, beyond which the kernel is left as it is.
constexpr std::size_t most_comparisons = 1 << 16;
/// Each holds registers until it is used.
constexpr unsigned most_early_loads = 7;

bool repeats(llvm::BasicBlock& block) {
  llvm::SmallVector<llvm::BasicBlock*> next(llvm::successors(&block));
  return !next.empty() && llvm::isPotentiallyReachableFromMany(next, &block, nullptr);
}

/// All of a kernel's writes that may reach global memory.
class global_writes {
public:
  explicit global_writes(llvm::Function& entry) {
    for (llvm::Instruction& instruction : llvm::instructions(entry))
      if (instruction.mayWriteToMemory()) add(instruction);
  }

  bool may_change(const llvm::LoadInst& load) const {
    const llvm::AAMDNodes read = load.getAAMetadata();
    const auto may_meet = [&](const llvm::AAMDNodes& written) {
      using scopes = llvm::ScopedNoAliasAAResult;
      return !m_scopes_hold || (scopes::mayAliasInScopes(read.Scope, written.NoAlias) &&
                                scopes::mayAliasInScopes(written.Scope, read.NoAlias));
    };
    return m_unknown || llvm::any_of(m_known, may_meet);
  }

  std::size_t count() const { return m_known.size(); }

private:
  void add(llvm::Instruction& write) {
    if (llvm::isa<llvm::NoAliasScopeDeclInst>(write)) {
      // In a loop, `restrict` speaks of one pass at a time.
      if (repeats(*write.getParent())) m_scopes_hold = false;
    } else if (const auto* call = llvm::dyn_cast<llvm::CallInst>(&write)) {
      const bool harmless = call->onlyAccessesInaccessibleMemory() || call->isLifetimeStartOrEnd() ||
                            call->getIntrinsicID() == llvm::Intrinsic::nvvm_barrier_cta_sync_aligned_all ||
                            call->getIntrinsicID() == llvm::Intrinsic::nvvm_bar_warp_sync;
      const auto* copy = llvm::dyn_cast<llvm::MemIntrinsic>(call);
      if (copy != nullptr)
        add(write, copy->getDest());
      else if (!harmless)
        m_unknown = true;
    } else if (const auto* store = llvm::dyn_cast<llvm::StoreInst>(&write)) {
      add(write, store->getPointerOperand());
    } else if (const auto* change = llvm::dyn_cast<llvm::AtomicRMWInst>(&write);
               change != nullptr && change->getOrdering() == llvm::AtomicOrdering::Monotonic) {
      add(write, change->getPointerOperand());
    } else {
      m_unknown = true; // It may acquire what another kernel, or the host, has written.
    }
  }

  void add(const llvm::Instruction& write, const llvm::Value* pointer) {
    if (!is_on_chip(pointer)) m_known.push_back(write.getAAMetadata());
  }

  llvm::SmallVector<llvm::AAMDNodes> m_known;
  bool m_unknown = false;
  bool m_scopes_hold = true;
};

} // namespace

local_memory_layout place_local_memory(llvm::Module& module) {
  llvm::SmallVector<std::pair<llvm::GlobalVariable*, std::uint64_t>> places;
  std::uint64_t end = 0;
  for (llvm::GlobalVariable& variable : module.globals()) {
    if (variable.getAddressSpace() != local_address_space || variable.isDeclaration()) continue;
    // Four floats that start an array can then be read at once.
    variable.setAlignment(std::max(variable.getAlign().valueOrOne(), llvm::Align(16)));
    places.emplace_back(&variable, llvm::alignTo(end, *variable.getAlign()));
    end = places.back().second + module.getDataLayout().getTypeAllocSize(variable.getValueType());
  }
  const std::uint64_t rounded = llvm::alignTo(end, image::ptx_local_memory_alignment);
  const bool held_by_launch = rounded > largest_declared_local_memory;
  llvm::GlobalVariable* launch_share = module.getNamedGlobal(dynamic_local_memory);
  if (!held_by_launch && launch_share == nullptr) return {end, false};

  builder out(module.getContext());
  auto* memory = new llvm::GlobalVariable(module, llvm::ArrayType::get(out.getInt8Ty(), 0), false,
                                          llvm::GlobalValue::ExternalLinkage, nullptr, "falx_local_memory", nullptr,
                                          llvm::GlobalValue::NotThreadLocal, local_address_space);
  memory->setAlignment(llvm::Align(image::ptx_local_memory_alignment));
  if (!held_by_launch) places.clear();
  if (launch_share != nullptr) places.emplace_back(launch_share, held_by_launch ? rounded : 0);
  for (const auto [variable, offset] : places) {
    variable->replaceAllUsesWith(out.CreatePtrAdd(memory, out.getInt64(offset)));
    variable->eraseFromParent();
  }
  return {rounded, held_by_launch};
}

void assume_global_arguments(llvm::Function& entry) {
  for (llvm::LoadInst* load : instructions_of<llvm::LoadInst>(entry)) {
    if (!load->getType()->isPointerTy() || llvm::getUnderlyingObject(load->getPointerOperand()) != entry.getArg(0))
      continue;
    builder out(load->getNextNode());
    llvm::Value* global = out.CreateAddrSpaceCast(load, out.getPtrTy(global_address_space));
    load->replaceUsesWithIf(out.CreateAddrSpaceCast(global, load->getType()),
                            [&](const llvm::Use& use) { return use.getUser() != global; });
  }
}

void widen_odd_variables(llvm::Module& module) {
  const llvm::DataLayout& layout = module.getDataLayout();
  for (llvm::GlobalVariable& variable : module.globals()) {
    llvm::Type* type = variable.getValueType();
    if (!type->isIntegerTy() || !variable.hasInitializer()) continue;
    auto* whole = llvm::IntegerType::get(module.getContext(), layout.getTypeAllocSizeInBits(type));
    if (whole == type) continue;
    const auto* value = llvm::dyn_cast<llvm::ConstantInt>(variable.getInitializer());
    variable.replaceInitializer(value != nullptr
                                    ? llvm::ConstantInt::get(whole, value->getValue().zext(whole->getBitWidth()))
                                    : llvm::UndefValue::get(whole));
  }
}

void write_circular_constants(llvm::Function& entry) {
  llvm::SmallVector<llvm::GlobalVariable*> circular;
  for (llvm::GlobalVariable& variable : entry.getParent()->globals())
    if (variable.hasInitializer() && llvm::is_contained(reached_from(*variable.getInitializer()), &variable))
      circular.push_back(&variable);
  builder out(&entry.getEntryBlock(), entry.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  for (llvm::GlobalVariable* variable : circular) {
    out.CreateAlignedStore(variable->getInitializer(), variable, variable->getAlign());
    variable->setInitializer(llvm::Constant::getNullValue(variable->getValueType()));
    variable->setConstant(false);
  }
}

void compare_argument_addresses_as_integers(llvm::Function& entry) {
  const auto is_in_argument = [](const llvm::Value* operand) {
    const auto* argument = llvm::dyn_cast<llvm::Argument>(llvm::getUnderlyingObject(operand, 0));
    return argument != nullptr && argument->hasByValAttr();
  };
  for (llvm::ICmpInst* comparison : instructions_of<llvm::ICmpInst>(entry)) {
    if (llvm::none_of(comparison->operand_values(), is_in_argument)) continue;
    builder out(comparison);
    const auto number = [&](unsigned i) { return out.CreatePtrToInt(comparison->getOperand(i), out.getInt64Ty()); };
    llvm::Value* left = number(0);
    replace(*comparison, out.CreateICmp(comparison->getPredicate(), left, number(1)));
  }
}

void mark_read_only_loads(llvm::Function& entry) {
  const global_writes writes(entry);
  const auto loads = instructions_of<llvm::LoadInst>(entry);
  if (loads.size() * writes.count() > most_comparisons) return;
  for (llvm::LoadInst* load : loads)
    if (load->isSimple() && load->getPointerAddressSpace() == global_address_space && !writes.may_change(*load))
      load->setMetadata(llvm::LLVMContext::MD_invariant_load, llvm::MDNode::get(entry.getContext(), {}));
}

void start_loads_early(llvm::Function& entry) {
  const auto wants = [](const llvm::LoadInst& load, const llvm::BasicBlock& destination) {
    const auto is_global_load = [](const llvm::Instruction& each) {
      const auto* other = llvm::dyn_cast<llvm::LoadInst>(&each);
      return other != nullptr && other->getPointerAddressSpace() == global_address_space;
    };
    return is_global_load(load) && llvm::any_of(destination, is_global_load);
  };
  const auto may_pass = [](const llvm::LoadInst& load, const llvm::StoreInst& write) {
    return load.hasMetadata(llvm::LLVMContext::MD_invariant_load) || is_on_chip(write.getPointerOperand());
  };
  // The back end would sink them again, unless something after them might write.
  for (llvm::BasicBlock* block : hoist_loads(entry, {wants, may_pass, most_early_loads}))
    insert_text(*block->getTerminator(), "");
}

} // namespace falx::lowering::ptx

#include "lowering/host/vector/prepare.hpp"

#include "lowering/extensions.hpp"
#include "lowering/hoisting.hpp"
#include "lowering/host/vector/memory.hpp"
#include "lowering/host/vector/private_arrays.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace falx::lowering::host {
namespace {

using namespace llvm::PatternMatch;

void inline_calls(Function& body) {
  llvm::SmallVector<llvm::CallBase*> pending = instructions_of<llvm::CallBase>(body);
  while (!pending.empty()) {
    llvm::CallBase* call = pending.pop_back_val();
    if (call->getCalledFunction()->isDeclaration()) continue;
    llvm::InlineFunctionInfo inlined;
    llvm::InlineFunction(*call, inlined);
    pending.append(inlined.InlinedCallSites);
  }
}

/// What `restrict` says of one work-item's accesses does not hold between those of its neighbours.
void drop_alias_scopes(Function& body) {
  for (Instruction* instruction : instructions_of<Instruction>(body)) {
    instruction->setMetadata(llvm::LLVMContext::MD_alias_scope, nullptr);
    instruction->setMetadata(llvm::LLVMContext::MD_noalias, nullptr);
  }
}

auto id_or_part(Function& body, unsigned index) { return m_TruncOrSelf(m_Specific(body.getArg(index))); }

/// Rewrites `group id * local size` as `global id - local id`, so that code ported from CUDA ends up with the global
/// id.
void recover_global_ids(Function& body) {
  for (llvm::BinaryOperator* product : instructions_of<llvm::BinaryOperator>(body))
    for (unsigned axis = 0; axis < 3; ++axis)
      if (match(product, m_c_Mul(id_or_part(body, parameter::group_id + axis),
                                 id_or_part(body, parameter::local_size + axis)))) {
        builder b(product);
        const auto id = [&](unsigned index) { return b.CreateTrunc(body.getArg(index + axis), product->getType()); };
        Value* global = id(parameter::global_id);
        replace(*product, b.CreateSub(global, id(parameter::local_id)));
        break;
      }
}

bool sums_global_id(const Value* value, Function& body, unsigned axis, unsigned depth = 0) {
  if (value == body.getArg(parameter::global_id + axis)) return true;
  const auto* sum = llvm::dyn_cast<Instruction>(value);
  return depth < 4 && sum != nullptr && (llvm::isa<llvm::TruncInst>(sum) || sum->getOpcode() == Instruction::Add) &&
         llvm::any_of(sum->operands(), [&](const Value* term) { return sums_global_id(term, body, axis, depth + 1); });
}

bool is_added_to_global_id(const Value& value, Function& body, unsigned axis) {
  return llvm::any_of(value.users(), [&](const llvm::User* user) {
    return llvm::isa<llvm::TruncInst>(user) ? is_added_to_global_id(*user, body, axis)
                                            : sums_global_id(user, body, axis);
  });
}

/// An nd_range's body ends with its offset, which is deprecated and nearly always zero.
std::vector<std::uint64_t> assume_no_offset(Function& body, const image::kernel& description) {
  if (description.kind != image::kernel_kind::nd_range) return {};
  std::int64_t end = description.argument_bytes;
  for (const image::binding& each : description.bindings) end = std::min<std::int64_t>(end, each.offset);
  std::vector<std::uint64_t> zeros;
  for (llvm::LoadInst* load : instructions_of<llvm::LoadInst>(body)) {
    const auto offset = argument_offset(*load);
    if (!offset || !load->getType()->isIntegerTy(64)) continue;
    const std::int64_t axis = (end - static_cast<std::int64_t>(*offset)) / 8 - 1;
    if (axis < 0 || axis >= description.dimensions || !is_added_to_global_id(*load, body, axis)) continue;
    if (!llvm::is_contained(zeros, *offset)) zeros.push_back(*offset);
    replace(*load, llvm::Constant::getNullValue(load->getType()));
  }
  return zeros;
}

bool narrows(const Instruction& instruction) {
  return llvm::isa<llvm::TruncInst>(instruction) || match(&instruction, m_Shl(m_Value(), m_SpecificInt(32))) ||
         match(&instruction, m_And(m_Value(), m_SpecificInt(0xffffffff)));
}

/// Whether a global id is cut to 32 bits on its way to an address, which tells that the launch is not meant to be huge.
bool indexes_with_narrow_id(Function& body) {
  llvm::SetVector<std::pair<const Value*, unsigned>> reached;
  for (unsigned axis = 0; axis < 3; ++axis) reached.insert({body.getArg(parameter::global_id + axis), 0});
  for (unsigned next = 0; next < reached.size(); ++next) {
    const auto [value, narrowed] = reached[next];
    for (const llvm::User* user : value->users()) {
      if (narrowed != 0 && llvm::isa<llvm::GetElementPtrInst>(user)) return true;
      if (llvm::isa<llvm::BinaryOperator, llvm::CastInst, llvm::PHINode, llvm::SelectInst, llvm::MinMaxIntrinsic>(user))
        reached.insert({user, narrowed != 0 || narrows(*llvm::cast<Instruction>(user))});
    }
  }
  return false;
}

void assume_narrow_ids(Function& body) {
  for (const unsigned first :
       {parameter::global_id, parameter::global_size, parameter::group_id, parameter::group_count})
    for (unsigned axis = 0; axis < 3; ++axis) bound(body, first + axis, 0, std::numeric_limits<std::int32_t>::max());
}

/// Loads of neighbouring fields become plain vector loads and shuffles, but only within one block.
void bring_fields_together(Function& body) {
  const auto base_of = [&](const llvm::LoadInst& load) {
    std::int64_t offset = 0;
    return llvm::GetPointerBaseWithConstantOffset(load.getPointerOperand(), offset, body.getDataLayout());
  };
  const auto has_neighbour = [&](const llvm::LoadInst& load, const BasicBlock& destination) {
    return !argument_offset(load) && llvm::any_of(destination, [&](const Instruction& each) {
      const auto* other = llvm::dyn_cast<llvm::LoadInst>(&each);
      return other != nullptr && base_of(*other) == base_of(load);
    });
  };
  hoist_loads(body, {has_neighbour, [](auto&, auto&) { return false; }, longest_record - 1});
}

/// Derives every id from the linear local id, which takes the place of that on axis 0.
void unfold_linear_id(Function& body, unsigned dimensions) {
  llvm::SmallVector<std::pair<llvm::Use*, unsigned>> uses;
  for (const unsigned first : {parameter::local_id, parameter::global_id})
    for (unsigned axis = 0; axis < dimensions; ++axis)
      for (llvm::Use& use : body.getArg(first + axis)->uses()) uses.emplace_back(&use, first + axis);
  builder b(&*body.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  std::array<Value*, parameter::count> ids{};
  Value* rest = b.CreateTrunc(body.getArg(parameter::local_id), b.getInt32Ty());
  for (unsigned axis = 0; axis < dimensions; ++axis) {
    Value* size = body.getArg(parameter::local_size + axis);
    Value* own = rest;
    if (axis + 1 < dimensions) {
      own = b.CreateURem(rest, b.CreateTrunc(size, b.getInt32Ty()));
      rest = b.CreateUDiv(rest, b.CreateTrunc(size, b.getInt32Ty()));
    }
    own = ids[parameter::local_id + axis] = b.CreateZExt(own, b.getInt64Ty());
    ids[parameter::global_id + axis] = b.CreateAdd(b.CreateMul(body.getArg(parameter::group_id + axis), size), own);
  }
  for (const auto& [use, index] : uses) use->set(ids[index]);
}

} // namespace

launch_assumptions prepare_for_gangs(Function& body, const image::kernel& description, pass_runner& passes) {
  inline_calls(body);
  launch_assumptions assumed{.zero_arguments = assume_no_offset(body, description)};
  recover_global_ids(body);
  assumed.narrow_ids = indexes_with_narrow_id(body);
  if (assumed.narrow_ids) assume_narrow_ids(body);
  passes.run(body, "sroa,early-cse,instcombine<no-verify-fixpoint>,reassociate,simplifycfg,"
                   "loop-mssa(loop-rotate,licm),loop(indvars,loop-deletion,loop-unroll-full),sroa,early-cse<memssa>,"
                   "instcombine<no-verify-fixpoint>,simplifycfg<hoist-common-insts>,adce");
  expand_short_transfers(body);
  drop_alias_scopes(body);
  bring_fields_together(body);
  return assumed;
}

void prepare_for_form(Function& body, const gang_form& form, unsigned dimensions, pass_runner& passes) {
  bound(body, parameter::sub_group_lane, 0, form.width - 1);
  bound(body, parameter::sub_group_size, 1, form.width);
  if (form.linear) unfold_linear_id(body, dimensions);
  if (llvm::Argument* size = body.getArg(parameter::sub_group_size); form.whole && !size->use_empty()) {
    size->replaceAllUsesWith(llvm::ConstantInt::get(size->getType(), form.width));
    passes.run(body, "instsimplify,simplifycfg");
  }
  if (!instructions_of<llvm::AllocaInst>(body).empty()) {
    interleave_private_arrays(body, form.width);
    passes.run(body, "instsimplify,early-cse");
  }
  restore_extensions(body);
  passes.run(body, "dce,lower-switch,unreachableblockelim,fix-irreducible,loop-simplify,lcssa");
}

} // namespace falx::lowering::host

#include "lowering/host/passes/make_body.hpp"

#include "image/host_abi.hpp"
#include "lowering/builtins.hpp"
#include "lowering/host/passes/place_local_memory.hpp"
#include "support/check.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>

namespace falx::lowering::host {
namespace {

using llvm::Attribute;

/// This is the size of a CUDA warp, which most code assumes if it does not ask for a size.
constexpr unsigned default_sub_group_size = 32;
/// A leaf function may use this many bytes below the stack pointer.
constexpr std::int64_t red_zone_bytes = 128;

Function* declare_body(const kernel& source, unsigned sub_group_size) {
  builder b(source.function->getContext());
  llvm::SmallVector<Type*, parameter::count> types(parameter::local_bytes, b.getPtrTy());
  types.resize(parameter::sub_group_id, b.getInt64Ty());
  types.resize(parameter::count, b.getInt32Ty());
  Function* body = Function::Create(llvm::FunctionType::get(b.getInt32Ty(), types, false), Function::InternalLinkage,
                                    "falx::" + source.description.name, source.function->getParent());
  inherit_attributes(*body, *source.function);
  body->addFnAttr(body_mark);
  for (llvm::Argument& argument : body->args()) argument.addAttr(Attribute::NoUndef);

  llvm::AttrBuilder constant(b.getContext());
  constant.addAttribute(Attribute::NoAlias).addAttribute(Attribute::ReadOnly);
  constant.addDereferenceableAttr(source.description.argument_bytes);
  body->addParamAttrs(parameter::arguments, constant.addAlignmentAttr(source.description.argument_alignment));
  for (unsigned axis = 0; axis < 3; ++axis) {
    set_parameter_range(*body, parameter::local_id + axis, 0, image::host_max_group_size - 1);
    set_parameter_range(*body, parameter::local_size + axis, 1, image::host_max_group_size);
  }
  set_parameter_range(*body, parameter::sub_group_id, 0, image::host_max_group_size / sub_group_size - 1);
  set_parameter_range(*body, parameter::sub_group_count, 1, image::host_max_group_size / sub_group_size);
  set_parameter_range(*body, parameter::sub_group_lane, 0, sub_group_size - 1);
  set_parameter_range(*body, parameter::sub_group_size, 1, sub_group_size);
  return body;
}

Value* lies_within(builder& b, Value* pointer, Value* begin, Value* bytes) {
  Value* offset = b.CreateSub(b.CreatePtrToInt(pointer, b.getInt64Ty()), b.CreatePtrToInt(begin, b.getInt64Ty()));
  return b.CreateICmpULT(offset, bytes);
}

Value* is_in_memory(builder& b, Function& body, Value* pointer, bool local) {
  const Value* object = llvm::getUnderlyingObject(pointer);
  if (object == body.getArg(parameter::local_memory)) return b.getInt1(local);
  if (llvm::isa<llvm::AllocaInst>(object)) return b.getInt1(!local);
  if (local) return lies_within(b, pointer, body.getArg(parameter::local_memory), body.getArg(parameter::local_bytes));
  Value* bottom = b.add_bytes(b.CreateStackSave(), -red_zone_bytes);
  Value* top = b.CreateIntrinsic(llvm::Intrinsic::addressofreturnaddress, {b.getPtrTy()}, {});
  Value* on_stack = lies_within(b, pointer, bottom, b.CreatePtrDiff(b.getInt8Ty(), top, bottom));
  llvm::Argument* captures = body.getArg(parameter::arguments);
  return b.CreateOr({on_stack, lies_within(b, pointer, captures, b.getInt64(captures->getDereferenceableBytes())),
                     lies_within(b, pointer, body.getArg(parameter::frame), body.getArg(parameter::frame_bytes))});
}

Value* answer_query(llvm::CallInst& call, builtin which, const kernel_body& body, const image::kernel& description) {
  builder b(&call);
  const auto given = [&](unsigned index) { return body.function->getArg(index); };
  switch (which) {
  case builtin::global_id: return given(parameter::global_id + axis_of(call));
  case builtin::global_size: return given(parameter::global_size + axis_of(call));
  case builtin::local_id: return given(parameter::local_id + axis_of(call));
  case builtin::local_size:
    if (const std::uint32_t required = description.required_group_size[axis_of(call)]) return b.getInt64(required);
    return given(parameter::local_size + axis_of(call));
  case builtin::group_id: return given(parameter::group_id + axis_of(call));
  case builtin::group_count: return given(parameter::group_count + axis_of(call));
  case builtin::sub_group_id: return given(parameter::sub_group_id);
  case builtin::sub_group_count: return given(parameter::sub_group_count);
  case builtin::sub_group_lane: return given(parameter::sub_group_lane);
  case builtin::sub_group_size: return given(parameter::sub_group_size);
  case builtin::sub_group_width: return b.getInt32(body.sub_group_size);
  case builtin::is_local: return is_in_memory(b, *body.function, call.getArgOperand(0), true);
  case builtin::is_private: return is_in_memory(b, *body.function, call.getArgOperand(0), false);
  default: FALX_UNREACHABLE();
  }
}

bool concerns_sub_groups(builtin which) {
  return class_of(which) == builtin_class::exchange || which == builtin::subset_barrier ||
         llvm::is_contained({builtin::sub_group_id, builtin::sub_group_count, builtin::sub_group_lane,
                             builtin::sub_group_size, builtin::sub_group_width, builtin::sub_group_barrier},
                            which);
}

void answer_queries(kernel_body& body, const image::kernel& description) {
  for (llvm::CallInst* call : instructions_of<llvm::CallInst>(*body.function)) {
    const auto which = builtin_called(*call);
    if (!which) continue;
    body.sees_sub_groups |= concerns_sub_groups(*which);
    body.has_barriers |= which == builtin::barrier;
    if (class_of(*which) == builtin_class::query || class_of(*which) == builtin_class::group_query)
      replace(*call, answer_query(*call, *which, body, description));
  }
}

bool is_own_local_memory(const Value* value) {
  const auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(value);
  return variable != nullptr && variable->getAddressSpace() == local_address_space &&
         !variable->hasAttribute(collective_memory_mark);
}

bool reaches_volatile_access(const Function& root) {
  llvm::SetVector<const Function*> reached;
  reached.insert(&root);
  for (unsigned next = 0; next < reached.size(); ++next)
    for (const Instruction& each : llvm::instructions(*reached[next])) {
      if (each.isVolatile()) return true;
      if (const auto* call = llvm::dyn_cast<llvm::CallInst>(&each); call != nullptr && call->getCalledFunction())
        reached.insert(call->getCalledFunction());
    }
  return false;
}

/// Marks loads of the kernel's arguments as invariant, so that later passes may repeat them anywhere.
void mark_argument_loads(Function& body) {
  for (llvm::LoadInst* load : instructions_of<llvm::LoadInst>(body))
    if (load->isSimple() && llvm::getUnderlyingObject(load->getPointerOperand()) == body.getArg(parameter::arguments))
      load->setMetadata(llvm::LLVMContext::MD_invariant_load, llvm::MDNode::get(body.getContext(), {}));
}

} // namespace

kernel_body make_body(const kernel& source) {
  const std::uint32_t required = source.description.required_sub_group_size;
  kernel_body body{.sub_group_size = required != 0 ? required : default_sub_group_size};
  Function& function = *(body.function = declare_body(source, body.sub_group_size));
  function.splice(function.end(), source.function);
  function.setSubprogram(source.function->getSubprogram());
  source.function->getArg(0)->replaceAllUsesWith(function.getArg(parameter::arguments));
  source.function->eraseFromParent();
  for (llvm::ReturnInst* exit : instructions_of<llvm::ReturnInst>(function)) {
    builder b(exit);
    b.CreateRet(b.getInt32(kernel_finished));
    exit->eraseFromParent();
  }
  body.has_own_local_memory = llvm::any_of(llvm::instructions(function), [](const Instruction& each) {
    return llvm::any_of(each.operand_values(), is_own_local_memory);
  });
  body.static_local_bytes = place_local_memory(function, *function.getArg(parameter::local_memory));
  answer_queries(body, source.description);
  // Old CUDA code relies on a warp's lanes running in lockstep, and shares data through volatile local memory. It works
  // here too if a gang is a whole sub-group.
  body.sees_sub_groups |= body.uses(parameter::local_memory) && reaches_volatile_access(function);
  mark_argument_loads(function);
  return body;
}

} // namespace falx::lowering::host

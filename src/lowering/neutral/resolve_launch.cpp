#include "image/runtime_values.hpp"
#include "lowering/analysis/arguments.hpp"
#include "lowering/builtins.hpp"
#include "lowering/editing.hpp"
#include "lowering/marks.hpp"
#include "lowering/neutral/steps.hpp"
#include "lowering/transforms/item_arrays.hpp"

#include <sycl/detail/matrix_types.hpp>
#include <sycl/memory_model.hpp>

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/ReplaceConstant.h>

namespace falx::lowering::neutral {
namespace {

using builder = llvm::IRBuilder<>;

std::optional<std::uint64_t> constant_argument(const llvm::CallInst& call, unsigned index) {
  const auto* value = llvm::dyn_cast<llvm::ConstantInt>(call.getArgOperand(index));
  return value != nullptr ? std::optional(value->getZExtValue()) : std::nullopt;
}

/// Returns the scope that the call's second argument names. One that is known only at run time becomes the widest.
llvm::SyncScope::ID scope_argument(const llvm::CallInst& call) {
  constexpr const char* names[] = {"singlethread", "subgroup", "workgroup", "device", ""};
  constexpr auto system = static_cast<std::uint64_t>(sycl::memory_scope::system);
  return call.getContext().getOrInsertSyncScopeID(names[std::min(constant_argument(call, 1).value_or(system), system)]);
}

void resolve_scoped(llvm::CallInst& call) {
  for (llvm::Use& use : call.uses()) {
    auto* user = llvm::cast<llvm::Instruction>(use.getUser());
    const unsigned address = llvm::isa<llvm::StoreInst>(user) ? llvm::StoreInst::getPointerOperandIndex() : 0;
    if (user->isAtomic() && use.getOperandNo() == address) llvm::setAtomicSyncScopeID(user, scope_argument(call));
  }
  replace(call, call.getArgOperand(0));
}

void resolve_fence(llvm::CallInst& call) {
  using order = sycl::memory_order;
  using ordering = llvm::AtomicOrdering;
  const auto asked = static_cast<order>(constant_argument(call, 0).value_or(__ATOMIC_SEQ_CST));
  if (asked != order::relaxed)
    builder(&call).CreateFence(asked == order::acquire   ? ordering::Acquire
                               : asked == order::release ? ordering::Release
                               : asked == order::acq_rel ? ordering::AcquireRelease
                                                         : ordering::SequentiallyConsistent,
                               scope_argument(call));
  call.eraseFromParent();
}

/// Replaces the call with a marked fence. A target that cannot pause sees a fence that orders nothing.
void resolve_pause(llvm::CallInst& call) {
  builder build(&call);
  auto* time = llvm::ConstantAsMetadata::get(build.getInt32(constant_argument(call, 0).value_or(0)));
  build.CreateFence(llvm::AtomicOrdering::Acquire, llvm::SyncScope::SingleThread)
      ->setMetadata(pause_mark, llvm::MDNode::get(call.getContext(), time));
  call.eraseFromParent();
}

void resolve_static_memory(llvm::CallInst& call, bool is_collective) {
  llvm::Constant* memory = add_local_memory(*call.getModule(), constant_argument(call, 0).value(),
                                            constant_argument(call, 1).value(), false);
  if (is_collective)
    llvm::cast<llvm::GlobalVariable>(memory->stripPointerCasts())->addAttribute(collective_memory_mark);
  replace(call, memory);
}

void resolve_axis(llvm::CallInst& call, builtin which, unsigned dimensions) {
  const auto axis = constant_argument(call, 0);
  if (axis && *axis < dimensions) return;
  const bool is_id = which == builtin::global_id || which == builtin::local_id || which == builtin::group_id;
  builder build(&call);
  llvm::Value* result = llvm::ConstantInt::get(call.getType(), is_id ? 0 : 1);
  for (unsigned each = 0; !axis && each < dimensions; ++each)
    result = build.CreateSelect(build.CreateICmpEQ(call.getArgOperand(0), build.getInt32(each)),
                                build.CreateCall(call.getCalledFunction(), {build.getInt32(each)}), result);
  replace(call, result);
}

/// Marks the load of a launch constant. A value that does not come straight from the arguments gets no mark.
void resolve_launch_constant(llvm::CallInst& call) {
  llvm::Value* value = call.getArgOperand(0);
  const auto* narrowed = llvm::dyn_cast<llvm::TruncInst>(value);
  auto* load = llvm::dyn_cast<llvm::LoadInst>(narrowed != nullptr ? narrowed->getOperand(0) : value);
  if (load != nullptr && load->isSimple() && argument_offset(*load)) {
    // LLVM would merge a second load of the same type with the first, and drop the mark.
    if (narrowed != nullptr)
      load = builder(load).CreateAlignedLoad(call.getType(), load->getPointerOperand(), load->getAlign());
    load->setMetadata(launch_constant_mark, llvm::MDNode::get(call.getContext(), {}));
    value = load;
  }
  replace(call, value);
}

/// Returns where the binding lies among the arguments, and adds it if the description lacks it. The existing ones are
/// kept, so that all the copies of a kernel agree.
std::uint32_t offset_of(image::binding wanted, image::kernel& described) {
  for (const image::binding& known : described.bindings)
    if (known.variable == wanted.variable && is_runtime_value(known) == is_runtime_value(wanted)) return known.offset;
  wanted.offset = llvm::alignTo(described.argument_bytes, alignof(void*));
  described.argument_bytes = wanted.offset + sizeof(void*);
  described.argument_alignment = std::max<std::uint32_t>(described.argument_alignment, alignof(void*));
  described.bindings.push_back(wanted);
  return wanted.offset;
}

llvm::LoadInst* load_binding(kernel& flattened, const image::binding& wanted, llvm::Type* type) {
  llvm::Function& function = *flattened.function;
  builder build(&function.getEntryBlock(), function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  return build.CreateLoad(type, build.CreateConstInBoundsGEP1_32(build.getInt8Ty(), function.getArg(0),
                                                                 offset_of(wanted, flattened.description)));
}

/// The numbers among runtime values rarely change, so they are launch constants.
void resolve_runtime_value(llvm::CallInst& call, image::runtime_value which, kernel& flattened) {
  llvm::LoadInst* load = load_binding(flattened, {.variable = static_cast<std::uint32_t>(which)}, call.getType());
  if (call.getType()->isIntegerTy()) load->setMetadata(launch_constant_mark, llvm::MDNode::get(call.getContext(), {}));
  replace(call, load);
}

bool takes_axis(builtin which) {
  return llvm::is_contained({builtin::global_id, builtin::global_size, builtin::local_id, builtin::local_size,
                             builtin::group_id, builtin::group_count},
                            which);
}

void resolve_call(llvm::CallInst& call, kernel& flattened) {
  const image::kernel& described = flattened.description;
  llvm::Module& module = *call.getModule();
  const llvm::StringRef name = call.getCalledFunction()->getName();
  const auto which = builtin_called(call);
  const bool needs_groups = name == "__falx_local_memory" || name == "__falx_static_local_memory";

  if (needs_groups && described.kind != image::kernel_kind::nd_range)
    // Dead code, or a local accessor, for which the runtime refuses the launch. Null would let LLVM drop the kernel.
    replace(call, call.getFunction()->getArg(0));
  else if (which && takes_axis(*which))
    resolve_axis(call, *which, described.dimensions);
  else if (which == builtin::is_private &&
           llvm::getUnderlyingObject(call.getArgOperand(0)) == call.getFunction()->getArg(0))
    replace(call, llvm::ConstantInt::getTrue(call.getContext())); // Wherever a target keeps them, captures are private.
  else if (is_matrix_operation(call) && described.required_sub_group_size == 0)
    flattened.description.required_sub_group_size = falx::detail::matrices::usual_width;
  else if (name == "__falx_scoped")
    resolve_scoped(call);
  else if (name.starts_with("__falx_launch_constant"))
    resolve_launch_constant(call);
  else if (name == "__falx_pause")
    resolve_pause(call);
  else if (name == "__falx_item_array")
    mark_item_array(call);
  else if (name == "__falx_fence")
    resolve_fence(call);
  else if (name == "__falx_group_scratch_offset")
    resolve_runtime_value(call, image::runtime_value::group_scratch_offset, flattened);
  else if (name == "__falx_architecture") // Only bitcode from earlier headers has this.
    resolve_runtime_value(call, image::runtime_value::architecture, flattened);
  else if (name == "__falx_root_barrier")
    resolve_runtime_value(call, image::runtime_value::root_barrier, flattened);
  else if (name == "__falx_local_memory")
    replace(call, add_local_memory(module, 0, 128, true));
  else if (name == "__falx_static_local_memory" || name == "__falx_collective_memory")
    resolve_static_memory(call, name == "__falx_collective_memory");
  else if (name == "__falx_require_aspect" || llvm::is_contained(lone_marks::all, name))
    call.eraseFromParent();
}

std::uint64_t number(const llvm::GlobalVariable& variable, llvm::StringRef attribute) {
  std::uint64_t value = 0;
  variable.getAttribute(attribute).getValueAsString().getAsInteger(10, value);
  return value;
}

/// Replaces each use of a marked variable in the function with what `place_of` returns for that variable.
void replace_variables(llvm::Function& function, const char* mark,
                       llvm::function_ref<llvm::Value*(const llvm::GlobalVariable&)> place_of) {
  const auto is_here = [&](const llvm::Use& use) {
    const auto* user = llvm::dyn_cast<llvm::Instruction>(use.getUser());
    return user != nullptr && user->getFunction() == &function;
  };
  for (llvm::GlobalVariable& variable : function.getParent()->globals()) {
    if (!variable.hasAttribute(mark)) continue;
    llvm::convertUsersOfConstantsToInstructions({&variable}, &function);
    if (llvm::any_of(variable.uses(), is_here)) variable.replaceUsesWithIf(place_of(variable), is_here);
  }
}

void bind_variables(kernel& flattened) {
  llvm::Function& function = *flattened.function;
  replace_variables(function, marks::address, [&](const llvm::GlobalVariable& variable) {
    const image::binding wanted{.variable = static_cast<std::uint32_t>(number(variable, marks::address)),
                                .bytes = std::max<std::uint64_t>(number(variable, marks::bytes), 1),
                                .constant = variable.hasAttribute(marks::constant)};
    return load_binding(flattened, wanted, variable.getType());
  });
}

/// Gives the kernel its own local memory for each `work_group_static` that it uses.
void place_local_variables(const kernel& flattened) {
  llvm::Function& function = *flattened.function;
  replace_variables(function, marks::local_variable, [&](const llvm::GlobalVariable& variable) -> llvm::Value* {
    // In any other kind of kernel this is dead code, or `check` would have refused it.
    if (flattened.description.kind != image::kernel_kind::nd_range) return function.getArg(0);
    return add_local_memory(*function.getParent(), function.getDataLayout().getTypeAllocSize(variable.getValueType()),
                            variable.getAlign().valueOrOne().value(), false);
  });
}

} // namespace

void resolve_launch(kernel& flattened) {
  llvm::Function& function = *flattened.function;
  if (flattened.description.kind != image::kernel_kind::nd_range) make_groups_of_one(function);
  for (llvm::Instruction& instruction : llvm::make_early_inc_range(llvm::instructions(function)))
    if (auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction); call && call->getCalledFunction())
      resolve_call(*call, flattened);
  bind_variables(flattened);
  place_local_variables(flattened);

  function.addDereferenceableParamAttr(0, flattened.description.argument_bytes);
  function.removeParamAttr(0, llvm::Attribute::Alignment);
  function.addParamAttr(0, llvm::Attribute::getWithAlignment(function.getContext(),
                                                             llvm::Align(flattened.description.argument_alignment)));
  kernel launched = flattened;
  if (function.hasFnAttribute(marks::hierarchical) || launched.description.walks_range ||
      launched.description.kind != image::kernel_kind::nd_range)
    launched.description.required_group_size = {};
  store(launched);
}

} // namespace falx::lowering::neutral

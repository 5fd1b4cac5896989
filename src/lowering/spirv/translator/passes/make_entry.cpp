#include "lowering/spirv/translator/passes/make_entry.hpp"

#include "lowering/builtins.hpp"
#include "lowering/spirv/translator/common/builtin_calls.hpp"
#include "lowering/spirv/translator/passes/constant_expressions.hpp"

namespace falx::lowering::spirv {
namespace {

bool concerns_sub_groups(const llvm::Function& function) {
  const auto which = builtin_of(function);
  return which && *which >= builtin::sub_group_id && *which != builtin::barrier && !function.use_empty();
}

/// Computes a built-in at each call, and not once at the start, because drivers for CPUs save every value that is live
/// across a barrier for each work-item.
class work_item {
public:
  work_item(const kernel& source, bool can_flatten)
      : m_out(source.function->getContext()), m_entry(*source.function), m_kernel(source.description),
        m_can_flatten(can_flatten) {}

  /// Returns null for the built-ins that a later pass replaces.
  llvm::Value* value_of(builtin which, llvm::CallInst& call) {
    m_out.SetInsertPoint(&call);
    switch (which) {
    case builtin::is_cpu: return m_out.getFalse();
    case builtin::rsqrt_f32:
    case builtin::rsqrt_f64: return call_builtin(m_out, "__spirv_ocl_rsqrt", call.getType(), {call.getArgOperand(0)});
    case builtin::global_id: return global_id(axis_of(call));
    case builtin::global_size: return global_size(axis_of(call));
    case builtin::local_id: return local_id(axis_of(call));
    case builtin::local_size: return local_size(axis_of(call));
    case builtin::group_id: return ask("WorkgroupId", axis_of(call));
    case builtin::group_count: return ask("NumWorkgroups", axis_of(call));
    case builtin::sub_group_id: return ask("SubgroupId");
    case builtin::sub_group_lane: return ask("SubgroupLocalInvocationId");
    case builtin::sub_group_width: return width();
    case builtin::sub_group_count: return sub_group_count();
    case builtin::sub_group_size: return sub_group_size();
    case builtin::shuffle_32:
    case builtin::shuffle_64: return shuffle(call.getArgOperand(0), call.getArgOperand(1));
    case builtin::ballot: return ballot(call.getArgOperand(0));
    case builtin::driver_combines: return read_switch(m_out, image::spirv_switch::collectives);
    case builtin::combine: return combine(call);
    case builtin::barrier: return call_barrier(m_out, work_group_scope);
    case builtin::sub_group_barrier: return call_barrier(m_out, sub_group_scope);
    default:
      if (is_subset_collective(call)) throw refusal("it has a non-uniform group that may hold several work-items");
      return nullptr;
    }
  }

  /// Makes the work-items outside a range kernel's range return at once.
  void check_bounds() {
    llvm::BasicBlock& start = m_entry.getEntryBlock();
    llvm::BasicBlock* body = start.splitBasicBlock(start.getFirstNonPHIOrDbgOrAlloca());
    auto* leave = llvm::BasicBlock::Create(m_entry.getContext(), "", &m_entry);
    builder(leave).CreateRetVoid();
    start.getTerminator()->eraseFromParent();
    m_out.SetInsertPoint(&start);
    llvm::Value* inside = nullptr;
    for (unsigned axis = 0; axis < m_kernel.dimensions; ++axis) {
      llvm::Value* here = m_out.CreateICmpULT(global_id(axis), global_size(axis));
      inside = inside != nullptr ? m_out.CreateAnd(inside, here) : here;
    }
    m_out.CreateCondBr(inside, body, leave);
  }

private:
  llvm::Value* ask(const char* variable, unsigned axis) { return read_variable(m_out, variable, axis); }
  llvm::Value* ask(const char* variable) {
    return call_builtin(m_out, llvm::Twine("__spirv_BuiltIn") + variable, m_out.getInt32Ty(), {});
  }
  llvm::Value* select_if_flat(llvm::Value* usual, llvm::Value* flat) {
    return m_out.CreateSelect(read_switch(m_out, image::spirv_switch::flat), flat, usual);
  }
  llvm::Value* narrow(llvm::Value* value) { return m_out.CreateTrunc(value, m_out.getInt32Ty()); }

  llvm::Value* local_size(unsigned axis) {
    if (const unsigned required = m_kernel.required_group_size[axis]) return m_out.getInt64(required);
    llvm::Value* usual = ask("WorkgroupSize", axis);
    return m_can_flatten ? select_if_flat(usual, m_entry.getArg(first_size_parameter + axis)) : usual;
  }

  llvm::Value* local_id(unsigned axis) {
    llvm::Value* usual = ask("LocalInvocationId", axis);
    if (!m_can_flatten) return usual;
    llvm::Value* rest = narrow(ask("LocalInvocationId", 0));
    for (unsigned faster = 0; faster < axis; ++faster) rest = m_out.CreateUDiv(rest, narrow(local_size(faster)));
    return select_if_flat(usual,
                          m_out.CreateZExt(m_out.CreateURem(rest, narrow(local_size(axis))), m_out.getInt64Ty()));
  }

  // Intel's GPU driver has global ids and sizes in only 32 bits, so its id serves only for the usual launch. PoCL,
  // which never gets that switch, has all 64.
  llvm::Value* global_id(unsigned axis) {
    llvm::Value* given = ask("GlobalInvocationId", axis);
    llvm::Value* group = ask("WorkgroupId", axis);
    llvm::Value* first = m_out.CreateMul(group, local_size(axis));
    llvm::Value* computed = m_out.CreateAdd(first, local_id(axis));
    llvm::Value* is_usual = read_switch(m_out, image::spirv_switch::usual);
    llvm::Value* is_whole = m_out.CreateOr(is_usual, read_switch(m_out, image::spirv_switch::pocl));
    llvm::Value* id = m_out.CreateSelect(is_whole, given, computed);
    return m_can_flatten ? select_if_flat(id, computed) : id;
  }

  llvm::Value* global_size(unsigned axis) {
    if (m_kernel.kind == image::kernel_kind::range) return m_entry.getArg(first_size_parameter + axis);
    llvm::Value* groups = ask("NumWorkgroups", axis);
    return m_out.CreateMul(groups, local_size(axis));
  }

  llvm::Value* group_items() {
    llvm::Value* items = local_size(0);
    for (unsigned axis = 1; axis < m_kernel.dimensions; ++axis) items = m_out.CreateMul(items, local_size(axis));
    return narrow(items);
  }

  llvm::Value* width() {
    const unsigned required = m_kernel.required_sub_group_size;
    return required != 0 ? m_out.getInt32(required) : ask("SubgroupMaxSize");
  }

  // These two are computed here, because PoCL's own built-ins ignore a last sub-group that is not full.
  llvm::Value* sub_group_count() {
    llvm::Value* last = m_out.CreateSub(group_items(), m_out.getInt32(1));
    return m_out.CreateAdd(m_out.CreateUDiv(last, width()), m_out.getInt32(1));
  }

  llvm::Value* sub_group_size() {
    llvm::Value* full = width();
    llvm::Value* before = m_out.CreateMul(ask("SubgroupId"), full);
    return m_out.CreateBinaryIntrinsic(llvm::Intrinsic::umin, full, m_out.CreateSub(group_items(), before));
  }

  llvm::Value* shuffle(llvm::Value* value, llvm::Value* lane) {
    llvm::Value* within = m_out.CreateAnd(lane, m_out.CreateSub(width(), m_out.getInt32(1)));
    return call_builtin(m_out, "__spirv_GroupNonUniformShuffle", value->getType(),
                        {m_out.getInt32(sub_group_scope), value, within}, effect::convergent);
  }

  /// `rebuild` gives the call its true type, a vector.
  llvm::Value* ballot(llvm::Value* predicate) {
    llvm::Value* votes = call_builtin(m_out, "__spirv_GroupNonUniformBallot", m_out.getInt64Ty(),
                                      {m_out.getInt32(sub_group_scope), predicate}, effect::convergent);
    llvm::Value* absent = m_out.CreateZExt(m_out.CreateSub(m_out.getInt32(64), sub_group_size()), m_out.getInt64Ty());
    return m_out.CreateAnd(votes, m_out.CreateLShr(m_out.getInt64(-1), absent));
  }

  llvm::Value* combine(llvm::CallInst& call) {
    constexpr const char* names[] = {"IAdd", "FAdd", "FMin", "UMin", "SMin", "FMax", "UMax", "SMax"};
    const auto constant = [&](unsigned index) {
      const auto* number = llvm::dyn_cast<llvm::ConstantInt>(call.getArgOperand(index));
      if (number == nullptr) throw refusal("it chooses a group operation at run time");
      return number->getZExtValue();
    };
    const llvm::StringRef name = names[constant(2)];
    llvm::Type* bits = m_out.getIntNTy(8 * constant(1));
    llvm::Type* type = name[0] != 'F' ? bits : constant(1) == 4 ? m_out.getFloatTy() : m_out.getDoubleTy();
    llvm::Value* result = call_builtin(m_out, "__spirv_Group" + name, type,
                                       {m_out.getInt32(constant(4) != 0 ? sub_group_scope : work_group_scope),
                                        m_out.getInt32(constant(3)),
                                        m_out.CreateBitCast(m_out.CreateTrunc(call.getArgOperand(0), bits), type)},
                                       effect::convergent);
    return m_out.CreateZExt(m_out.CreateBitCast(result, bits), call.getType());
  }

  builder m_out;
  llvm::Function& m_entry;
  const image::kernel& m_kernel;
  bool m_can_flatten;
};

llvm::Function* give_parameters(llvm::Function& kernel) {
  builder out(&kernel.getEntryBlock(), kernel.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  std::vector<llvm::Type*> types(parameter_count, out.getInt64Ty());
  types[arguments_parameter] = out.getPtrTy(global_space);
  types[local_parameter] = out.getPtrTy(local_space);
  types[printf_limit_parameter] = out.getInt32Ty();
  auto* entry = llvm::Function::Create(llvm::FunctionType::get(out.getVoidTy(), types, false),
                                       llvm::GlobalValue::ExternalLinkage, "entry", kernel.getParent());
  entry->setConvergent();
  kernel.getArg(0)->replaceAllUsesWith(out.CreateAddrSpaceCast(entry->getArg(arguments_parameter), out.getPtrTy()));
  entry->splice(entry->end(), &kernel);
  kernel.eraseFromParent();
  if (llvm::GlobalVariable* local = entry->getParent()->getNamedGlobal(dynamic_local_memory)) {
    expand_constant_expressions(*entry);
    for (llvm::Use& use : llvm::make_early_inc_range(local->uses()))
      if (llvm::isa<llvm::Instruction>(use.getUser())) use = entry->getArg(local_parameter);
  }
  return entry;
}

void require_group_size(const kernel& source) {
  llvm::LLVMContext& context = source.function->getContext();
  llvm::SmallVector<llvm::Metadata*> sizes;
  for (const unsigned size : source.description.required_group_size)
    sizes.push_back(llvm::ConstantAsMetadata::get(builder(context).getInt32(size)));
  source.function->setMetadata("reqd_work_group_size", llvm::MDNode::get(context, sizes));
}

} // namespace

std::uint64_t make_entry(kernel& source) {
  const bool sub_groups = llvm::any_of(*source.function->getParent(), concerns_sub_groups);
  const bool can_flatten = sub_groups && source.description.dimensions > 1;
  source.function = give_parameters(*source.function);
  work_item item(source, can_flatten);
  if (source.description.kind == image::kernel_kind::range) item.check_bounds();
  for (llvm::Function& function : *source.function->getParent())
    for (llvm::CallInst* call : instructions_of<llvm::CallInst>(function))
      if (const auto which = builtin_called(*call))
        if (llvm::Value* value = item.value_of(*which, *call)) replace(*call, value);
  if (source.description.kind == image::kernel_kind::nd_range && source.description.required_group_size[0] != 0 &&
      !can_flatten)
    require_group_size(source);
  return (sub_groups ? image::spirv_uses_sub_groups : 0) | (can_flatten ? image::spirv_can_flatten : 0);
}

} // namespace falx::lowering::spirv

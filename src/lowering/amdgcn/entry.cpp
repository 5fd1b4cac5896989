#include "lowering/amdgcn/entry.hpp"

#include "lowering/amdgcn/collectives.hpp"
#include "lowering/builtins.hpp"
#include "lowering/transforms/sub_group_queries.hpp"

#include <fmt/format.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace falx::lowering::amdgcn {
namespace {

namespace intrinsic = llvm::Intrinsic;
using image::amdgcn_launch;
using image::kernel_kind;
using llvm::Value;

constexpr intrinsic::ID thread_ids[] = {intrinsic::amdgcn_workitem_id_x, intrinsic::amdgcn_workitem_id_y,
                                        intrinsic::amdgcn_workitem_id_z};
constexpr intrinsic::ID block_ids[] = {intrinsic::amdgcn_workgroup_id_x, intrinsic::amdgcn_workgroup_id_y,
                                       intrinsic::amdgcn_workgroup_id_z};

class entry_builder {
public:
  entry_builder(const kernel& source, image::amdgcn_level level, const options& settings)
      : m_kernel(source.description), m_width(sub_group_width(m_kernel, level)), m_settings(settings),
        m_out(source.function->getContext()), m_collectives(m_out, level.wavefront_size(), m_width),
        m_entry(take_body(*source.function)) {}

  llvm::Function& build() && {
    state_block_size();
    if (m_kernel.kind == kernel_kind::range) guard_range();
    for (llvm::CallInst* call : instructions_of<llvm::CallInst>(*m_entry)) {
      const auto which = builtin_called(*call);
      if (!which || class_of(*which) == builtin_class::pure) continue;
      m_out.SetInsertPoint(call);
      replace(*call, answer(*call, *which));
    }
    return *m_entry;
  }

private:
  llvm::Function* take_body(llvm::Function& body) {
    llvm::LLVMContext& context = body.getContext();
    llvm::Type* parameter = m_out.getPtrTy(constant_address_space);
    auto* entry = llvm::Function::Create(llvm::FunctionType::get(m_out.getVoidTy(), {parameter, parameter}, false),
                                         llvm::GlobalValue::ExternalLinkage, "", body.getParent());
    entry->takeName(&body);
    entry->setCallingConv(llvm::CallingConv::AMDGPU_KERNEL);
    entry->setVisibility(llvm::GlobalValue::ProtectedVisibility);
    entry->setConvergent();
    entry->setDoesNotThrow();
    entry->setSubprogram(body.getSubprogram());
    const auto pass_by_value = [&](unsigned index, std::uint64_t bytes, std::uint64_t alignment) {
      llvm::Type* type = llvm::ArrayType::get(m_out.getInt8Ty(), bytes);
      entry->addParamAttr(index, llvm::Attribute::getWithByRefType(context, type));
      entry->addParamAttr(index, llvm::Attribute::getWithAlignment(context, llvm::Align(alignment)));
    };
    pass_by_value(0, m_kernel.argument_bytes, m_kernel.argument_alignment);
    pass_by_value(1, sizeof(amdgcn_launch), alignof(amdgcn_launch));

    entry->splice(entry->end(), &body);
    body.getArg(0)->replaceAllUsesWith(at_start_of(*entry).CreateAddrSpaceCast(entry->getArg(0), m_out.getPtrTy()));
    body.eraseFromParent();
    return entry;
  }

  bool has_fixed_groups() const {
    return m_kernel.kind == kernel_kind::nd_range && m_kernel.required_group_size[0] != 0;
  }

  std::uint32_t largest_block() const {
    if (m_kernel.kind == kernel_kind::single_task) return 1;
    if (m_kernel.kind == kernel_kind::range) return image::amdgcn_max_range_block_size;
    const auto [x, y, z] = m_kernel.required_group_size;
    return has_fixed_groups() ? x * y * z : image::amdgcn_max_group_size;
  }

  /// The size of a block limits the registers that each of its threads may have.
  void state_block_size() {
    m_entry->addFnAttr("uniform-work-group-size", "true");
    m_entry->addFnAttr("amdgpu-flat-work-group-size",
                       fmt::format("{},{}", has_fixed_groups() ? largest_block() : 1, largest_block()));
    if (!has_fixed_groups()) return;
    llvm::SmallVector<llvm::Metadata*> sizes;
    for (const std::uint32_t size : m_kernel.required_group_size)
      sizes.push_back(llvm::ConstantAsMetadata::get(m_out.getInt32(size)));
    m_entry->setMetadata("reqd_work_group_size", llvm::MDNode::get(m_out.getContext(), sizes));
  }

  /// Loads a member of the launch, whose value is at most `largest`. The result has 64 bits.
  Value* launch_member(std::size_t offset, std::uint64_t largest) {
    Value* place = m_out.CreateConstInBoundsGEP1_64(m_out.getInt8Ty(), m_entry->getArg(1), offset);
    const unsigned bits = largest <= INT32_MAX ? 32 : 64;
    llvm::LoadInst* value = m_out.CreateLoad(m_out.getIntNTy(bits), place);
    value->setMetadata(llvm::LLVMContext::MD_range,
                       llvm::MDBuilder(m_out.getContext()).createRange({bits, 0}, {bits, largest + 1}));
    return wide(value);
  }

  std::uint64_t largest_size() const {
    if (m_kernel.kind == kernel_kind::nd_range) return image::amdgcn_max_group_count;
    return m_settings.ids_fit_in_int ? INT32_MAX : INT64_MAX;
  }

  Value* wide(Value* value) { return m_out.CreateZExt(value, m_out.getInt64Ty()); }
  Value* narrow(Value* value) { return m_out.CreateTrunc(value, m_out.getInt32Ty()); }
  Value* add(Value* a, Value* b) { return m_out.CreateNUWAdd(a, b); }
  Value* times(Value* a, Value* b) { return m_out.CreateNUWMul(a, b); }

  Value* size(unsigned axis) { return launch_member(offsetof(amdgcn_launch, size) + 8UL * axis, largest_size()); }
  Value* first(unsigned axis) { return launch_member(offsetof(amdgcn_launch, first) + 8UL * axis, largest_size()); }
  Value* thread_id(unsigned axis) { return m_out.CreateIntrinsic(thread_ids[axis], {}); }
  Value* block_id(unsigned axis) { return m_out.CreateIntrinsic(block_ids[axis], {}); }
  Value* group_id(unsigned axis) { return wide(add(narrow(first(axis)), block_id(axis))); }

  Value* block_size(unsigned axis) {
    if (has_fixed_groups()) return m_out.getInt32(m_kernel.required_group_size[axis]);
    return narrow(launch_member(offsetof(amdgcn_launch, block_size) + 4UL * axis, largest_block()));
  }

  Value* global_id(unsigned axis) {
    if (m_kernel.kind == kernel_kind::single_task) return m_out.getInt64(0);
    if (m_kernel.kind == kernel_kind::nd_range)
      return add(times(group_id(axis), wide(block_size(axis))), wide(thread_id(axis)));
    // One launch has fewer than 2^32 threads along an axis.
    return add(first(axis), wide(add(times(block_id(axis), block_size(axis)), thread_id(axis))));
  }

  Value* global_size(unsigned axis) {
    if (m_kernel.kind == kernel_kind::single_task) return m_out.getInt64(1);
    return m_kernel.kind == kernel_kind::range ? size(axis) : times(size(axis), wide(block_size(axis)));
  }

  void guard_range() {
    const auto body = m_entry->getEntryBlock().getFirstNonPHIOrDbgOrAlloca();
    for (llvm::AllocaInst* variable : instructions_of<llvm::AllocaInst>(*m_entry)) variable->moveBefore(body);
    m_out.SetInsertPoint(body);
    Value* outside = m_out.getFalse();
    for (unsigned axis = 0; axis < m_kernel.dimensions; ++axis) {
      Value* id = global_id(axis);
      outside = m_out.CreateOr(m_out.CreateICmpUGE(id, size(axis)), outside);
    }
    llvm::Instruction* end = llvm::SplitBlockAndInsertIfThen(outside, body, /*Unreachable=*/true);
    replace(*end, builder(end).CreateRetVoid());
  }

  Value* linear_group_size() {
    Value* items = block_size(0);
    for (unsigned axis = 1; axis < m_kernel.dimensions; ++axis) items = times(items, block_size(axis));
    return items;
  }

  Value* linear_local_id() {
    Value* id = thread_id(m_kernel.dimensions - 1);
    for (unsigned axis = m_kernel.dimensions - 1; axis-- > 0;) id = add(times(id, block_size(axis)), thread_id(axis));
    return id;
  }

  Value* answer(llvm::CallInst& call, builtin which) {
    switch (which) {
    case builtin::global_id: return global_id(axis_of(call));
    case builtin::global_size: return global_size(axis_of(call));
    case builtin::local_id: return wide(thread_id(axis_of(call)));
    case builtin::local_size: return wide(block_size(axis_of(call)));
    case builtin::group_id: return group_id(axis_of(call));
    case builtin::group_count: return size(axis_of(call));
    case builtin::is_local: return m_out.CreateIntrinsic(intrinsic::amdgcn_is_shared, {call.getArgOperand(0)});
    case builtin::is_private: return m_out.CreateIntrinsic(intrinsic::amdgcn_is_private, {call.getArgOperand(0)});
    case builtin::sub_group_width: return m_out.getInt32(m_width);
    case builtin::sub_group_id:
    case builtin::sub_group_count:
    case builtin::sub_group_size:
      return answer_sub_group_query(
          m_out, which, m_width, [&] { return linear_group_size(); }, [&] { return linear_local_id(); });
    default: return m_collectives.lower(call);
    }
  }

  const image::kernel& m_kernel;
  std::uint32_t m_width;
  const options& m_settings;
  builder m_out;
  collectives m_collectives;
  llvm::Function* m_entry;
};

} // namespace

llvm::Function& make_entry(const kernel& source, image::amdgcn_level level, const options& settings) {
  return entry_builder(source, level, settings).build();
}

} // namespace falx::lowering::amdgcn

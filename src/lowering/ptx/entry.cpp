#include "lowering/ptx/entry.hpp"

#include "image/ptx_abi.hpp"
#include "lowering/builtins.hpp"
#include "lowering/editing.hpp"
#include "lowering/ptx/coarsening.hpp"
#include "lowering/ptx/collectives.hpp"
#include "lowering/ptx/common.hpp"
#include "lowering/ptx/launch_constants.hpp"
#include "lowering/steps.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/ValueMapper.h>

namespace falx::lowering::ptx {
namespace {

namespace intrinsic = llvm::Intrinsic;
using llvm::Value;
using registers = std::array<intrinsic::ID, 3>;

constexpr registers thread_ids{intrinsic::nvvm_read_ptx_sreg_tid_x, intrinsic::nvvm_read_ptx_sreg_tid_y,
                               intrinsic::nvvm_read_ptx_sreg_tid_z};
constexpr registers block_sizes{intrinsic::nvvm_read_ptx_sreg_ntid_x, intrinsic::nvvm_read_ptx_sreg_ntid_y,
                                intrinsic::nvvm_read_ptx_sreg_ntid_z};
constexpr registers block_ids{intrinsic::nvvm_read_ptx_sreg_ctaid_x, intrinsic::nvvm_read_ptx_sreg_ctaid_y,
                              intrinsic::nvvm_read_ptx_sreg_ctaid_z};

class entry_builder {
public:
  entry_builder(const kernel& source, const options& settings)
      : m_kernel(source.description), m_settings(settings), m_out(source.function->getContext()),
        m_items(settings.optimisation >= 2 && is_enabled(settings, "coarsen-threads") ? items_per_thread(source) : 1),
        m_entry(take_body(*source.function)), m_constants(*m_entry) {}

  entry_point build() && {
    if (m_kernel.kind == image::kernel_kind::range) guard_range();
    llvm::SmallVector<llvm::CallInst*> calls;
    for (llvm::BasicBlock* block : llvm::ReversePostOrderTraversal(m_entry))
      for (llvm::Instruction& instruction : *block)
        if (const auto which = builtin_called(instruction); which && class_of(*which) != builtin_class::pure)
          calls.push_back(llvm::cast<llvm::CallInst>(&instruction));
    for (llvm::CallInst* call : calls) {
      m_out.SetInsertPoint(call);
      replace(*call, answer(*call));
    }
    return {m_entry, static_cast<std::uint8_t>(m_items)};
  }

private:
  llvm::Function* take_body(llvm::Function& body) {
    llvm::LLVMContext& context = body.getContext();
    auto* entry =
        llvm::Function::Create(llvm::FunctionType::get(m_out.getVoidTy(), {m_out.getPtrTy(), m_out.getPtrTy()}, false),
                               llvm::GlobalValue::ExternalLinkage, "", body.getParent());
    entry->takeName(&body); // Profilers show this name, which is unique in its file.
    entry->setCallingConv(llvm::CallingConv::PTX_Kernel);
    entry->setConvergent();
    entry->setDoesNotThrow();
    entry->setSubprogram(body.getSubprogram());
    const auto pass_by_value = [&](unsigned index, std::uint64_t bytes, std::uint64_t alignment) {
      entry->addParamAttr(index,
                          llvm::Attribute::getWithByValType(context, llvm::ArrayType::get(m_out.getInt8Ty(), bytes)));
      entry->addParamAttr(index, llvm::Attribute::getWithAlignment(context, llvm::Align(alignment)));
    };
    pass_by_value(0, m_kernel.argument_bytes, m_kernel.argument_alignment);
    pass_by_value(1, sizeof(image::ptx_geometry), alignof(image::ptx_geometry));

    if (m_kernel.kind == image::kernel_kind::range)
      entry->addFnAttr("nvvm.maxntid", std::to_string(image::ptx_max_range_block_size));
    else if (const auto [x, y, z] = m_kernel.required_group_size; has_fixed_groups())
      entry->addFnAttr("nvvm.reqntid", std::to_string(x) + ',' + std::to_string(y) + ',' + std::to_string(z));

    entry->splice(entry->end(), &body);
    body.getArg(0)->replaceAllUsesWith(entry->getArg(0));
    body.eraseFromParent();
    return entry;
  }

  bool has_fixed_groups() const {
    return m_kernel.kind == image::kernel_kind::nd_range && m_kernel.required_group_size[0] != 0;
  }

  /// Loads a member of the geometry, whose value is at most `largest`.
  Value* geometry(std::size_t offset, unsigned axis, std::uint64_t largest) {
    Value* place = m_out.CreateConstInBoundsGEP1_64(m_out.getInt8Ty(), m_entry->getArg(1), offset + 8 * axis);
    const bool narrow = largest <= INT32_MAX;
    llvm::LoadInst* value = m_out.CreateAlignedLoad(m_out.getIntNTy(narrow ? 32 : 64), place, llvm::Align(8));
    const unsigned bits = value->getType()->getIntegerBitWidth();
    value->setMetadata(llvm::LLVMContext::MD_range,
                       llvm::MDBuilder(m_out.getContext()).createRange({bits, 0}, {bits, largest + 1}));
    return wide(value);
  }

  std::uint64_t largest_size() const {
    if (m_kernel.kind == image::kernel_kind::nd_range) return image::ptx_max_group_count;
    return m_settings.ids_fit_in_int ? INT32_MAX : INT64_MAX;
  }

  Value* size(unsigned axis) { return geometry(offsetof(image::ptx_geometry, size), axis, largest_size()); }
  Value* first(unsigned axis) {
    return m_constants.read(image::value_source::ptx_geometry, offsetof(image::ptx_geometry, first) + 8 * axis, 8, 0,
                            largest_size());
  }
  /// Applies the id mask. Where the launch makes that 32 bits wide, the driver drops the upper half of the arithmetic.
  Value* masked(Value* id) {
    if (m_settings.ids_fit_in_int) return id;
    Value* mask = m_constants.read(image::value_source::ptx_geometry, offsetof(image::ptx_geometry, id_mask), 8);
    return m_out.CreateAnd(id, mask);
  }
  Value* read(const registers& which, unsigned axis) { return m_out.CreateIntrinsic(which[axis], {}); }
  Value* wide(Value* value) { return m_out.CreateZExt(value, m_out.getInt64Ty()); }
  Value* narrow(Value* value) { return m_out.CreateTrunc(value, m_out.getInt32Ty()); }
  Value* add(Value* a, Value* b) { return m_out.CreateAdd(a, b, "", true, true); }
  Value* times(Value* a, Value* b) { return m_out.CreateMul(a, b, "", true, true); }

  Value* block_size(unsigned axis) {
    if (has_fixed_groups()) return m_out.getInt32(m_kernel.required_group_size[axis]);
    if (m_kernel.kind != image::kernel_kind::nd_range) return read(block_sizes, axis);
    return m_constants.read(image::value_source::group_size, 4 * axis, 4, 1, image::ptx_max_group_size);
  }

  Value* group_id(unsigned axis) {
    return axis == 0 ? read(block_ids, 0) : add(narrow(first(axis)), read(block_ids, axis));
  }

  /// The thread's index along an axis, if `block` blocks come before its own.
  Value* position(Value* block, unsigned axis) {
    if (m_settings.ids_fit_in_int)
      return wide(m_out.CreateNUWAdd(m_out.CreateNUWMul(narrow(block), block_size(axis)), read(thread_ids, axis)));
    return add(times(wide(block), wide(block_size(axis))), wide(read(thread_ids, axis)));
  }

  /// Computes a range kernel's ids, and makes the threads past the end of the range return at once.
  void guard_range() {
    llvm::BasicBlock& body = m_entry->getEntryBlock();
    const auto new_block = [&] { return llvm::BasicBlock::Create(m_out.getContext(), "", m_entry, &body); };
    llvm::BasicBlock* start = new_block();
    llvm::BasicBlock* done = new_block();
    builder(done).CreateRetVoid();
    for (llvm::AllocaInst* variable : instructions_of<llvm::AllocaInst>(*m_entry))
      variable->moveBefore(*start, start->end());
    m_out.SetInsertPoint(start);
    const auto leave_unless = [&](Value* condition, llvm::BasicBlock* otherwise) {
      llvm::BasicBlock* next = new_block();
      m_out.CreateCondBr(condition, next, otherwise);
      m_out.SetInsertPoint(next);
    };
    Value* inside = m_out.getTrue();
    const auto place = [&](Value* block, unsigned axis) {
      m_range_ids[axis] = masked(add(first(axis), position(block, axis)));
      inside = m_out.CreateAnd(inside, m_out.CreateICmpULT(m_range_ids[axis], masked(size(axis))));
    };
    for (unsigned axis = 1; axis < m_kernel.dimensions; ++axis) place(read(block_ids, axis), axis);

    Value* block = wide(read(block_ids, 0));
    if (m_items > 1) {
      leave_unless(inside, done);
      Value* wide_blocks = geometry(offsetof(image::ptx_geometry, wide_blocks), 0, INT32_MAX);
      llvm::BasicBlock* rest = new_block();
      leave_unless(m_out.CreateICmpULT(block, wide_blocks), rest);
      copy_in_step(body, masked(add(first(0), position(times(block, m_out.getInt64(m_items)), 0))));
      m_out.SetInsertPoint(rest);
      block = add(block, times(wide_blocks, m_out.getInt64(m_items - 1)));
    }
    place(block, 0);
    leave_unless(inside, done);
    m_out.CreateBr(&body);
  }

  /// Emits the body for `m_items` work-items, each instruction for all of them before the next. That is allowed because
  /// work-items cannot rely on one another's order.
  void copy_in_step(llvm::BasicBlock& body, Value* first_id) {
    std::vector<llvm::ValueToValueMapTy> copies(m_items);
    for (llvm::Instruction& original : llvm::drop_end(body))
      for (const auto [item, values] : llvm::enumerate(copies)) {
        if (builtin_called(original) == builtin::global_id && axis_of(llvm::cast<llvm::CallInst>(original)) == 0) {
          values[&original] = add(first_id, wide(times(block_size(0), m_out.getInt32(item))));
          continue;
        }
        llvm::Instruction* copy = original.clone();
        copy->insertInto(m_out.GetInsertBlock(), m_out.GetInsertPoint());
        values[&original] = copy;
        llvm::RemapInstruction(copy, values, llvm::RF_IgnoreMissingLocals | llvm::RF_NoModuleLevelChanges);
      }
    m_out.CreateRetVoid();
  }

  Value* global_id(unsigned axis) {
    switch (m_kernel.kind) {
    case image::kernel_kind::single_task: return m_out.getInt64(0);
    case image::kernel_kind::range: return m_range_ids[axis];
    case image::kernel_kind::nd_range: return position(group_id(axis), axis);
    }
  }

  Value* global_size(unsigned axis) {
    switch (m_kernel.kind) {
    case image::kernel_kind::single_task: return m_out.getInt64(1);
    case image::kernel_kind::range: return masked(size(axis));
    case image::kernel_kind::nd_range: return times(size(axis), wide(block_size(axis)));
    }
  }

  Value* linear_group_size() {
    Value* items = block_size(0);
    for (unsigned axis = 1; axis < m_kernel.dimensions; ++axis) items = times(items, block_size(axis));
    return m_kernel.dimensions == 1 || has_fixed_groups()
               ? items
               : m_out.CreateBinaryIntrinsic(intrinsic::umin, items, m_out.getInt32(image::ptx_max_group_size));
  }

  Value* linear_local_id() {
    Value* id = read(thread_ids, m_kernel.dimensions - 1);
    for (unsigned axis = m_kernel.dimensions - 1; axis-- > 0;)
      id = add(times(id, block_size(axis)), read(thread_ids, axis));
    return id;
  }

  Value* answer(llvm::CallInst& call) {
    switch (*builtin_called(call)) {
    case builtin::global_id: return global_id(axis_of(call));
    case builtin::global_size: return global_size(axis_of(call));
    case builtin::local_id: return wide(read(thread_ids, axis_of(call)));
    case builtin::local_size: return wide(block_size(axis_of(call)));
    case builtin::group_id: return wide(group_id(axis_of(call)));
    case builtin::group_count: return size(axis_of(call));
    case builtin::is_local: return m_out.CreateIntrinsic(intrinsic::nvvm_isspacep_shared, {call.getArgOperand(0)});
    case builtin::is_private: return m_out.CreateIntrinsic(intrinsic::nvvm_isspacep_local, {call.getArgOperand(0)});
    default:
      return lower_collective(
          m_out, call, sub_group_width(m_kernel), [&] { return linear_group_size(); },
          [&] { return linear_local_id(); });
    }
  }

  const image::kernel& m_kernel;
  const options& m_settings;
  builder m_out;
  unsigned m_items;
  llvm::Function* m_entry;
  launch_constant_reader m_constants;
  std::array<Value*, 3> m_range_ids{};
};

} // namespace

entry_point make_entry(const kernel& source, const options& settings) {
  return entry_builder(source, settings).build();
}

} // namespace falx::lowering::ptx

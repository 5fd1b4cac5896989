#include "lowering/checked/marks.hpp"

#include "lowering/editing.hpp"
#include "lowering/pipeline.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>

namespace falx::lowering::checked {
namespace {

using image::checked_operation;

constexpr const char* kernel_attribute = "falx.checked";
constexpr const char* marked_attribute = "falx.reads-marked";
/// Metadata on the mark of a read. It holds the `checked_operation`.
constexpr const char* read_metadata = "falx.read";
constexpr const char* read_bundle = "dereferenceable";

/// Whether the value only has some of its bits replaced, and is then stored at `address`.
bool is_only_stored_back(const llvm::Value& value, const llvm::Value* address, bool has_lost_bits) {
  return !value.use_empty() && llvm::all_of(value.users(), [&](const llvm::User* user) {
    if (const auto* store = llvm::dyn_cast<llvm::StoreInst>(user))
      return has_lost_bits && store->getPointerOperand() == address;
    const unsigned opcode = llvm::cast<llvm::Instruction>(user)->getOpcode();
    if (opcode == llvm::Instruction::Or) return has_lost_bits && is_only_stored_back(*user, address, true);
    return (opcode == llvm::Instruction::And || opcode == llvm::Instruction::InsertElement) &&
           is_only_stored_back(*user, address, true);
  });
}

checked_operation operation_of(const llvm::LoadInst& load) {
  if (load.isVolatile()) return checked_operation::volatile_read;
  return is_only_stored_back(load, load.getPointerOperand(), false) ? checked_operation::preserving_read
                                                                    : checked_operation::read;
}

void mark(llvm::Instruction& reader, const marked_read& read) {
  if (llvm::isa<llvm::AllocaInst>(read.address) && llvm::isa<llvm::Constant>(read.bytes)) return;
  llvm::IRBuilder<> b(&reader);
  const llvm::OperandBundleDef bundle(read_bundle, std::vector{read.address, read.bytes});
  auto* operation = llvm::ConstantAsMetadata::get(b.getInt8(static_cast<std::uint8_t>(read.operation)));
  b.CreateAssumption(b.getTrue(), bundle)->setMetadata(read_metadata, llvm::MDNode::get(b.getContext(), operation));
}

void mark_reads_of(llvm::Instruction& reader) {
  const auto size_of = [&](llvm::Type* type) {
    return llvm::ConstantInt::get(llvm::Type::getInt64Ty(reader.getContext()),
                                  reader.getDataLayout().getTypeStoreSize(type));
  };
  if (auto* load = llvm::dyn_cast<llvm::LoadInst>(&reader); load != nullptr && !load->isAtomic())
    mark(reader, {load->getPointerOperand(), size_of(load->getType()), operation_of(*load)});
  if (auto* copy = llvm::dyn_cast<llvm::MemTransferInst>(&reader))
    mark(reader, {copy->getRawSource(), copy->getLength(), checked_operation::read});
  if (auto* call = llvm::dyn_cast<llvm::CallInst>(&reader))
    for (unsigned i = 0; i < call->arg_size(); ++i)
      if (call->isByValArgument(i))
        mark(reader, {call->getArgOperand(i), size_of(call->getParamByValType(i)), checked_operation::read});
}

} // namespace

llvm::SmallVector<llvm::CallInst*> calls_named(llvm::Module& module, llvm::StringRef name) {
  llvm::SmallVector<llvm::CallInst*> calls;
  if (llvm::Function* function = module.getFunction(name))
    for (llvm::User* user : function->users()) calls.push_back(llvm::cast<llvm::CallInst>(user));
  return calls;
}

void find_checked_kernels(llvm::Module& module) {
  for (llvm::CallInst* call : calls_named(module, "__falx_checked_kernel")) {
    call->getFunction()->addFnAttr(kernel_attribute);
    call->eraseFromParent();
  }
}

bool has_checked_kernels(const llvm::Module& module) {
  return llvm::any_of(module, [](const llvm::Function& each) { return each.hasFnAttribute(kernel_attribute); });
}

void drop_checks(llvm::Module& module) {
  for (const char* name : {array_mark, element_mark, mismatch_mark, begin_items_mark, next_item_mark, end_items_mark})
    for (llvm::CallInst* call : calls_named(module, name))
      replace(*call, call->use_empty() ? nullptr : call->getArgOperand(0));
}

void mark_reads(llvm::Module& module) {
  pass_runner passes(nullptr);
  for (llvm::Function& function : module) {
    if (function.isDeclaration() || function.hasFnAttribute(marked_attribute)) continue;
    function.addFnAttr(marked_attribute);
    for (llvm::Instruction* each : instructions_of<llvm::Instruction>(function)) mark_reads_of(*each);
    passes.run(function, "sroa<preserve-cfg>");
  }
}

std::optional<marked_read> read_marked_by(const llvm::Instruction& instruction) {
  const llvm::MDNode* node = instruction.getMetadata(read_metadata);
  if (node == nullptr) return {};
  const auto bundle = llvm::cast<llvm::CallInst>(instruction).getOperandBundle(read_bundle);
  if (!bundle || llvm::isa<llvm::UndefValue>(bundle->Inputs[0])) return {};
  const auto operation = llvm::mdconst::extract<llvm::ConstantInt>(node->getOperand(0))->getZExtValue();
  return marked_read{bundle->Inputs[0], bundle->Inputs[1], static_cast<checked_operation>(operation)};
}

} // namespace falx::lowering::checked

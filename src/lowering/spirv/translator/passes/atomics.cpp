#include "lowering/spirv/translator/passes/atomics.hpp"

#include "lowering/analysis/accesses.hpp"
#include "lowering/spirv/translator/common/address_spaces.hpp"
#include "lowering/spirv/translator/common/builtin_calls.hpp"
#include "lowering/transforms/private_atomics.hpp"

#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>

namespace falx::lowering::spirv {
namespace {

using llvm::AtomicOrdering;
using llvm::AtomicRMWInst;

/// SPIR-V's number for the scope. OpenCL's atomics have none narrower than a work-group.
unsigned scope_of(const llvm::Instruction& instruction) {
  const llvm::StringRef name = *instruction.getContext().getSyncScopeName(*llvm::getAtomicSyncScopeID(&instruction));
  return name.empty() ? 0 : name == "device" ? 1 : 2;
}

unsigned semantics_of(AtomicOrdering order) {
  constexpr unsigned local_and_global = 0x300;
  switch (order) {
  case AtomicOrdering::Acquire: return local_and_global | 0x2;
  case AtomicOrdering::Release: return local_and_global | 0x4;
  case AtomicOrdering::AcquireRelease: return local_and_global | 0x8;
  case AtomicOrdering::SequentiallyConsistent: return local_and_global | 0x10;
  default: return 0;
  }
}

const char* name_of(AtomicRMWInst::BinOp operation) {
  switch (operation) {
  case AtomicRMWInst::Xchg: return "Exchange";
  case AtomicRMWInst::Add: return "IAdd";
  case AtomicRMWInst::Sub: return "ISub";
  case AtomicRMWInst::And: return "And";
  case AtomicRMWInst::Or: return "Or";
  case AtomicRMWInst::Xor: return "Xor";
  case AtomicRMWInst::Max: return "SMax";
  case AtomicRMWInst::Min: return "SMin";
  case AtomicRMWInst::UMax: return "UMax";
  case AtomicRMWInst::UMin: return "UMin";
  default: return nullptr;
  }
}

/// The object that one atomic instruction accesses. One of under 4 bytes is accessed through the word that holds it.
class atomic_object {
public:
  atomic_object(llvm::Instruction& instruction, llvm::Value* pointer, llvm::Type* type)
      : m_out(&instruction), m_instruction(instruction), m_pointer(pointer), m_type(type),
        m_bits(m_out.getIntNTy(instruction.getDataLayout().getTypeSizeInBits(type))) {
    if (m_bits->getBitWidth() > 64) throw refusal("it has an atomic operation on more than 8 bytes");
    if (m_bits->getBitWidth() >= 32) return;
    m_word = m_out.getInt32Ty();
    llvm::Value* offset = m_out.CreateAnd(m_out.CreatePtrToInt(pointer, m_out.getInt64Ty()), 3);
    m_pointer = m_out.CreatePtrAdd(pointer, m_out.CreateNeg(offset));
    m_shift = m_out.CreateShl(m_out.CreateTrunc(offset, m_word), 3);
  }

  llvm::Value* load(AtomicOrdering order) { return value_in(call("Load", m_word, order, {})); }

  llvm::Value* store(llvm::Value* value, AtomicOrdering order) {
    if (m_shift != nullptr) return modify(AtomicRMWInst::Xchg, value, order);
    return call("Store", m_out.getVoidTy(), order, {bits_of(value)});
  }

  llvm::Value* modify(AtomicRMWInst::BinOp operation, llvm::Value* value, AtomicOrdering order) {
    if (const char* name = name_of(operation); name != nullptr && m_shift == nullptr)
      return value_in(call(name, m_word, order, {bits_of(value)}));
    const auto by_loop = [&] {
      return update(order, [&](llvm::Value* old) { return llvm::buildAtomicRMWValue(operation, m_out, old, value); });
    };
    if (m_shift != nullptr || (operation != AtomicRMWInst::FAdd && operation != AtomicRMWInst::FSub)) return by_loop();
    llvm::Value* addend = operation == AtomicRMWInst::FSub ? m_out.CreateFNeg(value) : value;
    return either(
        read_switch(m_out, image::spirv_switch::float_atomics),
        [&] { return call("FAddEXT", m_type, order, {addend}); }, by_loop);
  }

  /// Returns the old value and whether it was the one expected.
  llvm::Value* compare_exchange(llvm::AtomicCmpXchgInst& exchange) {
    llvm::Value* expected = exchange.getCompareOperand();
    llvm::Value* desired = exchange.getNewValOperand();
    const AtomicOrdering order = exchange.getMergedOrdering();
    llvm::Value* old = m_shift == nullptr
                           ? value_in(swap(bits_of(expected), bits_of(desired), order, exchange.getFailureOrdering()))
                           : update(order, [&](llvm::Value* seen) {
                               return m_out.CreateSelect(m_out.CreateICmpEQ(seen, expected), desired, seen);
                             });
    llvm::Value* result = m_out.CreateInsertValue(llvm::PoisonValue::get(exchange.getType()), old, 0);
    return m_out.CreateInsertValue(result, m_out.CreateICmpEQ(old, expected), 1);
  }

private:
  llvm::Value* bits_of(llvm::Value* value) { return m_out.CreateBitOrPointerCast(value, m_bits); }

  llvm::Value* value_in(llvm::Value* word) {
    if (m_shift != nullptr) word = m_out.CreateTrunc(m_out.CreateLShr(word, m_shift), m_bits);
    return m_out.CreateBitOrPointerCast(word, m_type);
  }

  llvm::Value* word_with(llvm::Value* word, llvm::Value* value) {
    if (m_shift == nullptr) return bits_of(value);
    llvm::Value* others =
        m_out.CreateAnd(word, m_out.CreateNot(m_out.CreateShl(m_out.getInt32(m_bits->getBitMask()), m_shift)));
    return m_out.CreateOr(others, m_out.CreateShl(m_out.CreateZExt(bits_of(value), m_word), m_shift));
  }

  llvm::Value* call(const char* name, llvm::Type* result, AtomicOrdering order, llvm::ArrayRef<llvm::Value*> rest) {
    llvm::SmallVector<llvm::Value*> operands{m_pointer, m_out.getInt32(scope_of(m_instruction)),
                                             m_out.getInt32(semantics_of(order))};
    llvm::append_range(operands, rest);
    return call_builtin(m_out, llvm::Twine("__spirv_Atomic") + name, result, operands, effect::memory,
                        result->isVoidTy() ? m_word : result);
  }

  llvm::Value* swap(llvm::Value* expected, llvm::Value* desired, AtomicOrdering order, AtomicOrdering on_failure) {
    return call("CompareExchange", m_word, order, {m_out.getInt32(semantics_of(on_failure)), desired, expected});
  }

  /// Emits a compare-and-swap loop that replaces the value by `change` of it. Returns the old value.
  llvm::Value* update(AtomicOrdering order, llvm::function_ref<llvm::Value*(llvm::Value*)> change) {
    llvm::Value* first = call("Load", m_word, AtomicOrdering::Monotonic, {});
    llvm::BasicBlock* before = m_out.GetInsertBlock();
    llvm::BasicBlock* after = before->splitBasicBlock(m_out.GetInsertPoint());
    auto* loop = llvm::BasicBlock::Create(before->getContext(), "", before->getParent(), after);
    before->getTerminator()->setSuccessor(0, loop);
    m_out.SetInsertPoint(loop);
    llvm::PHINode* expected = m_out.CreatePHI(m_word, 2);
    llvm::Value* old = value_in(expected);
    llvm::Value* seen = swap(expected, word_with(expected, change(old)), order, AtomicOrdering::Monotonic);
    expected->addIncoming(first, before);
    expected->addIncoming(seen, loop);
    m_out.CreateCondBr(m_out.CreateICmpEQ(seen, expected), after, loop);
    m_out.SetInsertPoint(after->begin());
    return old;
  }

  llvm::Value* either(llvm::Value* condition, llvm::function_ref<llvm::Value*()> first,
                      llvm::function_ref<llvm::Value*()> second) {
    llvm::Instruction* ends[2] = {};
    llvm::SplitBlockAndInsertIfThenElse(condition, &m_instruction, &ends[0], &ends[1]);
    llvm::PHINode* result = builder(&m_instruction).CreatePHI(m_type, 2);
    for (llvm::Instruction* end : ends) {
      m_out.SetInsertPoint(end);
      llvm::Value* value = end == ends[0] ? first() : second();
      result->addIncoming(value, end->getParent());
    }
    return result;
  }

  builder m_out;
  llvm::Instruction& m_instruction;
  llvm::Value* m_pointer;
  llvm::Type* m_type;
  llvm::IntegerType* m_bits;
  llvm::IntegerType* m_word = m_bits;
  llvm::Value* m_shift = nullptr;
};

llvm::Value* lower(llvm::Instruction& instruction) {
  if (auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction))
    return atomic_object(*load, load->getPointerOperand(), load->getType()).load(load->getOrdering());
  if (auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction))
    return atomic_object(*store, store->getPointerOperand(), store->getValueOperand()->getType())
        .store(store->getValueOperand(), store->getOrdering());
  if (auto* change = llvm::dyn_cast<AtomicRMWInst>(&instruction))
    return atomic_object(*change, change->getPointerOperand(), change->getType())
        .modify(change->getOperation(), change->getValOperand(), change->getOrdering());
  if (auto* exchange = llvm::dyn_cast<llvm::AtomicCmpXchgInst>(&instruction))
    return atomic_object(*exchange, exchange->getPointerOperand(), exchange->getNewValOperand()->getType())
        .compare_exchange(*exchange);
  builder out(&instruction);
  const unsigned semantics = semantics_of(llvm::cast<llvm::FenceInst>(instruction).getOrdering());
  return call_builtin(out, "__spirv_MemoryBarrier", out.getVoidTy(),
                      {out.getInt32(scope_of(instruction)), out.getInt32(semantics)}, effect::memory);
}

} // namespace

void lower_atomics(llvm::Module& module) {
  llvm::SmallVector<llvm::Instruction*> atomics;
  for (llvm::Function& function : module)
    for (llvm::Instruction& instruction : llvm::instructions(function))
      if (instruction.isAtomic()) atomics.push_back(&instruction);
  if (atomics.empty()) return;
  const space_analysis spaces(module);
  llvm::SmallVector<llvm::Instruction*> unshared;
  llvm::SmallVector<llvm::Instruction*> shared;
  for (llvm::Instruction* one : atomics) {
    const llvm::Value* address = address_of(*one);
    const bool is_private = address != nullptr && spaces.space_of(address) == private_space;
    (is_private ? unshared : shared).push_back(one);
  }
  for (llvm::Instruction* one : unshared) make_non_atomic(*one);
  for (llvm::Instruction* one : shared) replace(*one, lower(*one));
}

} // namespace falx::lowering::spirv

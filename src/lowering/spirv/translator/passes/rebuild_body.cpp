// SPIR-V's pointers have pointee types, which the back end must infer, and it infers wrongly where two disagree. So
// wherever pointers meet (phis, selects, calls and returns), each is first made a pointer to bytes. In memory, a
// pointer is stored as an integer.

#include "lowering/spirv/translator/passes/rebuild_body.hpp"

#include "lowering/spirv/translator/common/builtin_calls.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/NoFolder.h>
#include <llvm/IR/PatternMatch.h>

namespace falx::lowering::spirv {
namespace {

using llvm::Instruction;
using llvm::Value;

class body_writer {
public:
  body_writer(llvm::Function& old, const rebuilt_globals& globals)
      : m_old(old), m_new(*llvm::cast<llvm::Function>(globals.mapped.at(&old))), m_globals(globals),
        m_out(old.getContext()) {}

  void run() {
    const llvm::ReversePostOrderTraversal<llvm::Function*> order(&m_old);
    for (llvm::BasicBlock* block : order) m_values[block] = llvm::BasicBlock::Create(m_old.getContext(), "", &m_new);
    m_out.SetInsertPoint(&m_new.getEntryBlock());
    for (llvm::AllocaInst* variable : instructions_of<llvm::AllocaInst>(m_old))
      m_values[variable] = allocate(*variable);
    for (llvm::Argument& parameter : m_old.args())
      if (parameter.getType()->isPointerTy() && !parameter.use_empty())
        m_values[&parameter] = as_bytes(value(&parameter));
    for (llvm::BasicBlock* block : order) {
      m_out.SetInsertPoint(new_block_for(block));
      for (Instruction& instruction : *block) {
        if (llvm::isa<llvm::AllocaInst>(instruction)) continue;
        Value* written = write(instruction);
        m_values[&instruction] = written;
      }
    }
    for (llvm::PHINode* phi : instructions_of<llvm::PHINode>(m_old)) complete(*phi);
  }

private:
  llvm::BasicBlock* new_block_for(llvm::BasicBlock* block) { return llvm::cast<llvm::BasicBlock>(m_values.at(block)); }
  llvm::Type* type_of(const Value* old) { return m_globals.type_of(old, old->getType()); }

  /// The new value for an old one. An undefined value becomes zero.
  Value* value(Value* old) {
    if (Value* known = m_values.lookup(old)) return known;
    if (llvm::isa<llvm::Function>(old)) throw refusal("it uses the address of the function " + old->getName());
    if (Value* known = m_globals.mapped.lookup(old)) return known;
    llvm::Type* type = type_of(old);
    if (!llvm::isa<llvm::ConstantData>(old))
      throw refusal("it has a constant expression of the type " + text_of(*type));
    if (type->isPointerTy()) return m_out.CreateIntToPtr(m_out.getInt64(0), type);
    return llvm::isa<llvm::UndefValue>(old) ? llvm::Constant::getNullValue(type) : old;
  }

  Value* as_bytes(Value* pointer) { return m_out.CreateInBoundsPtrAdd(pointer, m_out.getInt64(0)); }

  /// The new value, converted for a place where it meets others of this type.
  Value* value_as(Value* old, llvm::Type* type) {
    if (!type->isPointerTy()) return value(old);
    Value* pointer = llvm::isa<llvm::ConstantData>(old) ? m_out.CreateIntToPtr(m_out.getInt64(0), type) : value(old);
    if (pointer->getType() == type) return as_bytes(pointer);
    if (type->getPointerAddressSpace() == generic_space)
      return as_bytes(m_out.CreateAddrSpaceCast(as_bytes(pointer), type));
    return as_bytes(m_out.CreateIntToPtr(m_out.getInt64(0), type)); // Only an undefined value gets here.
  }

  /// The pointer's address in the generic space. For global memory, that is its own address.
  Value* address(Value* old) {
    if (llvm::isa<llvm::ConstantData>(old)) return m_out.getInt64(0);
    const bool global = m_globals.spaces.space_of(old) == global_space;
    return m_out.CreatePtrToInt(value_as(old, m_out.getPtrTy(global ? global_space : generic_space)),
                                m_out.getInt64Ty());
  }

  /// The value as a number. SPIR-V's booleans are not numbers, so one is converted.
  Value* number(Value* old, llvm::Type* type_for_bool, bool is_signed) {
    if (!old->getType()->isIntegerTy(1)) return value(old);
    return m_out.CreateSelect(value(old), llvm::ConstantInt::getSigned(type_for_bool, is_signed ? -1 : 1),
                              llvm::Constant::getNullValue(type_for_bool));
  }
  Value* lowest_bit(Value* number) { return m_out.CreateIsNotNull(m_out.CreateAnd(number, 1)); }

  Value* write(Instruction& old) {
    llvm::Type* type = type_of(&old);
    if (auto* phi = llvm::dyn_cast<llvm::PHINode>(&old)) return m_out.CreatePHI(type, phi->getNumIncomingValues());
    if (auto* operation = llvm::dyn_cast<llvm::BinaryOperator>(&old)) return compute(*operation);
    if (auto* cast = llvm::dyn_cast<llvm::CastInst>(&old)) return convert(*cast, type);
    if (auto* test = llvm::dyn_cast<llvm::CmpInst>(&old)) return compare(*test);
    if (auto* step = llvm::dyn_cast<llvm::GetElementPtrInst>(&old)) return index(*step);
    if (auto* access = llvm::dyn_cast<llvm::LoadInst>(&old)) return load(*access, type);
    if (auto* access = llvm::dyn_cast<llvm::StoreInst>(&old)) return store(*access);
    if (auto* called = llvm::dyn_cast<llvm::CallInst>(&old)) return call(*called, type);
    if (auto* jump = llvm::dyn_cast<llvm::BranchInst>(&old)) return branch(*jump);
    if (old.hasMetadata(kept_unreachable)) return m_out.CreateUnreachable();
    switch (old.getOpcode()) {
    case Instruction::FNeg: return m_out.CreateFNeg(value(old.getOperand(0)));
    case Instruction::Select: {
      Value* yes = value_as(old.getOperand(1), type);
      Value* no = value_as(old.getOperand(2), type);
      return m_out.CreateSelect(value(old.getOperand(0)), yes, no);
    }
    case Instruction::Ret:
    case Instruction::Unreachable: {
      llvm::Type* result = m_new.getReturnType();
      if (result->isVoidTy()) return m_out.CreateRetVoid();
      return m_out.CreateRet(value_as(
          old.getNumOperands() != 0 ? old.getOperand(0) : llvm::PoisonValue::get(m_old.getReturnType()), result));
    }
    default: throw refusal(llvm::Twine("it uses the instruction ") + old.getOpcodeName());
    }
  }

  Value* allocate(llvm::AllocaInst& old) {
    const auto bytes = old.getAllocationSize(m_old.getDataLayout());
    if (!bytes) throw refusal("it has an array whose size is known only at run time");
    llvm::AllocaInst* variable = m_out.CreateAlloca(storage_for(m_old.getContext(), *bytes, old.getAlign()));
    variable->setAlignment(old.getAlign());
    return variable;
  }

  Value* compute(llvm::BinaryOperator& old) {
    if (old.getType()->isIntegerTy(1) && !old.isBitwiseLogicOp()) {
      Value* left = number(old.getOperand(0), m_out.getInt32Ty(), false);
      return lowest_bit(m_out.CreateBinOp(old.getOpcode(), left, number(old.getOperand(1), m_out.getInt32Ty(), false)));
    }
    // An `or` of disjoint bits becomes a sum again, because drivers follow sums when they look for strides.
    if (const auto* merge = llvm::dyn_cast<llvm::PossiblyDisjointInst>(&old);
        merge && merge->isDisjoint() && !old.getType()->isIntegerTy(1))
      return m_out.CreateAdd(value(old.getOperand(0)), value(old.getOperand(1)), "", true, true);
    auto* result =
        llvm::cast<Instruction>(m_out.CreateBinOp(old.getOpcode(), value(old.getOperand(0)), value(old.getOperand(1))));
    result->copyIRFlags(&old);
    // The back end writes this flag as FPFastMathMode's Fast, which grants all the others too.
    if (llvm::isa<llvm::FPMathOperator>(result) && !result->isFast()) result->setHasAllowReassoc(false);
    return result;
  }

  Value* convert(llvm::CastInst& old, llvm::Type* type) {
    Value* source = old.getOperand(0);
    const auto opcode = old.getOpcode();
    if (opcode == Instruction::AddrSpaceCast) return value(source);
    if (opcode == Instruction::IntToPtr)
      return as_bytes(
          m_out.CreateIntToPtr(m_out.CreateZExt(number(source, m_out.getInt64Ty(), false), m_out.getInt64Ty()), type));
    llvm::Type* wide = type->isIntegerTy(1) ? m_out.getInt32Ty() : type;
    Value* result = nullptr;
    if (source->getType()->isPointerTy()) {
      result = m_out.CreateTrunc(address(source), wide);
    } else if (opcode == Instruction::Trunc && type->isIntegerTy(1)) {
      result = value(source);
    } else {
      const bool is_signed = opcode == Instruction::SExt || opcode == Instruction::SIToFP;
      result =
          m_out.CreateCast(opcode, number(source, wide->isIntegerTy() ? wide : m_out.getInt32Ty(), is_signed), wide);
    }
    return type->isIntegerTy(1) ? lowest_bit(result) : result;
  }

  Value* compare(llvm::CmpInst& old) {
    if (old.getPredicate() == llvm::CmpInst::FCMP_TRUE || old.getPredicate() == llvm::CmpInst::FCMP_FALSE)
      return m_out.getInt1(old.getPredicate() == llvm::CmpInst::FCMP_TRUE);
    const auto side = [&](Value* one) {
      return one->getType()->isPointerTy() ? address(one) : number(one, m_out.getInt32Ty(), old.isSigned());
    };
    Value* left = side(old.getOperand(0));
    return m_out.CreateCmp(old.getPredicate(), left, side(old.getOperand(1)));
  }

  /// Emits one GEP for each variable index, over elements of the index's scale if there is such a type, and then one
  /// for the constant offset.
  Value* index(llvm::GetElementPtrInst& old) {
    llvm::SmallMapVector<Value*, llvm::APInt, 4> scaled;
    llvm::APInt offset(64, 0);
    if (!old.collectOffset(m_old.getDataLayout(), 64, scaled, offset))
      throw refusal("it indexes a type of unknown size");
    const bool in_bounds = old.isInBounds() && scaled.size() + !offset.isZero() == 1;
    const auto flags = in_bounds ? llvm::GEPNoWrapFlags::inBounds() : llvm::GEPNoWrapFlags::none();
    Value* pointer = value(old.getPointerOperand());
    for (auto [position, scale] : scaled) {
      // Intel's driver for CPUs sees that elements are consecutive only if the GEP steps by their own size.
      using namespace llvm::PatternMatch;
      Value* unshifted = nullptr;
      if (const llvm::APInt* by = nullptr; match(position, m_NSWShl(m_Value(unshifted), m_APInt(by))) && by->ule(3)) {
        position = unshifted;
        scale <<= by->getZExtValue();
      }
      const unsigned shift = std::min(scale.countr_zero(), 3U);
      Value* count = m_out.CreateSExt(number(position, m_out.getInt64Ty(), true), m_out.getInt64Ty());
      if (!scale.ashr(shift).isOne())
        count = m_out.CreateMul(count, m_out.getInt(scale.ashr(shift)), "", false, in_bounds);
      pointer = m_out.CreateGEP(m_out.getIntNTy(8 << shift), pointer, count, "", flags);
    }
    return offset.isZero() ? pointer : m_out.CreatePtrAdd(pointer, m_out.getInt(offset), "", flags);
  }

  llvm::Type* stored_type(llvm::Type* type) {
    return type->isPointerTy() ? m_out.getInt64Ty() : type->isIntegerTy(1) ? m_out.getInt8Ty() : type;
  }

  /// No access is wider than 8 bytes, and none claims more. PoCL vectorises across work-items, and takes an active
  /// one's alignment for the whole vector's, so that AVX-512's aligned masked move faults.
  static llvm::Align alignment_of(llvm::Instruction& access) {
    return std::min(llvm::getLoadStoreAlignment(&access), llvm::Align(8));
  }

  Value* load(llvm::LoadInst& old, llvm::Type* type) {
    Value* loaded =
        m_out.CreateAlignedLoad(stored_type(type), value(old.getPointerOperand()), alignment_of(old), old.isVolatile());
    return type->isPointerTy()    ? as_bytes(m_out.CreateIntToPtr(loaded, type))
           : type->isIntegerTy(1) ? lowest_bit(loaded)
                                  : loaded;
  }

  Value* store(llvm::StoreInst& old) {
    Value* source = old.getValueOperand();
    Value* stored = source->getType()->isPointerTy() ? address(source) : number(source, m_out.getInt8Ty(), false);
    return m_out.CreateAlignedStore(stored, value(old.getPointerOperand()), alignment_of(old), old.isVolatile());
  }

  Value* from_the_end(unsigned count) { return m_new.getArg(m_new.arg_size() - count); }

  Value* call(llvm::CallInst& old, llvm::Type* type) {
    const llvm::Function& callee = *old.getCalledFunction();
    if (callee.getName() == "__falx_spirv_printf_buffer") return as_bytes(m_out.CreateIntToPtr(from_the_end(2), type));
    if (callee.getName() == "__falx_spirv_printf_limit") return from_the_end(1);
    if (!builtin_name(callee).empty()) return call_builtin(old, type);
    if (callee.isDeclaration()) throw refusal("it calls " + callee.getName() + ", which OpenCL lacks");
    auto* target = llvm::cast<llvm::Function>(m_globals.mapped.at(&callee));
    llvm::SmallVector<Value*> operands;
    for (auto [given, parameter] : llvm::zip(old.args(), target->args()))
      operands.push_back(value_as(given, parameter.getType()));
    if (m_globals.uses_printf_buffer) operands.append({from_the_end(2), from_the_end(1)});
    llvm::CallInst* result = m_out.CreateCall(target, operands);
    result->setCallingConv(target->getCallingConv());
    return type->isPointerTy() ? as_bytes(result) : result;
  }

  Value* call_builtin(llvm::CallInst& old, llvm::Type* type) {
    const bool is_ballot = builtin_name(*old.getCalledFunction()) == "__spirv_GroupNonUniformBallot";
    llvm::SmallVector<Value*> operands;
    llvm::SmallVector<llvm::Type*> types;
    for (Value* given : old.args()) types.push_back(operands.emplace_back(value(given))->getType());
    auto* signature =
        llvm::FunctionType::get(is_ballot ? llvm::FixedVectorType::get(m_out.getInt32Ty(), 4) : type, types, false);
    llvm::CallInst* result =
        m_out.CreateCall(declare_mangled(m_globals.module, *old.getCalledFunction(), signature), operands);
    result->setCallingConv(llvm::CallingConv::SPIR_FUNC);
    if (!is_ballot) return result;
    const auto half = [&](std::uint64_t which) {
      return m_out.CreateZExt(m_out.CreateExtractElement(result, m_out.getInt32(which)), type);
    };
    Value* low = half(0);
    return m_out.CreateOr(low, m_out.CreateShl(half(1), 32));
  }

  Value* branch(llvm::BranchInst& old) {
    if (old.isUnconditional() || old.getSuccessor(0) == old.getSuccessor(1))
      return m_out.CreateBr(new_block_for(old.getSuccessor(0)));
    return m_out.CreateCondBr(value(old.getCondition()), new_block_for(old.getSuccessor(0)),
                              new_block_for(old.getSuccessor(1)));
  }

  void complete(llvm::PHINode& old) {
    auto* phi = llvm::cast<llvm::PHINode>(m_values.at(&old));
    for (auto [incoming, from] : llvm::zip(old.incoming_values(), old.blocks())) {
      if (phi->getBasicBlockIndex(new_block_for(from)) >= 0) continue;
      m_out.SetInsertPoint(new_block_for(from)->getTerminator());
      phi->addIncoming(value_as(incoming, phi->getType()), new_block_for(from));
    }
  }

  llvm::Function& m_old;
  llvm::Function& m_new;
  const rebuilt_globals& m_globals;
  llvm::IRBuilder<llvm::NoFolder> m_out; ///< Does not fold: the back end mishandles constant expressions.
  llvm::DenseMap<const Value*, Value*> m_values;
};

} // namespace

void rebuild_body(llvm::Function& old, const rebuilt_globals& globals) { body_writer(old, globals).run(); }

} // namespace falx::lowering::spirv

#include "lowering/host/common/x86.hpp"

#include "support/check.hpp"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicsX86.h>

namespace falx::lowering::host {
namespace {

constexpr processor processors[] = {
    {image::host_level::baseline, "x86-64", "x86-64", "", 0, false},
    {image::host_level::avx2, "AVX2", "x86-64-v3", "+fast-gather,+fast-variable-crosslane-shuffle", 256, false},
    {image::host_level::avx512, "AVX-512", "x86-64-v4", "+fast-gather,+fast-variable-crosslane-shuffle", 512, true},
};

unsigned length_of(const Value* vector) {
  return llvm::cast<llvm::FixedVectorType>(vector->getType())->getNumElements();
}

Value* slice(builder& b, Value* vector, unsigned first, unsigned count) {
  return b.CreateShuffleVector(vector, llvm::createSequentialMask(first, count, 0));
}

Value* concatenate(builder& b, llvm::ArrayRef<Value*> pieces) {
  return pieces.size() == 1 ? pieces.front() : llvm::concatenateVectors(b, pieces);
}

} // namespace

const processor& processor_of(image::host_level level) {
  for (const processor& candidate : processors)
    if (candidate.level == level) return candidate;
  FALX_UNREACHABLE();
}

void compile_for(Function& function, const processor& target) {
  function.addFnAttr("target-cpu", target.llvm_name);
  function.addFnAttr("target-features", target.llvm_features);
  function.addFnAttr("tune-cpu", "generic");
  if (target.register_bits == 0) return;
  function.addFnAttr("prefer-vector-width", std::to_string(target.register_bits));
  function.addFnAttr("min-legal-vector-width", std::to_string(target.register_bits));
}

Value* permute_words(builder& b, const processor& target, Value* source, Value* indices) {
  const unsigned lanes = length_of(source);
  const unsigned piece = std::min(lanes, target.register_bits / 32);
  const llvm::Intrinsic::ID within_register =
      piece == 8 ? llvm::Intrinsic::x86_avx2_permd : llvm::Intrinsic::x86_avx512_permvar_si_512;
  builder::values pieces;
  for (unsigned to = 0; to < lanes; to += piece) {
    Value* wanted = slice(b, indices, to, piece);
    if (piece == 16 && lanes == 32) {
      Value* low = slice(b, source, 0, piece);
      pieces.push_back(b.CreateIntrinsic(llvm::Intrinsic::x86_avx512_vpermi2var_d_512,
                                         {low, wanted, slice(b, source, piece, piece)}));
      continue;
    }
    Value* result = nullptr;
    for (unsigned from = 0; from < lanes; from += piece) {
      Value* found = b.CreateIntrinsic(within_register, {slice(b, source, from, piece), wanted});
      Value* start = llvm::ConstantInt::get(wanted->getType(), from);
      result = from == 0 ? found : b.CreateSelect(b.CreateICmpSLT(wanted, start), result, found);
    }
    pieces.push_back(result);
  }
  return concatenate(b, pieces);
}

} // namespace falx::lowering::host

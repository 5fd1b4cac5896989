#include "lowering/host/common/processor.hpp"

#include <llvm/IR/IntrinsicsX86.h>

namespace falx::lowering::host {
namespace {

Value* permute_words(builder& b, const processor& target, Value* source, Value* indices) {
  const unsigned lanes = length_of(source);
  const unsigned piece = std::min(lanes, target.register_bits / 32);
  const llvm::Intrinsic::ID within_register =
      piece == 8 ? llvm::Intrinsic::x86_avx2_permd : llvm::Intrinsic::x86_avx512_permvar_si_512;
  builder::values pieces;
  for (unsigned to = 0; to < lanes; to += piece) {
    Value* wanted = b.slice(indices, to, piece);
    if (piece == 16 && lanes == 32) {
      Value* low = b.slice(source, 0, piece);
      pieces.push_back(b.CreateIntrinsic(llvm::Intrinsic::x86_avx512_vpermi2var_d_512,
                                         {low, wanted, b.slice(source, piece, piece)}));
      continue;
    }
    Value* result = nullptr;
    for (unsigned from = 0; from < lanes; from += piece) {
      Value* found = b.CreateIntrinsic(within_register, {b.slice(source, from, piece), wanted});
      Value* start = llvm::ConstantInt::get(wanted->getType(), from);
      result = from == 0 ? found : b.CreateSelect(b.CreateICmpSLT(wanted, start), result, found);
    }
    pieces.push_back(result);
  }
  return b.concatenate(pieces);
}

constexpr const char* tuning = "+fast-gather,+fast-variable-crosslane-shuffle";

constexpr processor processors[] = {
    {.level = image::host_level::baseline, .name = "x86-64", .llvm_name = "x86-64", .llvm_features = ""},
    {.level = image::host_level::avx2,
     .name = "AVX2",
     .llvm_name = "x86-64-v3",
     .llvm_features = tuning,
     .has_fma = true,
     .register_bits = 256,
     .lanes = 8,
     .word_masking = true,
     .permute_words = permute_words},
    {.level = image::host_level::avx512,
     .name = "AVX-512",
     .llvm_name = "x86-64-v4",
     .llvm_features = tuning,
     .has_fma = true,
     .register_bits = 512,
     .lanes = 16,
     .word_masking = true,
     .full_masking = true,
     .permute_words = permute_words},
};

} // namespace

std::span<const processor> x86_processors() { return processors; }

} // namespace falx::lowering::host

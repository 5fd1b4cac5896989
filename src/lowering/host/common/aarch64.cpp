#include "lowering/host/common/processor.hpp"

#include <llvm/IR/IntrinsicsAArch64.h>

namespace falx::lowering::host {
namespace {

constexpr unsigned register_bytes = 16;
/// `tbl` looks bytes up in at most this many registers, and gives 0 for an index past them.
constexpr unsigned most_table_registers = 4;

Value* as_bytes(builder& b, Value* words) {
  return b.CreateBitCast(words, llvm::FixedVectorType::get(b.getInt8Ty(), 4 * length_of(words)));
}

/// Gives each byte of a register the byte of `table` that its index selects. The table fills 2, 4 or 8 registers.
Value* look_up(builder& b, Value* table, Value* indices) {
  const unsigned part = std::min(length_of(table), most_table_registers * register_bytes);
  const llvm::Intrinsic::ID instruction =
      part == 2 * register_bytes ? llvm::Intrinsic::aarch64_neon_tbl2 : llvm::Intrinsic::aarch64_neon_tbl4;
  builder::values found;
  for (unsigned first = 0; first < length_of(table); first += part) {
    builder::values operands;
    for (unsigned at = first; at < first + part; at += register_bytes)
      operands.push_back(b.slice(table, at, register_bytes));
    operands.push_back(b.CreateSub(indices, llvm::ConstantInt::get(indices->getType(), first)));
    found.push_back(b.CreateIntrinsic(indices->getType(), instruction, operands));
  }
  return b.CreateOr(found);
}

Value* permute_words(builder& b, const processor& /*target*/, Value* source, Value* indices) {
  // Word n is the bytes from 4 n to 4 n + 3.
  Value* firsts = b.CreateMul(indices, llvm::ConstantInt::get(indices->getType(), 0x04040404));
  Value* wanted = as_bytes(b, b.CreateAdd(firsts, llvm::ConstantInt::get(indices->getType(), 0x03020100)));
  Value* table = as_bytes(b, source);
  builder::values pieces;
  for (unsigned to = 0; to < length_of(wanted); to += register_bytes)
    pieces.push_back(look_up(b, table, b.slice(wanted, to, register_bytes)));
  return b.CreateBitCast(b.concatenate(pieces), source->getType());
}

/// Outlined atomics use Armv8.1's instructions where the processor has them. With many cores those are far quicker than
/// the exclusive loads and stores that every processor has.
constexpr const char* features = "+neon,+outline-atomics";

// A gang fills two registers. The 32 registers then hold as many values as AVX2's 16 do, and the processor's several
// vector units get two independent chains.
constexpr processor processors[] = {
    {.level = image::host_level::baseline,
     .name = "AArch64",
     .llvm_name = "generic",
     .llvm_features = features,
     .has_fma = true},
    {.level = image::host_level::neon,
     .name = "NEON",
     .llvm_name = "generic",
     .llvm_features = features,
     .has_fma = true,
     .register_bits = 8 * register_bytes,
     .lanes = 8,
     .permute_words = permute_words},
};

} // namespace

std::span<const processor> aarch64_processors() { return processors; }

} // namespace falx::lowering::host

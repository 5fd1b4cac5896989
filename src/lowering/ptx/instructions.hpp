#pragma once

// Reads the instructions of a listing, for the passes that follow values through the PTX as the driver will see it.

#include "lowering/ptx/listing.hpp"

#include <llvm/ADT/SmallVector.h>

namespace falx::lowering::ptx {

/// Its words point into the listing, and stay valid until their line changes or moves.
struct instruction {
  /// The opcode up to its first dot, and after its last one.
  llvm::StringRef name() const { return opcode.split('.').first; }
  llvm::StringRef type() const { return opcode.rsplit('.').second; }
  /// Whether that is one of the opcode's parts.
  bool has(llvm::StringRef modifier) const;
  bool is_floating_point() const { return type().starts_with("f") || type().starts_with("bf"); }

  std::size_t line = 0;
  /// It is empty for text that is not one plain instruction, such as inline assembly. Every register in such text
  /// counts as a result.
  llvm::StringRef opcode;
  bool is_guarded = false;
  llvm::SmallVector<llvm::StringRef, 2> results;
  /// Registers, literals and symbols. A vector gives one for each element. An address is not among them.
  llvm::SmallVector<llvm::StringRef, 3> sources;
  /// The parts of the operand in brackets, if there is one.
  llvm::StringRef base;
  std::int64_t offset = 0;
  /// For a branch, the index of the instruction that it goes to.
  std::optional<std::size_t> target;
  /// It lies between a backward branch and that branch's target.
  bool is_in_loop = false;
};

struct function_body {
  bool is_entry = false;
  std::vector<instruction> instructions;
};

std::vector<function_body> read_functions(const listing& lines);
const function_body& entry_of(const std::vector<function_body>& functions);

inline bool is_register(llvm::StringRef word) { return word.starts_with("%"); }
/// The names of the registers that occur in any text.
llvm::SmallVector<llvm::StringRef, 2> registers_in(llvm::StringRef text);
/// A register's width, which LLVM's name for it tells. It is 0 for a predicate and for anything else.
unsigned register_bits(llvm::StringRef operand);
/// The width of one value of a type such as `s32` or `bf16`, or 0.
unsigned type_bits(llvm::StringRef type);

} // namespace falx::lowering::ptx

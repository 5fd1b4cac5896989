#pragma once

// LLVM's code generator cannot say where an instruction lands in the PTX. So a pass that wants a patch site puts a mark
// there as inline assembly, and listing.hpp turns the marks in the emitted text into records. Marks, and the delimiters
// around the user's assembly, use control characters that no other text in the module can hold.

#include <llvm/IR/Instruction.h>

namespace falx::lowering::ptx {

/// Starts a mark, which runs to the end of its line.
inline constexpr char mark_start = '\1';
inline constexpr char user_text_start = '\2';
inline constexpr char user_text_end = '\3';

/// Whether the user's inline assembly may not hold this character. LLVM would end the text at a zero byte.
constexpr bool is_reserved(char character) { return character >= '\0' && character <= user_text_end; }

// What follows `mark_start` for each kind of site. In the finished PTX, this comment alone remains as the placeholder.

/// It is followed by the operands: " SOURCE OFFSET BYTES REGISTER".
inline constexpr llvm::StringLiteral constant_mark = "// falx-const";
inline constexpr llvm::StringLiteral wait_mark = "// falx-wait";
inline constexpr llvm::StringLiteral trigger_mark = "// falx-trigger";

/// Puts a line of text into the PTX before an instruction. LLVM moves no memory access across it.
void insert_text(llvm::Instruction& before, const std::string& text);

} // namespace falx::lowering::ptx

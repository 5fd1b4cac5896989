#pragma once

// printf and failed assertions, for the targets whose kernels write them to an `image::printf_ring`.

#include <llvm/IR/Function.h>

namespace falx::lowering {

/// Whether a call of this function is a failed assertion or a trap.
bool is_failure(const llvm::Function& function);

/// Turns the function's printfs, failed assertions and traps into calls of `writer`. Its parameters are the first five
/// of `write_record` in builtins/printf_record.hpp, and then `more`. Returns the blocks in which a work-item fails,
/// which now end in a return.
///
/// Each value that is printed must be a pointer or a number of at most 64 bits, and only a kernel may fail.
llvm::SmallVector<llvm::BasicBlock*> write_printf_records(llvm::Function& function, llvm::StringRef writer,
                                                          llvm::ArrayRef<llvm::Value*> more);

} // namespace falx::lowering

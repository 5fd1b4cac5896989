#pragma once

// Shrinks variables that end in an array with an entry for each work-item of a group, as `sycl::private_memory` does.
// The headers size the array for the CPU's largest group. A GPU's driver reserves a kernel's private memory for every
// thread that the GPU can hold, so a target with smaller groups should shorten the array.

#include <llvm/IR/Instructions.h>

namespace falx::lowering {

/// Removes a call of `__falx_item_array`, and marks its object if that is the whole of a variable of class type. A
/// member, or an object in a union or in raw storage, gets no mark.
void mark_item_array(llvm::CallInst& call);

/// Shortens each marked variable to `most_items` entries. No launch on the target may have larger groups. A variable
/// whose own address is passed on is left alone, because attributes there may promise the declared size.
void shorten_item_arrays(llvm::Function& function, std::uint64_t most_items);

} // namespace falx::lowering

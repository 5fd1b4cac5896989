#pragma once

// Finds the object that an address was derived from. Arrays in local memory, on the stack and in buffers may lie side
// by side, so the address alone cannot show that an access has left one of them.

#include "image/checked_abi.hpp"

#include <llvm/IR/Instructions.h>

namespace falx::lowering::checked {

struct provenance {
  /// The start and the size of the one object that the address comes from. They are null if that is unknown.
  llvm::Value* first = nullptr;
  llvm::Value* bytes = nullptr;
  image::checked_bounds kind{};
  /// If the address is in an element of an accessor, this says whether that element's indices were in range.
  llvm::Value* is_in_range = nullptr;
  /// False if no other work-item can race with it: it is private, constant, or a group function's own memory.
  bool is_shared = true;
};

/// The headers' marks must still be in the code. The values in the result dominate the address's uses.
provenance provenance_of(llvm::Value& address, llvm::Function& function);

/// Whether an access of that many bytes is known to lie within its object.
bool is_surely_within(const provenance& origin, llvm::Value& address, llvm::Value& bytes,
                      const llvm::DataLayout& layout);

} // namespace falx::lowering::checked

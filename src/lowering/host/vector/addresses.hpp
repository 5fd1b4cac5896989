#pragma once

// Cheaper forms of an address that differs among the lanes than a vector of pointers.

#include "lowering/host/vector/gang.hpp"

#include <optional>

namespace falx::lowering::host {

/// The address in one lane of a full gang, as a scalar. The last steps of its arithmetic are repeated on scalars, so
/// that less has to be taken out of vectors, and so that LLVM can move that out of loops.
Value* address_in_lane(gang& g, Value* address, unsigned lane);

/// Whether the lanes differ only by a product, as where each has its own row. Other accesses then share the products.
bool picks_row(gang& g, const Value* address);

struct table_lookup {
  Value* start;
  Value* offsets; ///< In bytes, as lanes of 32 bits.
};

/// Emits the two parts of an address that is a uniform pointer and one index, if that index is known to be small.
std::optional<table_lookup> as_table_lookup(gang& g, Value* address);

} // namespace falx::lowering::host

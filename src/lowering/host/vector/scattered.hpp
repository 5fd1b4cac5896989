#pragma once

// Vectorises the loads and stores whose lanes do not lie side by side in memory.

#include "lowering/host/vector/memory.hpp"

namespace falx::lowering::host {

/// What is known about the lanes' addresses where an access is emitted.
enum class lane_addresses : std::uint8_t {
  linear,  ///< They have the stride of their shape.
  varying, ///< Nothing is known.
  rare,    ///< Nothing is known, and the code is not expected to run, so it should be short.
};

/// Each lane moves 16 bytes of a record at once, which is a vector register on every processor.
inline constexpr std::int64_t piece_bytes = 16;

/// Loads the fields if `data` is empty, and otherwise stores them. Where lanes store to one address, the last wins.
///
/// A field by itself is gathered or scattered. With "transpose-records", fields that follow each other without a gap
/// are moved lane by lane in pieces, and transposed in registers. An inactive lane then uses scratch memory instead.
builder::values move_scattered(gang& g, const access& place, llvm::ArrayRef<Value*> data, lane_addresses addresses);

/// Reinterprets the lanes of a vector as another type of the same size.
Value* convert_lanes(gang& g, Value* vector, Type* element);

/// The type in which a field is moved. Floats and doubles keep theirs, because moving them to the processor's integer
/// domain costs time. Everything else is moved as integers.
Type* moved_type(gang& g, Type* field);

} // namespace falx::lowering::host

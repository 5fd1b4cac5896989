#pragma once

#include "runtime/commands/command.hpp"
#include "runtime/memory/pool.hpp"

namespace falx::detail {

/// The memory that one execution of a kernel gets for one of its outputs.
struct output_memory {
  output_request request;
  pooled_memory memory;
};

/// Allocates each output whose placeholder is in the launch's arguments. The kernel does not use the others.
std::vector<output_memory> allocate_outputs(const kernel_launch& launch, memory_pool& pool);

/// Replaces the output's placeholder in the arguments with its address, and zeroes the bytes that must start so.
void supply(const output_memory& output, std::span<std::byte> arguments, backends::stream& driver);

} // namespace falx::detail

#include "runtime/dispatch/output_memory.hpp"

#include <algorithm>
#include <cstring>

namespace falx::detail {
namespace {

template <typename Byte> auto find_placeholder(std::span<Byte> arguments, const output_request& request) {
  return std::ranges::search(arguments, std::as_bytes(std::span(&request.placeholder, 1)));
}

} // namespace

std::vector<output_memory> allocate_outputs(const kernel_launch& launch, memory_pool& pool) {
  std::vector<output_memory> outputs;
  for (const output_request& request : launch.outputs)
    if (find_placeholder(launch.arguments.bytes(), request))
      outputs.push_back({request, pooled_memory(pool, request.bytes, "a kernel's output")});
  return outputs;
}

void supply(const output_memory& output, std::span<std::byte> arguments, backends::stream& driver) {
  char* const address = output.memory.address();
  while (const auto found = find_placeholder(arguments, output.request))
    std::memcpy(found.data(), &address, sizeof address);
  constexpr std::array<std::byte, 1> zero{};
  driver.fill(address, zero, output.request.zeroed);
}

} // namespace falx::detail

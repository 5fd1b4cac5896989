#pragma once

// Checks of a back end's memory, for a stand-in driver whose device memory the host can read.

#include "backends/backend.hpp"
#include "support/throws.hpp"

#include <gtest/gtest.h>

#include <cstring>

namespace falx::backends {

using bytes = std::vector<std::byte>;

inline bytes noise(std::size_t size) {
  bytes values(size);
  std::byte* const data = values.data();
  for (std::size_t i = 0; i < size; ++i) data[i] = static_cast<std::byte>(i * 2654435761U >> 13);
  return values;
}

inline std::shared_ptr<std::byte[]> allocate(device& gpu, std::size_t size, memory_kind kind = memory_kind::device) {
  const auto release = [&gpu, kind, size](std::byte* memory) {
    // As the runtime's pool does, since the driver may have refused the context and not the memory.
    if (test::throws(sycl::errc::runtime, "cuCtx", [&] { gpu.release(kind, memory, size); }))
      gpu.release(kind, memory, size);
  };
  return {static_cast<std::byte*>(gpu.allocate(kind, size, 1)), release};
}

inline void check_allocations(device& gpu) {
  for (const memory_kind kind : {memory_kind::device, memory_kind::host, memory_kind::shared}) {
    void* memory = gpu.allocate(kind, 100, 1 << 16);
    EXPECT_TRUE(memory != nullptr && __builtin_is_aligned(memory, 1 << 16));
    gpu.release(kind, memory, 100);
    EXPECT_EQ(gpu.allocate(kind, std::size_t{1} << 60, 1), nullptr);
  }
}

inline void check_fills(device& gpu) {
  constexpr std::size_t room = 200'000;
  const auto memory = allocate(gpu, room);
  const auto stream = gpu.open_stream(0);
  for (const std::size_t size : {1, 2, 3, 4, 8, 16, 24})
    for (const std::size_t offset : {0, 1, 8})
      for (const std::size_t count : {std::size_t{5}, 150'008 / size}) {
        const bytes pattern = noise(size);
        bytes expected(room, std::byte{0xee});
        std::memcpy(memory.get(), expected.data(), room);
        for (std::size_t i = 0; i < count; ++i) std::memcpy(&expected[offset + i * size], pattern.data(), size);
        stream->fill(memory.get() + offset, pattern, count);
        EXPECT_EQ(std::memcmp(memory.get(), expected.data(), room), 0) << count << " of " << size << " at " << offset;
      }
}

inline void check_boxes(device& gpu) {
  const bytes source = noise(1000);
  using pitches = std::array<std::uint64_t, 2>;
  constexpr pitches choices[] = {{5, 15}, {5, 20}, {8, 24}, {8, 32}, {8, 29}};
  for (const pitches to : choices)
    for (const pitches from : choices) {
      bytes copied(source.size()), expected(source.size());
      for (std::size_t z = 0; z < 4; ++z)
        for (std::size_t y = 0; y < 3; ++y)
          std::memcpy(&expected[z * to[1] + y * to[0]], &source[z * from[1] + y * from[0]], 5);
      gpu.open_stream(0)->copy({copied.data(), source.data(), {5, 3, 4}, to, from});
      EXPECT_EQ(copied, expected);
    }
}

} // namespace falx::backends

#include "backends/common/native_launch.hpp"

#include "errors/fail.hpp"

#include <cstring>

namespace falx::backends {
namespace {

template <typename T> std::vector<std::byte> bytes_of(T value) {
  std::vector<std::byte> bytes(sizeof value);
  std::memcpy(bytes.data(), &value, sizeof value);
  return bytes;
}

std::vector<std::byte> parameter_for(const native_argument& argument) {
  using enum native_argument::kind;
  if (argument.is == local) return bytes_of(static_cast<std::uint32_t>(argument.offset));
  return argument.is == pointer || argument.is == buffer ? bytes_of(argument.address) : argument.value;
}

extents block_dividing(const extents& range, std::uint64_t most_threads) {
  constexpr extents longest{256, 256, 64};
  std::uint64_t room = std::min(most_threads, longest[0]);
  extents block{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    block[axis] = std::min(room, longest[axis]);
    while (range[axis] % block[axis] != 0) --block[axis];
    room /= block[axis];
  }
  return block;
}

} // namespace

native_parameters::native_parameters(const native_launch& launch, std::string_view api) {
  for (const native_argument& argument : launch.arguments) {
    if (values.emplace_back(parameter_for(argument)).empty())
      fail(sycl::errc::kernel_argument, "argument {} of the {} kernel was not set", values.size() - 1, api);
  }
  for (std::vector<std::byte>& value : values) addresses.push_back(value.data());
}

grid_plan plan_native(const native_launch& launch, std::size_t most_threads) {
  return plan_nd_range(launch.global_size,
                       launch.local_size ? *launch.local_size : block_dividing(launch.global_size, most_threads));
}

void expect_one_grid(const grid_plan& plan, const extents& max_grid, std::string_view api) {
  for (std::size_t axis = 0; axis < 3; ++axis)
    if (plan.size[axis] > max_grid[axis])
      fail(sycl::errc::nd_range, "a range of {} does not divide into few enough blocks for a {} kernel",
           plan.size[axis] * plan.block_size[axis], api);
}

} // namespace falx::backends

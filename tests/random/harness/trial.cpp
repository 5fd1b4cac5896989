#include "trial.hpp"

#include "host_loop.hpp"

#include <algorithm>
#include <sstream>

namespace falx::fuzz {
namespace {

struct launch {
  const shape* space;
  placement where;
  unsigned chain; ///< The number of launches in a row. Each reads what the one before it wrote.
};

/// OpenCL gets only one shape, because its drivers compile again for each size of group, which is slow.
std::vector<launch> launches_for(const subject& kernel, sycl::backend backend) {
  const std::size_t wanted = backend == sycl::backend::cuda ? kernel.shapes.size() : 3;
  std::vector<launch> launches;
  for (std::size_t index = 0; index < wanted; ++index)
    launches.push_back({&kernel.shapes[backend == sycl::backend::opencl ? 0 : index],
                        static_cast<placement>((kernel.seed + index) % 3), index == 1 ? 2U : 1U});
  // Add chains of more than eight launches, since eight is the most that the GPU's back end overlaps. The longer
  // one also fills a batch of each size.
  if (backend == sycl::backend::cuda) {
    launches.push_back({kernel.shapes.data(), placement::distinct, 10});
    launches.push_back({kernel.shapes.data(), placement::aliased, 38});
  }
  return launches;
}

std::string describe(const launch& one) {
  std::ostringstream text;
  const auto print = [&](const char* name, const std::size_t (&sizes)[3]) {
    text << name << ' ' << sizes[0] << 'x' << sizes[1] << 'x' << sizes[2] << ", ";
  };
  print("global", one.space->global);
  print("local", one.space->local);
  print("offset", one.space->offset);
  text << std::array{"distinct", "aliased", "offset"}[static_cast<int>(one.where)] << " pointers, chain of "
       << one.chain;
  return text.str();
}

} // namespace

std::string reason_to_skip(const subject& kernel, const sycl::device& device) {
  namespace info = sycl::info;
  const auto lacks = [](const auto& offered, auto wanted) { return std::ranges::count(offered, wanted) == 0; };
  if ((kernel.traits & uses_half) != 0 && !device.has(sycl::aspect::fp16)) return "the device lacks half";
  if (kernel.required_sub_group_size != 0 &&
      lacks(device.get_info<info::device::sub_group_sizes>(), kernel.required_sub_group_size))
    return "the device lacks the required sub-group size";
  if ((kernel.traits & fences) != 0 &&
      (lacks(device.get_info<info::device::atomic_memory_order_capabilities>(), seq_cst) ||
       lacks(device.get_info<info::device::atomic_memory_scope_capabilities>(), in_system)))
    return "the device lacks an order or scope of atomics";
  if ((kernel.traits & locks) != 0 && device.get_backend() == sycl::backend::hip)
    return "the lanes of a wavefront run in lockstep";
  if ((kernel.traits & parts_sub_groups) != 0 &&
      device.get_platform().get_info<info::platform::name>() == "Portable Computing Language")
    return "PoCL needs all sub-groups to reach the same operations";
  return {};
}

std::string try_kernel(const subject& kernel, sycl::queue& q, workspace& memory) {
  u64 contents = kernel.seed << 8;
  for (const launch& one : launches_for(kernel, q.get_backend())) {
    memory.fill(one.space->items(), one.where, ++contents);
    for (unsigned step = 0; step < one.chain; ++step)
      q.submit([&](sycl::handler& h) { kernel.submit(h, *one.space, memory.on_device(step)); });
    const std::size_t width = memory.fetch();
    if (width == 0 || (kernel.required_sub_group_size != 0 && (kernel.traits & sees_sub_groups) != 0 &&
                       width != kernel.required_sub_group_size))
      return "wrong result: sub-groups have " + std::to_string(width) + " work-items (" + describe(one) + ")";
    for (unsigned step = 0; step < one.chain; ++step)
      run_host_loop(kernel, *one.space, memory.for_reference(step), width);
    if (const std::string found = memory.difference(); !found.empty())
      return "wrong result: " + found + " (" + describe(one) + ")";
  }
  return {};
}

} // namespace falx::fuzz

// The program that `falx test` runs, on the device that FALX_DEVICE names. It is one source file, so that building it
// parses SYCL's headers once, and it uses nothing of Falx but the public headers, so that a user's falx++ can build it.
//
//   falx-checks      prints the name of each check, one to a line
//   falx-checks N    runs the checks from number N on, counting from 0, and prints a line for each: "pass", or "fail"
//                    or "skip" with a space and the details
//
// It ends after a failure, because the device may then be unusable. Whatever else is printed goes to standard error.

#undef NDEBUG

#include "arithmetic.hpp"
#include "atomics.hpp"
#include "groups.hpp"
#include "launches.hpp"
#include "memory.hpp"
#include "output.hpp"

#include <csignal>

namespace falx::checks {
namespace {

int verdicts = -1;

void send(std::string_view line) {
  if (write(verdicts, line.data(), line.size()) < 0) _exit(EXIT_FAILURE);
}

void send(const char* verdict, std::string details) {
  std::ranges::replace(details, '\n', ' ');
  send(verdict + (' ' + details) + '\n');
}

void pass_at_abort() {
  std::signal(SIGABRT, [](int) {
    send("pass\n");
    _exit(EXIT_SUCCESS);
  });
}

struct check {
  const char* name;
  void (*run)(sycl::queue&);
};

#define FALX_ATOMICS(kind)                                                                                             \
  {"atomics, " #kind " memory, sub-group scope", atomics<memory_scope::sub_group, memory_kind::kind>},                 \
      {"atomics, " #kind " memory, work-group scope", atomics<memory_scope::work_group, memory_kind::kind>},           \
      {"atomics, " #kind " memory, device scope", atomics<memory_scope::device, memory_kind::kind>}, {                 \
    "atomics, " #kind " memory, system scope", atomics<memory_scope::system, memory_kind::kind>                        \
  }

constexpr check all[] = {
    {"copies and fills", copies_and_fills},
    {"single task", single_task},
    {"range, 1 dimension", range_1d},
    {"range, 3 dimensions", range_3d},
    {"nd_range", nd_range_2d},
    {"hierarchical kernel", hierarchical_kernel},
    {"large captures", large_captures},
    {"private arrays and branches", private_arrays_and_branches},
    {"device_global", device_global},
    {"specialization constants", specialization_constants},
    {"device memory", device_memory},
    {"host memory", memory_in_common<memory_kind::host>},
    {"shared memory", memory_in_common<memory_kind::shared>},
    {"pointers in memory", pointers_in_memory},
    {"allocation over 4 GiB", large_allocation},
    {"buffers", buffers},
    {"in-order queue", in_order_queue},
    {"events between queues", events_between_queues},
    {"host tasks", host_tasks},
    {"profiling", profiling},
    {"graphs", graphs},
    {"peer copies", peer_copies},
    {"sub-devices", sub_devices},
    {"integers", integers},
    {"vectors", vectors},
    {"maths, float", float_maths},
    {"maths, double", double_maths},
    {"maths, half", half_maths},
    {"local memory and barriers", local_memory},
    {"large work-groups", large_work_groups},
    {"sub-groups, usual size", sub_groups<0>},
    {"sub-groups of 8", sub_groups<8>},
    {"sub-groups of 16", sub_groups<16>},
    {"sub-groups of 32", sub_groups<32>},
    {"sub-groups of 64", sub_groups<64>},
    {"non-uniform groups", non_uniform_groups},
    {"group algorithms", group_algorithms},
    {"reductions", reductions},
    {"algorithms, scan", scan},
    {"algorithms, radix sort", sort<std::less<>>},
    {"algorithms, merge sort", sort<by_low_half>},
    {"matrices", matrices},
    {"atomics, local memory", local_atomics},
    FALX_ATOMICS(device),
    FALX_ATOMICS(shared),
    FALX_ATOMICS(host),
    {"atomics, float", float_atomics},
    {"atomics, 64 bits", wide_atomics},
    {"atomics, acquire and release", acquire_and_release},
    {"printf", formatted_output},
    {"sycl::stream", stream_output},
    {"assert", [](sycl::queue& q) { assertions(q, pass_at_abort); }},
};

void rethrow_first(const sycl::exception_list& errors) {
  for (const std::exception_ptr& error : errors) std::rethrow_exception(error);
}

/// Returns false after a failure. The queues are never destroyed, since that could wait for a broken device.
bool run(const check& next) try {
  static const sycl::device device;
  static const auto& context = *new sycl::context(device.get_platform(), rethrow_first);
  static auto& q = *new sycl::queue(context, device, rethrow_first);
  next.run(q);
  send("pass\n");
  return true;
} catch (const skipped& reason) {
  send("skip", reason.what());
  return true;
} catch (const std::exception& error) {
  send("fail", error.what());
  return false;
}

} // namespace
} // namespace falx::checks

int main(int argc, char** argv) {
  using namespace falx::checks;
  if (argc < 2) {
    for (const check& each : all) std::puts(each.name);
    return EXIT_SUCCESS;
  }
  verdicts = dup(STDOUT_FILENO);
  dup2(STDERR_FILENO, STDOUT_FILENO);
  for (std::size_t i = std::stoul(argv[1]); i < std::size(all); ++i)
    if (!run(all[i])) _exit(EXIT_FAILURE);
  _exit(EXIT_SUCCESS);
}

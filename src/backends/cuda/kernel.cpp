#include "backends/cuda/kernel.hpp"

#include "backends/cuda/shared_slack.hpp"
#include "backends/cuda/stream.hpp"
#include "errors/fail.hpp"
#include "support/optimisations.hpp"

namespace falx::backends::cuda {

kernel::kernel(gpu& where, const kernel_source& source)
    : m_context(where.primary), m_device(where.description), m_kind(source.kernel.kind),
      m_argument_bytes(source.kernel.argument_bytes),
      m_supplied_bytes(m_argument_bytes + image::constant_layout(source.kernel).bytes),
      m_flags(image::ptx_flags::decode(source.code.flags)),
      m_code(where, source, source.module, source.code.patch_sites, source.code.machine_code) {
  max_group_size = m_device.limits.max_group_size;
  sub_group_size = source.code.sub_group_size;
  static_local_bytes = source.code.static_local_bytes;
  if (!enabled(support::optimisation::thread_coarsening)) m_flags.items_per_thread = 1;
  m_atomic_pointers = image::ptx_atomic_pointers::decode(source.code.flags);
  if (m_atomic_pointers.end * sizeof(void*) > m_argument_bytes)
    m_atomic_pointers = image::ptx_atomic_pointers::unknown();
  const image::ptx_input_record record = m_flags.input_record;
  if (record.bytes != 0 && (record.bytes > record.most_bytes || record.offset + sizeof(void*) > m_argument_bytes))
    fail(sycl::errc::build, "kernel '{}' has a damaged image table: its input record is out of range",
         source.kernel.name);
  if (enabled(support::optimisation::distinct_pointers))
    for (const image::alternative& each : source.code.alternatives) m_alternatives.emplace_back(where, source, each);
}

native_handle kernel::native() {
  const context_scope scope(m_context);
  return reinterpret_cast<native_handle>(m_code.general_function(1));
}

std::uint64_t kernel::query_private_bytes() {
  const context_scope scope(m_context);
  return attribute_of(m_code.general_function(1), CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES);
}

std::uint64_t kernel::resident_blocks(std::uint64_t threads, std::uint64_t local_bytes) {
  const auto blocks_of = [&](kernel_code& code) {
    // The program may rely on this figure, and a later specialisation could need more registers.
    code.stay_general();
    int blocks = 0;
    FALX_CUDA(cuOccupancyMaxActiveBlocksPerMultiprocessor, &blocks, code.general_function(threads),
              static_cast<int>(threads), dynamic_shared_bytes(local_bytes));
    return blocks;
  };
  int fewest = blocks_of(m_code);
  for (alternative& each : m_alternatives) fewest = std::min(fewest, blocks_of(each.code));
  return fewest;
}

grid_plan kernel::plan_for(const launch& command) const {
  if (m_kind == image::kernel_kind::nd_range) return plan_nd_range(command.global_size, command.local_size);
  const extents& global_size = m_kind == image::kernel_kind::single_task ? extents{1, 1, 1} : command.global_size;
  return plan_range(global_size, m_flags.items_per_thread, m_device.compute_units);
}

kernel_code& kernel::code_for(const launch& command) {
  for (alternative& each : m_alternatives)
    if (each.condition.holds(command.arguments)) return each.code;
  return m_code;
}

std::uint64_t kernel::shared_bytes_with_slack(const launch& command) const {
  if (command.local_bytes == 0) return dynamic_shared_bytes(0);
  const auto [x, y, z] = command.local_size;
  const shared_memory_use use{x * y * z, command.local_bytes, static_local_bytes};
  return dynamic_shared_bytes(command.local_bytes) +
         shared_slack(use, m_device.limits.local_memory_bytes, m_device.level);
}

void kernel::compile(const launch& command) {
  kernel_code& code = code_for(command);
  for_each_grid(plan_for(command), [&](const grid& each) { code.choose({command.arguments, each}, true); });
}

bool kernel::is_compiled(const launch& command) {
  kernel_code& code = code_for(command);
  bool compiled = true;
  for_each_grid(plan_for(command),
                [&](const grid& each) { compiled &= code.choose({command.arguments, each}, false).code != nullptr; });
  return compiled;
}

bool kernel::try_run(const launch& command, const void* arguments, launcher& stream, bool may_time) {
  const grid_plan plan = plan_for(command);
  kernel_code& code = code_for(command);
  bool compiled = fits_one_grid(plan) || is_compiled(command);
  bool started = false;
  for_each_grid(plan, [&](const grid& each) {
    // Another thread may change the choice of code at any time, so once a command has started, it compiles what it
    // lacks.
    const launch_inputs inputs{command.arguments, each};
    const kernel_code::choice chosen = compiled ? code.choose(inputs, started) : kernel_code::choice{};
    compiled = chosen.code != nullptr;
    if (!compiled) return;
    const std::uint64_t local_bytes =
        command.cooperative ? dynamic_shared_bytes(command.local_bytes) : shared_bytes_with_slack(command);
    const grid_launch request{.shape = each,
                              .local_bytes = static_cast<unsigned>(local_bytes),
                              .arguments = {static_cast<const std::byte*>(arguments), m_argument_bytes},
                              .is_cooperative = command.cooperative};
    code.run(chosen, inputs, request, stream, may_time);
    started = true;
  });
  return compiled;
}

} // namespace falx::backends::cuda

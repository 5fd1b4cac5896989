#include "launcher.hpp"

#include "backends/host/architecture.hpp"
#include "backends/host/maths.hpp"
#include "image/table.hpp"
#include "image/unit.hpp"
#include "support/check.hpp"

#include <cstdlib>

using namespace falx;

namespace {

std::vector<const image::unit*>& units() {
  static std::vector<const image::unit*> registered;
  return registered;
}

struct call {
  image::host_function function;
  const void* arguments;
  image::host_geometry geometry;
};

void run_groups(void* argument) {
  alignas(image::host_memory_alignment) static std::byte local_memory[1 << 16], item_memory[1 << 20];
  const call& made = *static_cast<const call*>(argument);
  made.function(made.arguments, &made.geometry, 0, made.geometry.group_count[0], local_memory, item_memory);
}

image::host_function function_for(const detail::kernel_slot& slot, std::string_view level) {
  for (const image::unit* unit : units())
    for (const image::table& table : image::decode({unit->table, unit->table_bytes}))
      for (const image::kernel& kernel : table.kernels)
        for (const image::code& code : kernel.codes)
          if (unit->addresses[kernel.slot] == &slot && code.target == image::target::host &&
              image::host_target.level_name(code.level) == level)
            return unit->functions[code.index];
  FALX_UNREACHABLE();
}

} // namespace

void __falx_register_unit(image::unit* unit) noexcept { units().push_back(unit); }
void __falx_unregister_unit(image::unit* /*unit*/) noexcept {}

void launch(const detail::kernel_slot& kernel, const void* arguments, std::size_t items, std::size_t group_size) {
  namespace host = backends::host;
  alignas(16) static std::byte stack[1 << 20];
  host::load_maths();
  call made{function_for(kernel, std::getenv("FALX_HOST_LEVEL")),
            arguments,
            {{items, 1, 1}, {group_size, 1, 1}, {items / group_size, 1, 1}, 0}};
  const host::float_mode before = host::exchange_float_mode(host::kernel_float_mode());
  host::call_on_stack(&made, run_groups, std::end(stack));
  host::exchange_float_mode(before);
}

// What happens to a unit's kernels when its library is closed, or the program exits.

#include "runtime/common/exit_flag.hpp"
#include "runtime/kernels/globals.hpp"
#include "runtime/registry/registry.hpp"
#include "runtime/scheduler/process.hpp"

#include <algorithm>

void __falx_unregister_unit(falx::image::unit* unit) noexcept {
  using namespace falx::detail;
  // A host task may yet submit these kernels.
  if (exiting()) settle([] { return true; });
  const auto records = remove_unit(*unit);
  if (!records) return;
  if (exiting()) {
    // The drivers may have shut down, so what they loaded is left until the process ends.
    [[clang::no_destroy]] static falx::growing_list<record_list> left;
    left.emplace(std::move(*records));
    return;
  }
  if (std::ranges::any_of(*records, &kernel_record::was_loaded))
    settle([&] { return std::ranges::any_of(*records, &kernel_record::is_held); });
  for (const record_ptr& record : *records) record->unload();
  forget_globals_of(unit);
}

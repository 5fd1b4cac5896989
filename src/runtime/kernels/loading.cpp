#include "runtime/kernels/loading.hpp"

#include "errors/fail.hpp"
#include "runtime/kernels/launch_checks.hpp"
#include "selection/code_choice.hpp"

namespace falx::detail {

std::string obstacle(const kernel_record& kernel, const device_impl& device) {
  const image::kernel& description = kernel.description;
  if (kernel.native)
    return std::ranges::count(kernel.native->devices, &device.backend) != 0 ? "" : "was not built for the device";
  if (kernel.is_unloaded()) return "was in a library that has been closed";
  const image::code* code = selection::best_code(description, device.description);
  if (std::string unmet = unmet_requirement(image::requirements_of(description, code), description.dimensions,
                                            device.aspects, device.description.limits);
      !unmet.empty())
    return unmet;
  if (code == nullptr) return selection::why_no_code(description, device.description);
  return {};
}

const prepared_kernel& load_kernel(kernel_record& kernel, device_impl& device) {
  // The loop repeats only if the kernel's library is closed meanwhile, which is then the obstacle.
  for (;;) {
    if (const std::string reason = obstacle(kernel, device); !reason.empty())
      fail(sycl::errc::kernel_not_supported, "kernel {} cannot run on {} ({}): it {}", kernel.description.name,
           device.id, device.description.name, reason);
    if (kernel.native) return kernel.load_native(device.backend);
    const image::code& code = *selection::best_code(kernel.description, device.description);
    if (const prepared_kernel* loaded = kernel.load(device.backend, code)) return *loaded;
  }
}

} // namespace falx::detail

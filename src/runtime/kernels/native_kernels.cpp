// Kernels and kernel bundles, from and to native objects.

#include "backends/native_objects.hpp"
#include "errors/fail.hpp"
#include "runtime/kernels/bundle_impl.hpp"
#include "runtime/kernels/loading.hpp"
#include "runtime/scheduler/device_state.hpp"

#include <sycl/interop.hpp>

namespace falx::detail {
namespace {

using backends::handle_of;
using backends::held_native;
using backends::native_kind;
using sycl::bundle_state;
using sycl::errc;

backends::native_objects& objects_of(device_impl& device) { return *device.backend.interop().objects(); }

/// Returns the device that answers for the bundle. It prefers one whose driver has a context open already.
device_impl& device_for(const bundle_impl& bundle) {
  for (const sycl::device& each : bundle.devices)
    if (state_of(impl_of(each)).is_open()) return impl_of(each);
  return impl_of(bundle.devices.front());
}

/// Returns a bundle of the programs, for the devices given or else for all that can use them.
std::shared_ptr<bundle_impl> bundle_of(const native_handles& programs, const sycl::context& owner,
                                       const device_list* devices) {
  auto bundle = std::make_shared<bundle_impl>(owner, devices != nullptr ? *devices : owner.get_devices());
  check_bundle_devices(owner, bundle->devices);
  const native_handle context = native_context_of(impl_of(owner), main_device(impl_of(owner)));
  const std::size_t unfit = std::erase_if(bundle->devices, [&](const sycl::device& device) {
    return !std::ranges::all_of(programs,
                                [&](native_handle each) { return objects_of(impl_of(device)).accepts(each, context); });
  });
  if (bundle->devices.empty() || (devices != nullptr && unfit != 0))
    fail(errc::invalid, "the native program is not for these devices, or not of the sycl::context's native context");
  for (const native_handle each : programs)
    if (std::ranges::count(bundle->programs, each, handle_of) == 0)
      bundle->programs.push_back(objects_of(device_for(*bundle)).hold(native_kind::program, each));
  return bundle;
}

void add_kernel(bundle_impl& bundle, held_native kernel) {
  backends::native_kernel_facts facts = objects_of(device_for(bundle)).describe(handle_of(kernel));
  void* const no_address = nullptr;
  auto record = std::make_shared<kernel_record>(
      image::kernel{.name = std::move(facts.name), .required_group_size = facts.required_group_size}, nullptr,
      &no_address, nullptr);
  std::vector<const backends::device*> devices;
  for (const sycl::device& each : bundle.devices) devices.push_back(&impl_of(each).backend);
  record->native = std::make_unique<native_code>(std::move(kernel), std::move(devices), facts.argument_count,
                                                 std::move(facts.attributes));
  bundle.kernels.emplace_back(std::move(record));
}

std::shared_ptr<bundle_impl> bundle_of_kernels(const native_handles& kernels, const sycl::context& owner,
                                               const device_list* devices) {
  backends::native_objects& objects = objects_of(main_device(impl_of(owner)));
  native_handles programs;
  for (const native_handle each : kernels) programs.push_back(objects.program_of(each));
  auto bundle = bundle_of(programs, owner, devices);
  // The user may have built a program for only some of its devices.
  std::erase_if(bundle->devices, [&](const sycl::device& device) {
    return std::ranges::any_of(programs, [&](native_handle each) {
      return objects_of(impl_of(device)).state_of(each) != backends::program_state::executable;
    });
  });
  if (bundle->devices.empty()) fail(errc::invalid, "the native kernel was built for none of these devices");
  for (const native_handle each : kernels) add_kernel(*bundle, objects.hold(native_kind::kernel, each));
  return bundle;
}

/// Gives every failure of `action` the one code that the specification names.
auto failing_as(errc code, const auto& action) {
  try {
    return action();
  } catch (const sycl::exception& error) {
    raise(code, error.what());
  }
}

/// Returns the driver's handle for the kernel on one of the bundle's devices, which it also returns.
std::pair<device_impl*, native_handle> native_kernel_in(const bundle_impl& bundle, kernel_record& kernel) {
  device_impl* device = &device_for(bundle);
  if (kernel.native) return {device, handle_of(kernel.native->kernel)};
  for (const sycl::device& each : bundle.devices)
    if (!obstacle(kernel, *device).empty()) device = &impl_of(each);
  return {device, prepare(kernel, *device).loaded->native()};
}

} // namespace

void advance_programs(bundle_impl& bundle, bundle_state state) {
  if (bundle.programs.empty()) return;
  native_handles devices;
  for (const sycl::device& each : bundle.devices) devices.push_back(impl_of(each).backend.interop().native_device());
  backends::native_objects& objects = objects_of(device_for(bundle));
  bundle.programs = objects.advance(bundle.programs, static_cast<backends::program_state>(state), devices);
  if (state != bundle_state::executable) return;
  for (const held_native& program : bundle.programs)
    for (held_native& kernel : objects.kernels_of(handle_of(program))) add_kernel(bundle, std::move(kernel));
}

bundle_handle adopt_programs(const native_handles& programs, bundle_state state, const sycl::context& owner,
                             const device_list* devices) {
  const auto bundle = failing_as(errc::invalid, [&] { return bundle_of(programs, owner, devices); });
  for (const native_handle each : programs)
    if (objects_of(device_for(*bundle)).state_of(each) > static_cast<backends::program_state>(state))
      fail(errc::invalid, "the native program has been compiled or linked already, so its bundle needs a later state");
  failing_as(devices != nullptr ? errc::build : errc::invalid, [&] { advance_programs(*bundle, state); });
  return bundle_handle(bundle);
}

sycl::kernel adopt_kernel(native_handle kernel, const sycl::context& owner) {
  const auto bundle = bundle_of_kernels({kernel}, owner, nullptr);
  return {bundle, bundle->kernels.front()};
}

native_handle native_of(const sycl::kernel& kernel) {
  const auto bundle = kernel.get_kernel_bundle();
  const auto [device, handle] = native_kernel_in(*impl_of(bundle), record_of(kernel));
  device->backend.interop().retain(native_kind::kernel, handle);
  return handle;
}

native_handles natives_of(const bundle_handle& bundle) {
  const bundle_impl& own = *impl_of(bundle);
  native_handles programs;
  for (const held_native& each : own.programs) programs.push_back(handle_of(each));
  for (const sycl::kernel_id& id : own.kernels) {
    if (record_of(id).native) continue;
    const auto [device, kernel] = native_kernel_in(own, record_of(id));
    programs.push_back(objects_of(*device).program_of(kernel));
  }
  for (const native_handle each : programs) device_for(own).backend.interop().retain(native_kind::program, each);
  return programs;
}

} // namespace falx::detail

sycl::kernel_bundle<sycl::bundle_state::executable>
sycl::opencl::create_bundle(const context& owner, const std::vector<device>& devices,
                            const std::vector<_cl_kernel*>& kernels) {
  using namespace falx::detail;
  expect_backend(backend::opencl, owner.get_backend());
  return kernel_bundle<bundle_state::executable>(bundle_handle(
      failing_as(errc::build, [&] { return bundle_of_kernels(from_natives(kernels), owner, &devices); })));
}

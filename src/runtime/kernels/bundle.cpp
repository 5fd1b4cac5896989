#include "errors/fail.hpp"
#include "runtime/devices/context_impl.hpp"
#include "runtime/kernels/bundle_impl.hpp"
#include "runtime/kernels/loading.hpp"
#include "runtime/registry/registry.hpp"

#include <unordered_set>

namespace falx::detail {
namespace {

using sycl::bundle_state;
using sycl::errc;

template <typename T> std::vector<T> without_repeats(std::vector<T> values) {
  std::unordered_set<T> seen;
  std::erase_if(values, [&](const T& value) { return !seen.insert(value).second; });
  return values;
}

bool contains(const device_list& devices, const sycl::device& device) {
  return std::ranges::find(devices, device) != devices.end();
}

bool runs_on_any(const sycl::kernel_id& id, const device_list& devices) {
  return std::ranges::any_of(devices, [&](const sycl::device& device) { return sycl::is_compatible({id}, device); });
}

/// Returns a device that cannot have bundles in this state, or null if all can.
const sycl::device* lacking_state(bundle_state state, const device_list& devices) {
  if (state == bundle_state::executable) return nullptr;
  const auto needed = state == bundle_state::input ? sycl::aspect::online_compiler : sycl::aspect::online_linker;
  const auto found = std::ranges::find_if(devices, [&](const sycl::device& device) { return !device.has(needed); });
  return found != devices.end() ? &*found : nullptr;
}

void check_request(bundle_state state, const sycl::context& owner, const device_list& devices) {
  check_bundle_devices(owner, devices);
  if (const sycl::device* device = lacking_state(state, devices))
    fail(errc::invalid, "device {} has no aspect::{}, so its kernel bundles can only be executable",
         impl_of(*device).id, state == bundle_state::input ? "online_compiler" : "online_linker");
}

/// Returns a bundle of the kernels and constants of all the parts, with the devices of the first.
std::shared_ptr<bundle_impl> merge(const std::vector<bundle_handle>& parts) {
  if (parts.empty()) fail(errc::invalid, "there are no kernel bundles to combine");
  auto merged = std::make_shared<bundle_impl>(*impl_of(parts.front()));
  for (const bundle_handle& part : std::span(parts).subspan(1)) {
    const bundle_impl& added = *impl_of(part);
    if (added.context != merged->context) fail(errc::invalid, "the kernel bundles belong to different contexts");
    merged->kernels.insert(merged->kernels.end(), added.kernels.begin(), added.kernels.end());
    merged->constants.add_missing(added.constants);
    merged->programs.insert(merged->programs.end(), added.programs.begin(), added.programs.end());
  }
  merged->kernels = without_repeats(std::move(merged->kernels));
  merged->programs = without_repeats(std::move(merged->programs));
  return merged;
}

} // namespace

void check_bundle_devices(const sycl::context& owner, const device_list& devices) {
  if (devices.empty()) fail(errc::invalid, "a kernel bundle needs at least one device");
  for (const sycl::device& device : devices)
    if (!impl_of(owner).contains(impl_of(device)))
      fail(errc::invalid, "device {} is not in the kernel bundle's context", impl_of(device).id);
}

kernel_list bundle_handle::compatible_kernels(bundle_state state, const sycl::context& owner,
                                              const device_list& devices) {
  check_request(state, owner, devices);
  kernel_list kernels = sycl::get_kernel_ids();
  std::erase_if(kernels, [&](const sycl::kernel_id& id) { return !runs_on_any(id, devices); });
  return kernels;
}

bundle_handle bundle_handle::make(bundle_state state, const sycl::context& owner, const device_list& devices,
                                  const kernel_list& kernels) {
  check_request(state, owner, devices);
  for (const sycl::kernel_id& id : kernels)
    if (!runs_on_any(id, devices))
      fail(errc::invalid, "kernel {} can run on none of the bundle's devices: on {} it {}", id.get_name(),
           impl_of(devices.front()).id, obstacle(record_of(id), impl_of(devices.front())));
  return bundle_handle(std::make_shared<bundle_impl>(owner, without_repeats(devices), without_repeats(kernels)));
}

bool bundle_handle::exists(bundle_state state, const sycl::context& owner, const device_list& devices,
                           const kernel_list* kernels) {
  check_bundle_devices(owner, devices);
  if (lacking_state(state, devices) != nullptr) return false;
  const auto runs = [&](const sycl::kernel_id& id) { return runs_on_any(id, devices); };
  return kernels != nullptr ? std::ranges::all_of(*kernels, runs) : std::ranges::any_of(sycl::get_kernel_ids(), runs);
}

bundle_handle bundle_handle::join(const std::vector<bundle_handle>& parts) {
  if (parts.empty()) {
    const sycl::device chosen;
    return make(bundle_state::executable, chosen.get_platform().khr_get_default_context(), {chosen}, {});
  }
  auto joined = merge(parts);
  for (const bundle_handle& part : parts)
    if (!std::ranges::is_permutation(impl_of(part)->devices, joined->devices))
      fail(errc::invalid, "kernel bundles can be joined only if they have the same devices");
  const auto is_whole = [&](const bundle_handle& part) { return impl_of(part) == impl_of(parts.front()); };
  return std::ranges::all_of(parts, is_whole) ? parts.front() : bundle_handle(std::move(joined));
}

bundle_handle bundle_handle::advance(const std::vector<bundle_handle>& parts, const device_list* devices) {
  auto result = merge(parts);
  const auto lacked_by_a_part = [&](const sycl::device& device) {
    return std::ranges::any_of(parts,
                               [&](const bundle_handle& part) { return !contains(impl_of(part)->devices, device); });
  };
  if (devices == nullptr)
    std::erase_if(result->devices, lacked_by_a_part);
  else if (std::ranges::any_of(*devices, lacked_by_a_part))
    fail(errc::invalid, "a kernel bundle can be compiled or linked only for its own devices");
  else
    result->devices = without_repeats(*devices);
  check_bundle_devices(result->context, result->devices);
  std::erase_if(result->kernels, [&](const sycl::kernel_id& id) { return !runs_on_any(id, result->devices); });
  return bundle_handle(std::move(result));
}

bool bundle_handle::empty() const noexcept { return m_impl->kernels.empty() && m_impl->programs.empty(); }
sycl::backend bundle_handle::get_backend() const noexcept { return m_impl->context.get_backend(); }
sycl::context bundle_handle::get_context() const noexcept { return m_impl->context; }
device_list bundle_handle::get_devices() const noexcept { return m_impl->devices; }
kernel_list bundle_handle::get_kernel_ids() const { return m_impl->kernels; }
bool bundle_handle::has_kernel(const sycl::kernel_id& id) const noexcept { return m_impl->has(record_of(id)); }

bool bundle_handle::has_kernel(const sycl::kernel_id& id, const sycl::device& where) const noexcept {
  return has_kernel(id) && sycl::is_compatible({id}, where);
}

bool bundle_handle::has_named_kernel(const void* name_key, const sycl::device* where) const noexcept {
  return std::ranges::any_of(m_impl->kernels, [&](const sycl::kernel_id& id) {
    return record_of(id).name_key == name_key && (where == nullptr || sycl::is_compatible({id}, *where));
  });
}

sycl::kernel bundle_handle::kernel_object(const sycl::kernel_id& id) const {
  if (!has_kernel(id)) fail(errc::invalid, "kernel {} is not in the kernel bundle", id.get_name());
  return {m_impl, id};
}

bool bundle_handle::contains_specialization_constants() const noexcept {
  return std::ranges::any_of(m_impl->kernels,
                             [](const sycl::kernel_id& id) { return !record_of(id).constants.empty(); });
}

bool bundle_handle::uses_constant(const void* id) const noexcept {
  return std::ranges::any_of(m_impl->kernels, [&](const sycl::kernel_id& kernel) {
    return std::ranges::count(record_of(kernel).constants, id, &bound_variable::variable) != 0;
  });
}

void bundle_handle::set_constant(const void* id, const void* value, std::size_t bytes) {
  m_impl->constants.set(id, value, bytes);
}

const void* bundle_handle::constant(const void* id) const { return m_impl->constants.get(id); }

} // namespace falx::detail

namespace sycl {

using falx::detail::bundle_handle;
using input_bundle = kernel_bundle<bundle_state::input>;
using object_bundle = kernel_bundle<bundle_state::object>;
using executable_bundle = kernel_bundle<bundle_state::executable>;

namespace {

template <bundle_state State>
kernel_bundle<State> advanced(const std::vector<bundle_handle>& parts, const std::vector<device>* devices) {
  const bundle_handle result = bundle_handle::advance(parts, devices);
  advance_programs(*impl_of(result), State);
  return kernel_bundle<State>(result);
}

} // namespace

object_bundle compile(const input_bundle& bundle, const property_list& /*props*/) {
  return advanced<bundle_state::object>({bundle}, nullptr);
}
object_bundle compile(const input_bundle& bundle, const std::vector<device>& devices, const property_list& /*props*/) {
  return advanced<bundle_state::object>({bundle}, &devices);
}

executable_bundle link(const object_bundle& bundle, const property_list& props) {
  return link(std::vector<object_bundle>(1, bundle), props);
}
executable_bundle link(const object_bundle& bundle, const std::vector<device>& devices, const property_list& props) {
  return link(std::vector<object_bundle>(1, bundle), devices, props);
}
executable_bundle link(const std::vector<object_bundle>& bundles, const property_list& /*props*/) {
  return advanced<bundle_state::executable>({bundles.begin(), bundles.end()}, nullptr);
}
executable_bundle link(const std::vector<object_bundle>& bundles, const std::vector<device>& devices,
                       const property_list& /*props*/) {
  return advanced<bundle_state::executable>({bundles.begin(), bundles.end()}, &devices);
}

executable_bundle build(const input_bundle& bundle, const property_list& /*props*/) {
  return advanced<bundle_state::executable>({bundle}, nullptr);
}
executable_bundle build(const input_bundle& bundle, const std::vector<device>& devices,
                        const property_list& /*props*/) {
  return advanced<bundle_state::executable>({bundle}, &devices);
}

} // namespace sycl

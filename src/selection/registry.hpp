#pragma once

// What selection knows about each back end without loading its driver. Selection names no back end itself: it is given
// a registry. Falx's own is `backends::registry()`.

#include "selection/device_description.hpp"

#include <sycl/backend.hpp>

#include <initializer_list>
#include <span>
#include <string_view>

namespace falx::selection {

/// How a vendor's driver is told to show only some devices. `falx run` uses it to hand devices to a command.
struct vendor_mask_support {
  /// A comma-separated list, such as CUDA_VISIBLE_DEVICES. The driver numbers the devices from 0 in its order.
  std::string_view variable;
  /// Names a device in that list. The device has a UUID or a `mask_entry`.
  std::string (*entry_for)(const device_description& device);
  /// A second list, if there is one, which the driver applies to the devices that the first leaves, by their numbers.
  std::string_view inner_variable;
  /// Whether to leave the variables alone on a machine without such devices, because some programs refuse them.
  bool only_where_present = false;
};

/// Each is a constant, so its address identifies the back end. Its functions are pure.
struct backend_descriptor {
  /// The name in device ids and listings.
  std::string_view name;
  /// Other names that settings accept. Messages offer the first kind as choices, and not the second.
  std::initializer_list<std::string_view> aliases;
  std::initializer_list<std::string_view> unlisted_aliases;
  /// Its value in SYCL_BE, such as "PI_CUDA". Empty where DPC++ had none.
  std::string_view plugin_name;
  sycl::backend sycl_backend;
  /// Back ends are listed in ascending order of this, and the earlier one wins a tie between devices.
  unsigned listing_order = 0;

  /// The types that its devices can have. With none, it is only a known name, and has nothing to load.
  std::initializer_list<device_type> types;
  /// The target whose code its devices run.
  const image::target_descriptor* target = nullptr;
  /// True for the one back end whose kernels run in this process on ordinary memory. It needs no driver, its device
  /// ranks above other CPUs, and some masks never hide it.
  bool is_host = false;
  /// What explanations call one of its CPUs, with the article.
  std::string_view cpu_phrase;
  /// Returns the number of floats that one compute unit of one of its GPUs works on at once.
  std::uint32_t (*gpu_lanes_per_unit)(const device_description& gpu) = nullptr;

  /// The PCI vendor for whose cards this is the native route, if any.
  std::optional<std::uint32_t> native_vendor_id;
  /// Whether its route to a card is dropped where a native back end, or an earlier platform of its own, lists that
  /// card.
  bool yields_to_native = false;

  /// The variables that its driver reads, and that sycl.conf may therefore set.
  std::initializer_list<std::string_view> vendor_variables;
  std::optional<vendor_mask_support> vendor_mask;

  bool has_type(device_type type) const;
  bool has_devices() const { return types.size() != 0; }
};

/// A set of back ends and targets. The descriptors must outlive it.
class registry {
public:
  /// Exactly one of the back ends must be the host's.
  registry(std::vector<const backend_descriptor*> backends, std::span<const image::target_descriptor* const> targets);

  /// The back ends that can have devices, in listing order.
  const std::vector<const backend_descriptor*>& backends() const { return m_with_devices; }
  /// Those and the ones that are only known names, in listing order.
  const std::vector<const backend_descriptor*>& all() const { return m_all; }
  /// The names of `backends()`.
  std::vector<std::string_view> names() const;
  const backend_descriptor& host() const { return *m_host; }
  /// Accepts every spelling, in any letter case. Returns null for an unknown name.
  const backend_descriptor* named(std::string_view word) const;
  /// The target must be one of the registry's.
  const image::target_descriptor& target(image::target id) const;

private:
  std::vector<const backend_descriptor*> m_all;
  std::vector<const backend_descriptor*> m_with_devices;
  const backend_descriptor* m_host = nullptr;
  std::vector<const image::target_descriptor*> m_targets;
};

} // namespace falx::selection

#pragma once

#include "backends/backend.hpp"
#include "image/item_threads.hpp"
#include "image/runtime_values.hpp"
#include "support/growing_list.hpp"

#include <atomic>
#include <memory>
#include <mutex>

namespace falx::detail {

class kernel_record;

using source_visitor = std::function<bool(const backends::kernel_source&)>;

/// A specialization constant or a `device_global` that a kernel uses.
struct bound_variable {
  /// The host's copy, which identifies the variable and holds its default or initial value.
  const void* variable;
  std::size_t bytes;
  /// Where in the kernel's arguments its address on the device goes.
  std::size_t pointer_offset;
  /// For a constant, where its value lies among the values of the kernel's constants.
  std::size_t value_offset;
};

/// A kernel, ready to launch on one device.
struct prepared_kernel {
  kernel_record& record;
  const backends::device& device;
  /// Null once its unit has been unloaded.
  std::unique_ptr<backends::loaded_kernel> loaded;
  image::requirements needed;
  image::item_threads threads = image::item_threads::none;
};

/// A kernel that the user made with a driver's own API.
struct native_code {
  backends::held_native kernel;
  std::vector<const backends::device*> devices;
  std::optional<std::uint32_t> argument_count;
  std::string attributes;
};

/// One kernel of one unit. Ids and commands may keep it after its library is closed, but it can no longer run.
class kernel_record : public std::enable_shared_from_this<kernel_record> {
public:
  /// The three arrays belong to the unit.
  kernel_record(image::kernel described, std::shared_ptr<const std::vector<std::string_view>> modules,
                void* const* addresses, const image::host_function* functions);

  /// Returns the kernel as loaded on that device, or null. It takes no lock.
  const prepared_kernel* find(const backends::device& device) const {
    for (const device_entry& each : m_devices)
      if (&each.kernel.device == &device && each.is_loaded.load(std::memory_order_acquire)) return &each.kernel;
    return nullptr;
  }
  /// Loads that code, unless another thread has done so. Returns null if the kernel's library has been closed.
  const prepared_kernel* load(backends::device& device, const image::code& code);
  const prepared_kernel& load_native(backends::device& device);
  /// Returns what `visit` does for that code, which stays mapped meanwhile. Returns true if its library has been
  /// closed.
  bool show_source(const image::code& code, const source_visitor& visit);

  /// Where that value goes among the arguments, if the kernel asks for it.
  std::optional<std::size_t> offset_of(image::runtime_value wanted) const;

  /// Whether any device has been asked to load it.
  bool was_loaded() const { return m_devices.begin() != m_devices.end(); }
  bool is_held() const { return m_holds != 0; }
  bool is_unloaded() const { return m_unloaded; }
  /// Frees what the drivers have loaded, before the library is unmapped. No device may be running the kernel.
  void unload();

  const image::kernel description;
  kernel_slot* const slot;
  const void* const name_key;
  std::vector<bound_variable> constants;
  std::vector<bound_variable> globals;
  std::size_t constant_bytes = 0;
  /// Set only for a native kernel, which belongs to no unit and has no code in `description`.
  std::unique_ptr<const native_code> native;
  /// The bindings of the runtime values that the kernel asks for.
  std::vector<image::binding> runtime_values;

private:
  friend class kernel_hold;

  struct device_entry {
    device_entry(kernel_record& record, const backends::device& device) : kernel{record, device} {}

    prepared_kernel kernel;
    std::atomic<bool> is_loaded = false;
    /// Held while the driver builds the kernel, so only those who need this very build wait for it.
    std::mutex loading;
  };

  device_entry& entry_for(const backends::device& device);
  backends::kernel_source source_of(const image::code& code) const;

  const std::shared_ptr<const std::vector<std::string_view>> m_modules;
  const image::host_function* const m_functions;
  std::mutex m_adding;
  growing_list<device_entry> m_devices;
  std::atomic<bool> m_unloaded = false;
  std::atomic<std::size_t> m_holds = 0;
};

/// Keeps a kernel's record alive, and makes `dlclose` wait while host threads may yet launch the kernel.
class kernel_hold {
public:
  explicit kernel_hold(kernel_record& record) : m_record(record.shared_from_this()) { ++m_record->m_holds; }
  kernel_hold(const kernel_hold& other) : kernel_hold(*other.m_record) {}
  kernel_hold(kernel_hold&&) noexcept = default;
  kernel_hold& operator=(kernel_hold other) noexcept {
    m_record.swap(other.m_record);
    return *this;
  }
  ~kernel_hold() {
    if (m_record) --m_record->m_holds;
  }

private:
  std::shared_ptr<kernel_record> m_record;
};

} // namespace falx::detail

#pragma once

#include "runtime/devices/device_impl.hpp"
#include "support/growing_list.hpp"

#include <memory>
#include <mutex>

namespace falx::detail {

class kernel_record;

/// A specialization constant or a `device_global` that a kernel uses.
struct bound_variable {
  /// The host's copy: its identity, and its default or initial value.
  const void* variable;
  std::size_t bytes;
  std::size_t pointer_offset;
  /// For a constant, its place among the kernel's constants.
  std::size_t value_offset;
};

/// A kernel, ready to launch on one device.
struct prepared_kernel {
  kernel_record& record;
  const device_impl& device;
  /// Null once its unit has gone.
  std::unique_ptr<backends::loaded_kernel> loaded;
};

/// One kernel of one unit. Ids and held commands may keep it after the unit has gone, and it then runs nowhere.
class kernel_record : public std::enable_shared_from_this<kernel_record> {
public:
  /// The three arrays are the unit's.
  kernel_record(image::kernel described, std::shared_ptr<const std::vector<std::string_view>> modules,
                void* const* addresses, const image::host_function* functions);

  /// Why the device cannot run it, as a clause that follows its name; empty if it can.
  std::string obstacle(const device_impl& device) const;
  /// Loads it on first use. Throws `errc::kernel_not_supported` where there is an obstacle.
  const prepared_kernel& prepare(device_impl& device);

  /// Whether any device has loaded it.
  bool was_prepared() const { return m_prepared.begin() != m_prepared.end(); }
  bool is_held() const { return m_holds != 0; }
  /// Its unit is about to be unmapped, and no device is running it.
  void unload();

  const image::kernel description;
  kernel_slot* const slot;
  const void* const name_key;
  std::vector<bound_variable> constants;
  std::vector<bound_variable> globals;
  std::size_t constant_bytes = 0;

private:
  friend class kernel_hold;

  const prepared_kernel* find(const device_impl& device) const;

  const std::shared_ptr<const std::vector<std::string_view>> m_modules;
  const image::host_function* const m_functions;
  std::mutex m_loading;
  growing_list<prepared_kernel> m_prepared;
  std::atomic<bool> m_unloaded = false;
  std::atomic<std::size_t> m_holds = 0;
};

/// Kept by a command that has yet to launch the kernel.
class kernel_hold {
public:
  explicit kernel_hold(kernel_record& record) : m_record(record.shared_from_this()) { ++m_record->m_holds; }
  kernel_hold(const kernel_hold&) = delete;
  ~kernel_hold() { --m_record->m_holds; }

private:
  std::shared_ptr<kernel_record> m_record;
};

} // namespace falx::detail

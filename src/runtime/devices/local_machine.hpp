#pragma once

#include "backends/backend.hpp"
#include "selection/settings.hpp"

namespace falx::detail {

/// The machine that this process runs on. Make only one, and never destroy it: drivers cannot be unloaded safely.
/// One thread at a time may use it.
class local_machine final : public selection::machine {
public:
  /// Puts the vendors' masks that only sycl.conf sets into the environment, where the drivers look for them.
  explicit local_machine(const selection::settings& given);

  const selection::backend_description& backend(const selection::backend_descriptor& which) override;
  std::vector<const selection::device_description*> parts(const selection::device_description& whole) override;

  /// Returns the back end's device for a description that this machine gave out.
  backends::device& driver_of(const selection::device_description& described) const;

private:
  struct known_device {
    const selection::device_description* description;
    std::unique_ptr<backends::device> driver;
    std::optional<std::vector<const selection::device_description*>> parts;
  };

  std::size_t index_of(const selection::device_description& described) const;

  std::map<const selection::backend_descriptor*, selection::backend_description> m_backends;
  std::vector<known_device> m_devices;
};

} // namespace falx::detail

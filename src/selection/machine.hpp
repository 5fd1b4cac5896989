#pragma once

// A machine as plain data: the platforms and devices that each back end discovers.

#include "selection/registry.hpp"

#include <map>

namespace falx::selection {

struct platform_description {
  std::string name;
  std::string vendor;
  std::string version;
  std::vector<std::string> extensions;
  std::vector<device_description> devices;
};

/// A driver that is missing or broken.
struct driver_problem {
  std::string what;
  std::string remedy;
  bool hardware_present = false; ///< The machine has a GPU that this problem makes unusable.
};

struct backend_description {
  std::vector<platform_description> platforms;
  std::vector<driver_problem> problems;
  /// The vendor's masks in force, which the driver has applied: "CUDA_VISIBLE_DEVICES=1,2".
  std::vector<std::string> vendor_masks;
};

/// Describes a back end only when asked, because loading a driver is slow. The same question always gets the same
/// answer, which lives as long as the machine.
class machine {
public:
  virtual ~machine() = default;
  virtual const backend_description& backend(const backend_descriptor& which) = 0;
  /// The sub-devices of one of its devices, by the next affinity domain; none where it does not split.
  virtual std::vector<const device_description*> parts(const device_description& whole) = 0;
};

/// A machine that needs no drivers, because a file or a test describes it.
class described_machine final : public machine {
public:
  const backend_description& backend(const backend_descriptor& which) override { return backends[which.name]; }
  std::vector<const device_description*> parts(const device_description& whole) override {
    std::vector<const device_description*> found;
    for (const device_description& part : whole.parts) found.push_back(&part);
    return found;
  }

  /// By the back end's name. One that is absent has no devices.
  std::map<std::string_view, backend_description> backends;
};

} // namespace falx::selection

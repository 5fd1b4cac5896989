#pragma once

#include "backends/backend.hpp"
#include "backends/opencl/context.hpp"
#include "backends/opencl/grid.hpp"
#include "backends/opencl/module.hpp"

#include <deque>
#include <mutex>

namespace falx::backends::opencl {

class device;

/// Where a launch goes.
struct launch_site {
  cl_context context;
  cl_command_queue queue;
  cl_event* event = nullptr;        ///< Where not null, gets the launch's event.
  std::uint64_t printf_address = 0; ///< These two are only for a kernel that `uses_printf_buffer`.
  std::uint32_t printf_limit = 0;
};

class kernel final : public loaded_kernel {
public:
  /// Builds the kernel for the usual launch. Throws errc::build with the driver's log, or errc::kernel_not_supported.
  kernel(device& where, const kernel_source& source);

  void enqueue(const launch& command, const launch_site& site);
  native_handle native() override;

  /// Whether it prints or asserts.
  bool uses_printf_buffer() const;
  const std::string& name() const { return m_kernel.name; }

private:
  /// One build of the module. Its first three members never change, and its mutex guards the rest.
  struct variant {
    variant(cl_context where, switch_set on, bool doubles)
        : context(retain(where)), switches(on), doubles_registers(doubles) {}

    owned_context context;
    switch_set switches;
    bool doubles_registers;
    std::mutex mutex; ///< Held during the build and each launch: a cl_kernel holds one set of parameters at a time.
    owned_program program;
    owned_kernel kernel; ///< Null until it is built.
    std::uint64_t announced = 0;
    std::vector<std::optional<std::uint64_t>> parameters; ///< Their last values, to skip setting them again.
  };

  bool is_usual(const launch& command, const grid& sizes) const;
  variant& variant_for(cl_context context, switch_set switches, std::uint64_t group_items);
  void build(variant& target) const;
  void read_limits(const variant& first);
  owned_buffer set_parameters(variant& target, const launch& command, const launch_site& site) const;

  device& m_device;
  const image::kernel& m_kernel;
  const image::code& m_code;
  std::string_view m_module;
  std::mutex m_variants_mutex; ///< Never held during a build, so that the other variants can be launched meanwhile.
  std::deque<variant> m_variants;
};

} // namespace falx::backends::opencl

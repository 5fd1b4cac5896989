#pragma once

#include "backends/backend.hpp"
#include "backends/common/grid_plan.hpp"
#include "backends/hip/module.hpp"

namespace falx::backends::hip {

/// The most blocks of this plan's size that one grid may have. HIP counts the threads along an axis in 32 bits.
extents max_grid_for(const grid_plan& plan);

/// A function of Falx's or of the user's, with its limits. The GPU must be current for each call.
class function : public loaded_kernel {
public:
  function(hipFunction_t handle, std::uint32_t lanes);

  native_handle native() override { return reinterpret_cast<native_handle>(m_handle); }
  /// How many such blocks fit on one compute unit at once.
  std::uint64_t resident_blocks(std::uint64_t threads, std::uint64_t local_bytes) const;

protected:
  hipFunction_t m_handle;
};

/// Where a launch writes what it prints.
struct printf_place {
  std::uint64_t ring = 0;
  std::uint32_t limit = 0;
};

/// One of the program's kernels on one GPU. See image/amdgcn_abi.hpp.
class kernel final : public function {
public:
  kernel(module_cache::function code, const selection::device_description& device, const kernel_source& source);

  void run(const launch& command, printf_place output, hipStream_t stream) const;
  const std::string& name() const { return m_name; }
  std::size_t argument_bytes() const { return m_argument_bytes; }
  bool prints() const { return m_prints; }

private:
  grid_plan plan_for(const launch& command) const;

  std::shared_ptr<const module> m_module;
  std::string m_name;
  image::kernel_kind m_kind;
  std::size_t m_argument_bytes;
  unsigned m_compute_units;
  bool m_prints;
};

} // namespace falx::backends::hip

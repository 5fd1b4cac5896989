#pragma once

#include "backends/cuda/allocations.hpp"
#include "backends/cuda/kernel_code.hpp"

#include <list>

namespace falx::backends::cuda {

/// A kernel on one GPU. It turns a command into grids, and chooses the version of the kernel that each launch runs.
class kernel final : public loaded_kernel {
public:
  kernel(gpu& where, const kernel_source& source);

  /// Launches the command, or returns false with nothing done if `compile` must be called first. The context must be
  /// current for both. The kernel gets `arguments`, which differ from the command's at most in its input record.
  /// `may_time` must be false if the stream is being captured.
  bool try_run(const launch& command, const void* arguments, launcher& stream, bool may_time);
  void compile(const launch& command);
  bool is_compiled(const launch& command);
  std::size_t argument_bytes() const { return m_argument_bytes; }
  /// How much of a command's `arguments` is read, which includes the values of specialization constants.
  std::size_t supplied_bytes() const { return m_supplied_bytes; }
  image::ptx_input_record input_record() const { return m_flags.input_record; }
  image::ptx_atomic_pointers atomic_pointers() const { return m_atomic_pointers; }
  /// How many such blocks fit on one multiprocessor at once. The context must be current.
  std::uint64_t resident_blocks(std::uint64_t threads, std::uint64_t local_bytes);
  std::uint64_t query_private_bytes() override;
  native_handle native() override;

private:
  struct alternative {
    alternative(gpu& where, const kernel_source& source, const image::alternative& built)
        : condition(built.noalias_pointers),
          code(where, source, source.modules[built.index], built.patch_sites, built.machine_code) {}

    noalias_condition condition;
    kernel_code code;
  };

  grid_plan plan_for(const launch& command) const;
  kernel_code& code_for(const launch& command);
  std::uint64_t dynamic_shared_bytes(std::uint64_t local_bytes) const {
    return local_bytes + (m_flags.launch_holds_static_memory ? static_local_bytes : 0);
  }
  std::uint64_t shared_bytes_with_slack(const launch& command) const;

  context& m_context;
  const selection::device_description& m_device;
  image::kernel_kind m_kind;
  std::size_t m_argument_bytes;
  std::size_t m_supplied_bytes;
  image::ptx_flags m_flags;
  kernel_code m_code;
  std::list<alternative> m_alternatives;
  image::ptx_atomic_pointers m_atomic_pointers;
};

} // namespace falx::backends::cuda

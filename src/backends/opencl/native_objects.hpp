#pragma once

#include "backends/native_objects.hpp"

namespace falx::backends::opencl {

class device;

/// The members for kernels and programs are in native_code.cpp.
class native_objects final : public backends::native_objects {
public:
  explicit native_objects(device& owner) : m_device(owner) {}

  held_native hold(native_kind kind, native_handle object) override;

  /// A user event, and any command behind one, may wait for the user.
  bool can_follow_events() const override { return false; }
  bool when_finished(native_handle event, const std::function<void(std::exception_ptr)>& then) override;

  std::size_t size_of(native_handle memory, native_handle context) override;
  void copy(native_handle queue, native_handle to, native_handle from, std::size_t bytes) override;
  void keep_with(native_handle memory, const std::shared_ptr<void>& owner) override;

  native_kernel_facts describe(native_handle kernel) override;
  native_handle program_of(native_handle kernel) override;
  std::unique_ptr<loaded_kernel> load(native_handle kernel) override;
  void run(native_handle queue, const native_launch& launch) override;

  bool accepts(native_handle program, native_handle context) override;
  program_state state_of(native_handle program) override;
  std::vector<held_native> advance(std::vector<held_native> programs, program_state wanted,
                                   std::span<const native_handle> devices) override;
  std::vector<held_native> kernels_of(native_handle program) override;

private:
  device& m_device;
};

} // namespace falx::backends::opencl

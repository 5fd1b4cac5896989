#pragma once

#include "backends/hip/module.hpp"
#include "backends/native_objects.hpp"

namespace falx::backends::hip {

/// What `adopt_queue` gives for the null stream, since 0 means none. It is also the value of `hipStreamLegacy`.
inline constexpr native_handle null_stream = 1;

/// HIP has one context for each GPU, and counts no references.
class interop final : public backends::interop, private native_objects {
public:
  /// `lanes` is the size of the GPU's wavefronts.
  interop(const context& where, module_cache& modules, std::uint32_t lanes)
      : m_context(where), m_modules(modules), m_lanes(lanes) {}

  native_handle native_device() override { return m_context.ordinal; }
  native_handle native_context() override;
  held_native adopt_context(native_handle context) override;
  native_handle adopt_queue(native_handle queue) override;
  native_objects* objects() override { return this; }

private:
  bool can_follow_events() const override { return true; }
  void follow_event(native_handle queue, native_handle event) override;
  native_kernel_facts describe(native_handle kernel) override;
  native_handle program_of(native_handle kernel) override;
  std::unique_ptr<loaded_kernel> load(native_handle kernel) override;
  void run(native_handle queue, const native_launch& launch) override;

  hipCtx_t own_context() const;

  const context& m_context;
  module_cache& m_modules;
  std::uint32_t m_lanes;
};

} // namespace falx::backends::hip

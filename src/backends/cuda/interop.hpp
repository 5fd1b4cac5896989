#pragma once

#include "backends/cuda/context.hpp"
#include "backends/interop.hpp"

namespace falx::backends::cuda {

/// Falx works only in a GPU's primary context, so that is the only one that it hands out or adopts.
class interop final : public backends::interop {
public:
  explicit interop(context& primary) : m_primary(primary) {}

  native_handle native_device() override { return m_primary.device(); }
  native_handle native_context() override;
  held_native adopt_context(native_handle context) override;
  native_handle adopt_queue(native_handle queue) override;

private:
  bool is_on_this_gpu(CUcontext context) const;

  context& m_primary;
};

} // namespace falx::backends::cuda

#pragma once

#include "backends/cuda/batch_permit.hpp"
#include "backends/cuda/context.hpp"
#include "backends/cuda/native_objects.hpp"

namespace falx::backends::cuda {

/// Falx works only in a GPU's primary context, so that is the only one that it hands out or adopts.
class interop final : public backends::interop {
public:
  interop(context& primary, batch_permit& batches) : m_primary(primary), m_batches(batches) {}

  native_handle native_device() override;
  native_handle native_context() override;
  void retain(native_kind /*kind*/, native_handle /*object*/) override { m_batches.revoke(); }
  held_native adopt_context(native_handle context) override;
  native_handle adopt_queue(native_handle queue) override;
  backends::native_objects* objects() override { return &m_objects; }

private:
  bool is_on_this_gpu(CUcontext context) const;

  context& m_primary;
  batch_permit& m_batches; ///< Every exchange of a native object revokes it.
  cuda::native_objects m_objects{m_primary};
};

} // namespace falx::backends::cuda

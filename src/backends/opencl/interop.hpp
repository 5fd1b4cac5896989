#pragma once

#include "backends/opencl/native_objects.hpp"

namespace falx::backends::opencl {

class device;

class interop final : public backends::interop {
public:
  explicit interop(device& owner) : m_device(owner) {}

  native_handle native_platform() override;
  native_handle native_device() override;
  native_handle native_context() override;
  held_native native_memory(native_handle context, void* start, std::size_t bytes) override;
  void retain(native_kind kind, native_handle object) override;
  held_native adopt_context(native_handle context) override;
  held_native new_queue_in(native_handle context) override;
  native_handle adopt_queue(native_handle queue) override;
  backends::native_objects* objects() override { return &m_objects; }

private:
  device& m_device;
  opencl::native_objects m_objects{m_device};
};

} // namespace falx::backends::opencl

#pragma once

#include "backends/opencl/context.hpp"
#include "backends/opencl/marker.hpp"

namespace falx::backends::opencl {

class device final : public backends::device {
public:
  device(std::shared_ptr<platform_context> platform, cl_device_id id, device_facts facts);

  const selection::device_description& description() const override { return m_facts.description; }
  device_capabilities capabilities() const override;
  void* allocate(memory_kind kind, std::size_t bytes, std::size_t alignment) override;
  void release(memory_kind kind, void* memory, std::size_t bytes) override;
  std::unique_ptr<loaded_kernel> load(const kernel_source& source) override;
  std::unique_ptr<backends::stream> open_stream(native_handle adopted) override;
  partition_support partitions() override;
  std::vector<std::unique_ptr<backends::device>> split(const partition& request) override;
  native_handle native() override { return reinterpret_cast<native_handle>(m_id); }
  native_handle native_context() override { return reinterpret_cast<native_handle>(context()); }
  native_handle native_platform() override { return reinterpret_cast<native_handle>(m_platform->id()); }
  void retain(native_kind kind, native_handle object) override;
  held_native adopt_context(native_handle context) override;
  held_native new_queue_in(native_handle context) override;
  native_handle adopt_queue(native_handle queue) override;
  held_native native_memory(native_handle context, void* start, std::size_t bytes) override;

  cl_device_id id() const { return m_id; }
  const device_facts& facts() const { return m_facts; }
  platform_context& platform() { return *m_platform; }
  device_clock& clock() { return m_clock; }
  /// Where its own queues and programs are made: the platform's context, wherever the driver allows.
  cl_context context();

private:
  std::shared_ptr<platform_context> m_platform;
  cl_device_id m_id;
  cl_device_id m_root = m_id;
  owned_device m_sub_device; ///< Null for a root device.
  device_facts m_facts;
  device_clock m_clock;
  std::mutex m_mutex;
  owned_context m_own_context;
};

} // namespace falx::backends::opencl

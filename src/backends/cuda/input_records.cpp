#include "backends/cuda/input_records.hpp"

#include "backends/cuda/allocations.hpp"
#include "backends/cuda/place.hpp"
#include "support/optimisations.hpp"

#include <cstring>

namespace falx::backends::cuda {
namespace {

/// A smaller launch fits on the GPU at once, so it reads the record before its first acquire.
constexpr std::uint64_t fewest_work_items = 1 << 20;
/// The copy has the same address modulo this, and so is as well aligned as any load needs.
constexpr std::uintptr_t kept_alignment = 256;

} // namespace

void input_record_buffer::free_device_memory::operator()(std::byte* memory) const noexcept {
  if (!forked()) driver().cuMemFree_v2(address_of(memory));
}

bool input_record_buffer::reserve() {
  if (m_memory != nullptr) return true;
  const relaxed_capture_scope relaxed;
  CUdeviceptr address = 0;
  const CUresult result = driver().cuMemAlloc_v2(&address, kept_alignment + image::ptx_input_record::most_bytes);
  if (result == CUDA_ERROR_OUT_OF_MEMORY) return false;
  check(result, "cuMemAlloc_v2");
  m_memory.reset(reinterpret_cast<std::byte*>(address));
  return true;
}

bool input_record_buffer::may_redirect(const launch& command, image::ptx_input_record record) {
  const auto [x, y, z] = command.global_size;
  return record.bytes != 0 && x * y * z >= fewest_work_items && enabled(support::optimisation::record_copies);
}

const void* input_record_buffer::redirect(const launch& command, std::size_t argument_bytes,
                                          image::ptx_input_record record, CUstream stream) {
  const auto* arguments = static_cast<const std::byte*>(command.arguments);
  const void* original = nullptr;
  std::memcpy(static_cast<void*>(&original), arguments + record.offset, sizeof original);
  if (!is_allocated(original, record.bytes) || place_of(original) != place::pinned || !reserve())
    return command.arguments;

  const CUdeviceptr copy = address_of(m_memory.get()) + address_of(original) % kept_alignment;
  FALX_CUDA(cuMemcpyAsync, copy, address_of(original), record.bytes, stream);
  m_arguments.assign(arguments, arguments + argument_bytes);
  std::memcpy(m_arguments.data() + record.offset, &copy, sizeof copy);
  return m_arguments.data();
}

} // namespace falx::backends::cuda

// Allocations, copies and fills. All memory is the host's.

#include "journal.hpp"
#include "state.hpp"

#include <algorithm>
#include <cstring>
#include <new>

using namespace stand_in_cuda;

namespace {

constexpr std::align_val_t alignment{256};

std::byte* bytes_at(CUdeviceptr address) { return reinterpret_cast<std::byte*>(address); }

bool can_pin(std::size_t bytes) {
  const long mib = setting("STAND_IN_CUDA_PINNED_MIB", this_machine() == machine::wsl ? 1 << 10 : 0);
  return mib == 0 || the_state().pinned_bytes + bytes <= static_cast<std::uint64_t>(mib) << 20;
}

CUresult allocate(CUdeviceptr* address, std::size_t bytes, CUmemorytype type, bool managed) {
  if (bytes == 0) return CUDA_ERROR_INVALID_VALUE;
  const bool is_pinned = type == CU_MEMORYTYPE_HOST;
  const bool is_guarded = managed && !has_concurrent_managed_access();
  // An integrated GPU has the same memory as the host.
  const bool on_device = is_pinned ? is_integrated() : !managed || is_guarded;
  if (is_pinned && !can_pin(bytes)) return CUDA_ERROR_OUT_OF_MEMORY;
  if (on_device && bytes > memory_bytes() - current_context->used_bytes) return CUDA_ERROR_OUT_OF_MEMORY;
  *address =
      reinterpret_cast<CUdeviceptr>(is_guarded ? map_guarded(bytes) : operator new(bytes, alignment, std::nothrow));
  if (*address == 0) return CUDA_ERROR_OUT_OF_MEMORY;
  if (on_device) current_context->used_bytes += bytes;
  if (is_pinned) the_state().pinned_bytes += bytes;
  the_state().allocations[*address] = {bytes, type, managed, on_device ? current_context : nullptr};
  ++the_state().live.allocations;
  return CUDA_SUCCESS;
}

CUresult release(CUdeviceptr address, CUmemorytype type, CUresult outcome) {
  const auto found = the_state().allocations.find(address);
  if (found == the_state().allocations.end() || found->second.type != type) return CUDA_ERROR_INVALID_VALUE;
  if (found->second.owner != nullptr) found->second.owner->used_bytes -= found->second.bytes;
  if (type == CU_MEMORYTYPE_HOST) the_state().pinned_bytes -= found->second.bytes;
  the_state().allocations.erase(found);
  --the_state().live.allocations;
  if (!unmap_guarded(bytes_at(address))) operator delete(bytes_at(address), alignment);
  return outcome;
}

const allocation* allocation_holding(CUdeviceptr address, std::size_t bytes) {
  return stand_in::allocation_holding(the_state().allocations, address, bytes);
}

template <typename Word> CUresult set_words(CUdeviceptr address, Word word, std::size_t count, CUstream stream) {
  if (address % sizeof word != 0 || allocation_holding(address, count * sizeof word) == nullptr)
    return CUDA_ERROR_INVALID_VALUE;
  return in_stream(stream, [=] { std::fill_n(reinterpret_cast<Word*>(address), count, word); });
}

/// As seen on an H200 with driver 580, but with only the 64 KiB of uploads that NVIDIA documents.
bool holds_caller(CUdeviceptr destination, CUdeviceptr source, std::size_t bytes) {
  const allocation* to = allocation_holding(destination, 1);
  const allocation* from = allocation_holding(source, 1);
  const auto on_host = [](const allocation* side) { return side == nullptr || side->type == CU_MEMORYTYPE_HOST; };
  return to == nullptr || (on_host(to) && on_host(from)) || (from == nullptr && bytes > 64 << 10);
}

} // namespace

CUresult cuMemGetInfo_v2(std::size_t* free, std::size_t* total) {
  ENTER(context);
  *total = memory_bytes();
  *free = *total - current_context->used_bytes;
  return CUDA_SUCCESS;
}

CUresult cuMemAlloc_v2(CUdeviceptr* address, std::size_t bytes) {
  ENTER(context);
  return allocate(address, bytes, CU_MEMORYTYPE_DEVICE, false);
}

CUresult cuMemAllocManaged(CUdeviceptr* address, std::size_t bytes, unsigned /*flags*/) {
  ENTER(context);
  return allocate(address, bytes, CU_MEMORYTYPE_DEVICE, true);
}

CUresult cuMemHostAlloc(void** memory, std::size_t bytes, unsigned /*flags*/) {
  ENTER(context);
  CUdeviceptr address = 0;
  const CUresult result = allocate(&address, bytes, CU_MEMORYTYPE_HOST, false);
  *memory = bytes_at(address);
  return result;
}

CUresult cuMemFree_v2(CUdeviceptr address) {
  ENTER_RELEASE();
  return release(address, CU_MEMORYTYPE_DEVICE, outcome);
}

CUresult cuMemFreeHost(void* memory) {
  ENTER_RELEASE();
  return release(reinterpret_cast<CUdeviceptr>(memory), CU_MEMORYTYPE_HOST, outcome);
}

CUresult cuPointerGetAttributes(unsigned count, CUpointer_attribute* attributes, void** values, CUdeviceptr address) {
  ENTER(start);
  const allocation* found = allocation_holding(address, 1);
  for (unsigned i = 0; i < count; ++i) {
    unsigned& value = *static_cast<unsigned*>(values[i]);
    value = 0;
    if (found != nullptr)
      value = attributes[i] == CU_POINTER_ATTRIBUTE_MEMORY_TYPE ? unsigned{found->type} : unsigned{found->managed};
  }
  return CUDA_SUCCESS;
}

CUresult cuMemcpyAsync(CUdeviceptr destination, CUdeviceptr source, std::size_t bytes, CUstream stream) {
  ENTER(context);
  the_state().held_up += is_busy(stream) && holds_caller(destination, source, bytes);
  return in_stream(stream, [=] { std::memcpy(bytes_at(destination), bytes_at(source), bytes); });
}

CUresult cuMemcpy3DAsync_v2(const CUDA_MEMCPY3D* box, CUstream stream) {
  ENTER(context);
  const CUDA_MEMCPY3D::side source = linear_side(box->source), destination = linear_side(box->destination);
  for (const CUDA_MEMCPY3D::side& side : {source, destination})
    if (side.pitch < side.x_in_bytes + box->width_in_bytes || side.height < side.y + box->height)
      return CUDA_ERROR_INVALID_VALUE;
  return in_stream(stream, [source, destination, kept = *box] {
    for (std::size_t z = 0; z < kept.depth; ++z)
      for (std::size_t y = 0; y < kept.height; ++y) {
        const auto row = [&](const CUDA_MEMCPY3D::side& side) {
          return bytes_at(side.device + ((side.z + z) * side.height + side.y + y) * side.pitch + side.x_in_bytes);
        };
        std::memcpy(row(destination), row(source), kept.width_in_bytes);
      }
  });
}

CUresult cuMemsetD8Async(CUdeviceptr address, unsigned char word, std::size_t count, CUstream stream) {
  ENTER(context);
  return set_words(address, word, count, stream);
}

CUresult cuMemsetD16Async(CUdeviceptr address, unsigned short word, std::size_t count, CUstream stream) {
  ENTER(context);
  return set_words(address, word, count, stream);
}

CUresult cuMemsetD32Async(CUdeviceptr address, unsigned word, std::size_t count, CUstream stream) {
  ENTER(context);
  return set_words(address, word, count, stream);
}

CUresult cuMemPrefetchAsync(CUdeviceptr address, std::size_t bytes, CUdevice /*device*/, CUstream /*stream*/) {
  ENTER(context);
  if (!has_concurrent_managed_access()) return CUDA_ERROR_INVALID_DEVICE;
  const allocation* found = allocation_holding(address, bytes);
  return found != nullptr && found->managed ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuMemAdvise(CUdeviceptr address, std::size_t bytes, CUmem_advise advice, CUdevice /*device*/) {
  ENTER(context);
  if (!has_concurrent_managed_access()) return CUDA_ERROR_INVALID_DEVICE;
  const allocation* found = allocation_holding(address, bytes);
  if (found == nullptr || !found->managed) return CUDA_ERROR_INVALID_VALUE;
  note_argument(static_cast<int>(advice));
  return CUDA_SUCCESS;
}

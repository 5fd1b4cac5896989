// Allocations, copies and fills. All memory is the host's.

#include "state.hpp"

#include <cstring>
#include <new>

using namespace stand_in_hip;

namespace {

constexpr std::align_val_t alignment{256};

std::uintptr_t address_of(const void* pointer) { return reinterpret_cast<std::uintptr_t>(pointer); }

const allocation* holder_of(const void* start, std::size_t bytes = 1) {
  return stand_in::allocation_holding(the_state().allocations, address_of(start), bytes);
}

std::uint64_t& used_bytes(int device) { return the_state().visible.at(device).used_bytes; }

hipError_t allocate(void** start, std::size_t bytes, place kind) {
  if (kind == place::device && bytes > memory_bytes() - used_bytes(current_device)) return noted(hipErrorOutOfMemory);
  *start = operator new(bytes, alignment, std::nothrow);
  if (*start == nullptr) return noted(hipErrorOutOfMemory);
  if (kind == place::device) used_bytes(current_device) += bytes;
  the_state().allocations[address_of(*start)] = {bytes, kind, current_device};
  return hipSuccess;
}

hipError_t release(void* start, bool pinned, hipError_t outcome) {
  const auto found = the_state().allocations.find(address_of(start));
  if (found == the_state().allocations.end() || (found->second.kind == place::pinned) != pinned)
    return noted(hipErrorInvalidValue);
  if (found->second.kind == place::device) used_bytes(found->second.device) -= found->second.bytes;
  the_state().allocations.erase(found);
  operator delete(start, alignment);
  return outcome;
}

template <typename Word> hipError_t set_words(void* start, Word word, std::size_t count, hipStream_t stream) {
  if (address_of(start) % sizeof word != 0 || holder_of(start, count * sizeof word) == nullptr)
    return noted(hipErrorInvalidValue);
  return in_stream(stream, [=] { std::fill_n(static_cast<Word*>(start), count, word); });
}

/// One side of a copy must be plain memory or lie within an allocation, and must be the latter if the kind says so.
bool is_valid_side(const void* start, std::size_t bytes, bool said_to_be_device) {
  return holder_of(start) != nullptr ? holder_of(start, bytes) != nullptr : !said_to_be_device;
}

hipError_t copy_rows(void* to, std::size_t to_pitch, const void* from, std::size_t from_pitch, std::size_t bytes,
                     std::size_t rows, hipMemcpyKind kind, hipStream_t stream) {
  const bool both = kind == hipMemcpyDeviceToDevice;
  if (!is_valid_side(to, (rows - 1) * to_pitch + bytes, both || kind == hipMemcpyHostToDevice) ||
      !is_valid_side(from, (rows - 1) * from_pitch + bytes, both || kind == hipMemcpyDeviceToHost))
    return noted(hipErrorInvalidValue);
  the_state().held_up += the_state().is_busy(stream) && (holder_of(to) == nullptr || holder_of(from) == nullptr);
  return in_stream(stream, [=] {
    for (std::size_t row = 0; row < rows; ++row)
      std::memcpy(static_cast<char*>(to) + row * to_pitch, static_cast<const char*>(from) + row * from_pitch, bytes);
  });
}

bool is_managed(const void* start, std::size_t bytes) {
  const allocation* const found = holder_of(start, bytes);
  return found != nullptr && found->kind == place::managed;
}

} // namespace

hipError_t hipMemGetInfo(std::size_t* free, std::size_t* total) {
  ENTER();
  *total = memory_bytes();
  *free = *total - used_bytes(current_device);
  return hipSuccess;
}

hipError_t hipMalloc(void** start, std::size_t bytes) {
  ENTER();
  return allocate(start, bytes, place::device);
}

hipError_t hipMallocManaged(void** start, std::size_t bytes, unsigned /*flags*/) {
  ENTER();
  return allocate(start, bytes, place::managed);
}

hipError_t hipHostMalloc(void** start, std::size_t bytes, unsigned flags) {
  ENTER();
  note_argument((flags & hipHostMallocCoherent) != 0);
  return allocate(start, bytes, place::pinned);
}

hipError_t hipFree(void* start) {
  ENTER_RELEASE();
  return release(start, false, outcome);
}

hipError_t hipHostFree(void* start) {
  ENTER_RELEASE();
  return release(start, true, outcome);
}

hipError_t hipDrvPointerGetAttributes(unsigned count, hipPointer_attribute* attributes, void** values, void* pointer) {
  ENTER();
  if (count != 1 || *attributes != HIP_POINTER_ATTRIBUTE_DEVICE_ORDINAL) return noted(hipErrorInvalidValue);
  const allocation* const found = holder_of(pointer);
  *static_cast<int*>(*values) = found != nullptr ? found->device : -2;
  return hipSuccess;
}

hipError_t hipMemcpyAsync(void* to, const void* from, std::size_t bytes, hipMemcpyKind kind, hipStream_t stream) {
  ENTER();
  return copy_rows(to, bytes, from, bytes, bytes, 1, kind, stream);
}

hipError_t hipMemcpy2DAsync(void* to, std::size_t to_pitch, const void* from, std::size_t from_pitch, std::size_t bytes,
                            std::size_t rows, hipMemcpyKind kind, hipStream_t stream) {
  ENTER();
  if (bytes > std::min(to_pitch, from_pitch) || std::max(to_pitch, from_pitch) > INT32_MAX)
    return noted(hipErrorInvalidPitchValue);
  return copy_rows(to, to_pitch, from, from_pitch, bytes, rows, kind, stream);
}

hipError_t hipMemsetD8Async(void* start, unsigned char word, std::size_t count, hipStream_t stream) {
  ENTER();
  return set_words(start, word, count, stream);
}

hipError_t hipMemsetD16Async(void* start, unsigned short word, std::size_t count, hipStream_t stream) {
  ENTER();
  return set_words(start, word, count, stream);
}

hipError_t hipMemsetD32Async(void* start, int word, std::size_t count, hipStream_t stream) {
  ENTER();
  return set_words(start, word, count, stream);
}

hipError_t hipMemPrefetchAsync(const void* start, std::size_t bytes, int /*device*/, hipStream_t /*stream*/) {
  ENTER();
  return noted(is_managed(start, bytes) ? hipSuccess : hipErrorNotSupported);
}

hipError_t hipMemAdvise(const void* start, std::size_t bytes, hipMemoryAdvise advice, int /*device*/) {
  ENTER();
  if (!is_managed(start, bytes)) return noted(hipErrorInvalidValue);
  note_argument(advice);
  return hipSuccess;
}

#pragma once

// What kind of memory a pointer points to, as the driver sees it.

#include "backends/cuda/context.hpp"

#include <cstdint>

namespace falx::backends::cuda {

enum class place : std::uint8_t { pageable, device, managed, pinned };

inline place place_of(const void* pointer) {
  unsigned type = 0;
  unsigned managed = 0;
  CUpointer_attribute attributes[] = {CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_IS_MANAGED};
  void* values[] = {&type, &managed};
  FALX_CUDA(cuPointerGetAttributes, 2, attributes, values, address_of(pointer));
  if (managed != 0) return place::managed;
  if (type == 0) return place::pageable;
  return type == CU_MEMORYTYPE_DEVICE ? place::device : place::pinned;
}

} // namespace falx::backends::cuda

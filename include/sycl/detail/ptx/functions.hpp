#pragma once

// What code tuned for DPC++ calls under `__NVPTX__`, besides Clang's own built-ins. <sycl/sycl.hpp> includes this only
// in the parse for the PTX target.

// Earlier versions of Clang had these built-ins.
inline int __nvvm_bitcast_f2i(float value) noexcept { return __builtin_bit_cast(int, value); }
inline float __nvvm_bitcast_i2f(int value) noexcept { return __builtin_bit_cast(float, value); }
inline long long __nvvm_bitcast_d2ll(double value) noexcept { return __builtin_bit_cast(long long, value); }
inline double __nvvm_bitcast_ll2d(long long value) noexcept { return __builtin_bit_cast(double, value); }

/// Defines PTX's `shfl.sync` of one mode for values of any size. `segments` is that instruction's operand c.
#define FALX_MASKED_SHUFFLE(mode)                                                                                      \
  template <typename Value>                                                                                            \
  Value cuda_shfl_sync_##mode##_i32(unsigned mask, Value value, unsigned lane, int segments) noexcept {                \
    int words[(sizeof(Value) + sizeof(int) - 1) / sizeof(int)] = {};                                                   \
    __builtin_memcpy(words, __builtin_addressof(value), sizeof(Value));                                                \
    for (int& word : words) word = __nvvm_shfl_sync_##mode##_i32(mask, word, static_cast<int>(lane), segments);        \
    __builtin_memcpy(static_cast<void*>(__builtin_addressof(value)), words, sizeof(Value));                            \
    return value;                                                                                                      \
  }
FALX_MASKED_SHUFFLE(idx)
FALX_MASKED_SHUFFLE(up)
FALX_MASKED_SHUFFLE(down)
FALX_MASKED_SHUFFLE(bfly)
#undef FALX_MASKED_SHUFFLE

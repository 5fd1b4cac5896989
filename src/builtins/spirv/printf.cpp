// printf and failed assertions for SPIR-V kernels.

#include "builtins/printf_record.hpp"

// The compiler replaces these calls by the kernel's last two parameters.
extern "C" falx::image::printf_ring* __falx_spirv_printf_buffer();
extern "C" std::uint32_t __falx_spirv_printf_limit();

extern "C" [[gnu::noinline, gnu::flatten]] void __falx_spirv_write_record(const char* format,
                                                                          const std::uint64_t* arguments,
                                                                          std::uint32_t count, std::uint64_t floats,
                                                                          std::uint32_t failure) {
  falx::builtins::write_record(format, arguments, count, floats, failure, __falx_spirv_printf_buffer(),
                               __falx_spirv_printf_limit());
}

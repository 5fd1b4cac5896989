// printf and failed assertions for kernels on AMD GPUs.

#include "builtins/printf_record.hpp"
#include "image/amdgcn_abi.hpp"

extern "C" [[gnu::noinline, gnu::flatten]] void
__falx_amdgcn_write_record(const char* format, const std::uint64_t* arguments, std::uint32_t count,
                           std::uint64_t floats, std::uint32_t failure, const falx::image::amdgcn_launch* launch) {
  falx::builtins::write_record(format, arguments, count, floats, failure,
                               reinterpret_cast<falx::image::printf_ring*>(launch->printf_ring), launch->printf_limit);
}

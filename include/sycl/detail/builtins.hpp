#pragma once

// The device built-ins. Apart from C++ and the C maths library, they are the whole interface between kernel code and a
// target.
//
// Host code calls the definitions below. In a kernel, the compiler recognises each function by name and substitutes the
// target's implementation. Axis 0 varies fastest, so it is the *last* SYCL dimension. An axis that the kernel does not
// have has id 0 and size 1.

#include <sycl/memory_model.hpp>

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>

namespace falx::detail {

[[noreturn]] inline void kernel_only(const char* builtin) noexcept {
  std::fprintf(stderr, "falx: %s was reached in host code, but has a meaning only inside a kernel\n", builtin);
  std::abort();
}

/// What the threads of a hierarchical kernel's work-group share out. Objects keep these values in their bitcode.
enum class item_scope : std::uint8_t { physical_items, logical_items, private_values };

} // namespace falx::detail

#define FALX_KERNEL_ONLY(result, name, ...)                                                                            \
  inline result name(__VA_ARGS__) noexcept { ::falx::detail::kernel_only(#name); }

extern "C" {

/// True in a kernel. It is folded before kernels are checked, so the host's branch may contain what devices cannot run.
inline bool __falx_is_device() noexcept { return false; }
/// True in host code and in a kernel's CPU version. It is folded, so code can choose an algorithm that suits the CPU.
inline bool __falx_is_cpu() noexcept { return true; }

// These are available in every kind of kernel.
FALX_KERNEL_ONLY(std::size_t, __falx_global_id, unsigned /*axis*/)
FALX_KERNEL_ONLY(std::size_t, __falx_global_size, unsigned /*axis*/)

/// Whether a pointer points to local memory, or to the work-item's private memory.
inline bool __falx_is_local(const void* /*pointer*/) noexcept { return false; }
inline bool __falx_is_private(const void* /*pointer*/) noexcept { return false; }

// In a range kernel or a single task, each work-item is a work-group and a sub-group of its own.
FALX_KERNEL_ONLY(std::size_t, __falx_local_id, unsigned /*axis*/)
FALX_KERNEL_ONLY(std::size_t, __falx_local_size, unsigned /*axis*/)
FALX_KERNEL_ONLY(std::size_t, __falx_group_id, unsigned /*axis*/)
FALX_KERNEL_ONLY(std::size_t, __falx_group_count, unsigned /*axis*/)

/// Makes the rest of the calling function, with all that it calls, see what a work-item of a range kernel sees. The
/// arguments are its global id on each axis, and then the global size on each.
inline void __falx_lone_item(std::size_t, std::size_t, std::size_t, std::size_t, std::size_t, std::size_t) noexcept {}

FALX_KERNEL_ONLY(std::uint32_t, __falx_sub_group_id, void)
FALX_KERNEL_ONLY(std::uint32_t, __falx_sub_group_count, void)
FALX_KERNEL_ONLY(std::uint32_t, __falx_sub_group_lane, void)
/// The number of work-items in this sub-group, which are lanes 0 to size - 1. It is less than the width in the last
/// sub-group of a work-group whose size is not a multiple of the width.
FALX_KERNEL_ONLY(std::uint32_t, __falx_sub_group_size, void)
/// The largest size of a sub-group of this kernel: a power of two, at most 64.
FALX_KERNEL_ONLY(std::uint32_t, __falx_sub_group_width, void)

/// Each barrier also orders all memory accesses among the work-items that take part. It does not wait for work-items
/// that have already returned.
FALX_KERNEL_ONLY(void, __falx_barrier, void)
FALX_KERNEL_ONLY(void, __falx_sub_group_barrier, void)

/// Returns the value that the given lane passed. If there is no such lane, it returns an arbitrary value and does not
/// fault.
FALX_KERNEL_ONLY(std::uint32_t, __falx_shuffle_32, std::uint32_t /*value*/, std::uint32_t /*lane*/)
FALX_KERNEL_ONLY(std::uint64_t, __falx_shuffle_64, std::uint64_t /*value*/, std::uint32_t /*lane*/)
/// Returns a mask whose bit n is lane n's predicate. Bits of lanes that do not exist are 0.
FALX_KERNEL_ONLY(std::uint64_t, __falx_ballot, bool /*predicate*/)

/// These three are collectives of a subset of the sub-group, whose lanes are the bits of `members`. All members must
/// pass the same mask, and the other lanes may be anywhere. A shuffle's `lane` must be a member.
FALX_KERNEL_ONLY(std::uint32_t, __falx_subset_shuffle, std::uint32_t /*value*/, std::uint32_t /*lane*/,
                 std::uint32_t /*members*/)
FALX_KERNEL_ONLY(std::uint32_t, __falx_subset_ballot, bool /*predicate*/, std::uint32_t /*members*/)
FALX_KERNEL_ONLY(void, __falx_subset_barrier, std::uint32_t /*members*/)
/// Waits for the lanes of the sub-group that come here in the same control flow, and returns their mask.
FALX_KERNEL_ONLY(std::uint32_t, __falx_tangle, void)
/// Whether a subset may have lanes past the 32nd. It is folded. Such a target runs a sub-group in lockstep, so it
/// ignores `members` above, and its `__falx_ballot` counts just the lanes that call it together.
inline bool __falx_has_wide_subsets() noexcept { return false; }
/// Whether the device's `architecture` is in this range, both ends included. It is folded before kernels are checked.
/// The arguments must be constants where the call is written.
FALX_KERNEL_ONLY(bool, __falx_architecture_in, std::uint32_t /*first*/, std::uint32_t /*last*/)
/// Makes the kernel require an aspect. The argument must be a constant.
inline void __falx_require_aspect(unsigned /*aspect*/) noexcept {}

/// Whether `__falx_combine` may be called. Only some OpenCL drivers have it.
inline bool __falx_driver_combines() noexcept { return false; }
/// Reduces or scans a number of 4 or 8 bytes over the work-group or the sub-group. All arguments but `bits` must be
/// constants. `how` is 0 for an integer sum and 1 for a floating-point sum; 2, 3 and 4 for a floating-point, unsigned
/// and signed minimum; and 5, 6 and 7 for the same three maxima.
FALX_KERNEL_ONLY(std::uint64_t, __falx_combine, std::uint64_t /*bits*/, unsigned /*bytes*/, unsigned /*how*/,
                 unsigned /*total, inclusive or exclusive*/, bool /*in sub-group*/)

/// Returns the start of the local memory that the launch reserved, aligned to 128 bytes. It needs an nd_range kernel.
FALX_KERNEL_ONLY(void*, __falx_local_memory, void)
/// Returns uninitialised local memory. Each call chain that reaches this call gets a separate block. The arguments must
/// be constant expressions. It needs an nd_range kernel.
FALX_KERNEL_ONLY(void*, __falx_static_local_memory, std::size_t /*size*/, std::size_t /*alignment*/)
/// The same for a group function, which must order all its accesses with barriers and make none of them atomic. Any
/// kernel may call it, because a work-group of one work-item can use private memory.
FALX_KERNEL_ONLY(void*, __falx_collective_memory, std::size_t /*size*/, std::size_t /*alignment*/)

// These return runtime values, which the runtime passes only to the kernels that ask for them.
/// The offset of the work-group's scratch memory from `__falx_local_memory()`. It is a multiple of 128.
FALX_KERNEL_ONLY(std::uint32_t, __falx_group_scratch_offset, void)
/// A word of device memory for the root group's barrier. A kernel that calls this has all its work-groups running at
/// once, even if it ignores the result.
FALX_KERNEL_ONLY(std::uint32_t*, __falx_root_barrier, void)

/// Returns the pointer unchanged. An `__atomic_*` built-in applied directly to the result uses this memory scope
/// instead of system scope.
inline void* __falx_scoped(void* pointer, sycl::memory_scope /*scope*/) noexcept { return pointer; }
inline void __falx_fence(sycl::memory_order order, sycl::memory_scope /*scope*/) noexcept {
  __atomic_thread_fence(static_cast<int>(order));
}

/// Tells the compiler that the object ends in an array with one entry for each work-item of a group, and that entries
/// beyond the group's size are never accessed. A target whose groups are smaller may shrink the object. The sizes must
/// be constants.
inline void __falx_item_array(void* /*object*/, std::size_t /*object bytes*/, std::size_t /*entries*/,
                              std::size_t /*entry bytes*/) noexcept {}

/// Whether this hierarchical kernel has a thread for each work-item, in place of one for each work-group. It is folded.
inline bool __falx_has_item_threads() noexcept { return false; }
/// The thread's place among those that run a hierarchical kernel's work-group, and their number.
inline std::size_t __falx_thread_id(unsigned /*axis*/) noexcept { return 0; }
inline std::size_t __falx_thread_count(unsigned /*axis*/) noexcept { return 1; }
/// Makes all those threads run the calling function. Code outside such functions has its effects once for the group.
/// The argument must be a constant.
inline void __falx_item_scope(falx::detail::item_scope /*kind*/) noexcept {}

/// Hints that the work-item may sleep for about this long, as in a polling loop. The argument must be a constant.
inline void __falx_pause(std::uint32_t /*nanoseconds*/) noexcept {}

/// Returns the value unchanged, and marks it as a launch constant: a kernel argument that rarely changes between
/// launches, so that a target may specialise the kernel for it.
inline std::uint32_t __falx_launch_constant_32(std::uint32_t value) noexcept { return value; }
inline std::uint64_t __falx_launch_constant_64(std::uint64_t value) noexcept { return value; }

/// Whether matrices are placed for tensor cores. It is folded. The arguments of the next three functions that describe
/// a matrix must be constants, and are numbered as `matrix_type` and `use` are.
inline bool __falx_has_tensor_cores() noexcept { return false; }
/// Says that the kernel has such a joint_matrix. That fixes its sub-group size, and may rule out a target.
FALX_KERNEL_ONLY(void, __falx_matrix_declare, unsigned /*type*/, unsigned /*use*/, unsigned /*rows*/,
                 unsigned /*columns*/)
/// Loads a fragment of A or B and returns true, if the target has an instruction for that. The address and the pitch
/// must be multiples of 16 bytes.
FALX_KERNEL_ONLY(bool, __falx_matrix_load, void* /*fragment*/, const void* /*memory*/, std::size_t /*pitch*/,
                 unsigned /*type*/, unsigned /*use*/, unsigned /*rows*/, unsigned /*columns*/, bool /*column-major*/)
/// Computes D = A B + C on tensor cores, from fragments.
FALX_KERNEL_ONLY(void, __falx_matrix_mad, void* /*D*/, const void* /*A*/, const void* /*B*/, const void* /*C*/,
                 unsigned /*A's type*/, unsigned /*B's*/, unsigned /*C's*/, unsigned /*D's*/, unsigned /*M*/,
                 unsigned /*N*/, unsigned /*K*/)

/// Returns the bits, which must be those of the nearest bfloat16 to the value. A target may round the value instead.
inline std::uint16_t __falx_rounded_bfloat16(std::uint16_t bits, float /*value*/) noexcept { return bits; }

/// The reciprocal square root, accurate to 2 ulp.
inline float __falx_rsqrt_f32(float x) noexcept { return 1.0F / __builtin_sqrtf(x); }
inline double __falx_rsqrt_f64(double x) noexcept { return 1.0 / __builtin_sqrt(x); }

// The target's quickest approximations.
#define FALX_NATIVE(name)                                                                                              \
  inline float __falx_native_##name(float x) noexcept { return __builtin_##name##f(x); }
FALX_NATIVE(sin)
FALX_NATIVE(cos)
FALX_NATIVE(exp)
FALX_NATIVE(exp2)
FALX_NATIVE(log)
FALX_NATIVE(log2)
FALX_NATIVE(sqrt)
#undef FALX_NATIVE
inline float __falx_native_divide(float x, float y) noexcept { return x / y; }

} // extern "C"

#undef FALX_KERNEL_ONLY

#pragma once

// How the compiler describes a kernel that it built under -fsanitize=sycl, and how that kernel calls the checker.

#include "image/host_abi.hpp"

namespace falx::image {

/// A flag of CPU code. Its `host_function` runs no work-item, but stores the address of its `checked_kernel` in
/// `local_memory`.
inline constexpr std::uint64_t host_code_is_checked = 1;

/// A source location, and those of the inlined calls around it.
struct checked_frame {
  const char* function;
  const char* file;
  const checked_frame* caller;
  std::uint32_t line;
  std::uint32_t column;
};

enum class checked_operation : std::uint8_t {
  read,
  write,
  atomic_read,
  atomic_write,
  atomic_update,
  volatile_read,
  /// A read of bits that are only written back, as in an assignment to a bit-field. They need not have a value.
  preserving_read,
  fence,
  barrier,
  sub_group_barrier,
  subset_barrier,
  shuffle,
  subset_shuffle,
  ballot,
  subset_ballot,
  tangle,
};

/// Numbered as `sycl::memory_scope` is.
enum class checked_scope : std::uint8_t { work_item, sub_group, work_group, device, system };

/// The bits of a site's `order`.
enum checked_order : std::uint8_t { acquires = 1, releases = 2, acquires_on_failure = 4 };

/// What an access has left, other than an allocation.
enum class checked_bounds : std::uint32_t { accessor, local_array, private_array, constant, element };

/// One instruction that calls the checker. It is writable. A kernel's collectives lie in program order.
struct checked_site {
  const checked_frame* frame; ///< Null if unknown.
  checked_operation operation;
  checked_scope scope;
  std::uint8_t order;
  std::uint64_t cache[6]; ///< Zero at first; for the checker to use.
};

/// What a work-item can ask about itself. Ids and sizes are by axis.
struct checked_item {
  std::uint64_t global_id[3];
  std::uint64_t global_size[3];
  std::uint64_t local_id[3];
  std::uint64_t local_size[3];
  std::uint64_t group_id[3];
  std::uint64_t group_count[3];
  std::uint32_t sub_group_id;
  std::uint32_t sub_group_count;
  std::uint32_t sub_group_lane;
  std::uint32_t sub_group_size;
};

/// A constant that kernels may read.
struct checked_constant {
  const void* address;
  std::uint64_t bytes;
};

struct checked_kernel {
  /// Runs one work-item. It may be suspended in any call of the checker, so it needs a stack of its own.
  void (*body)(const void* arguments, const checked_item* item, void* local_memory);
  const checked_constant* constants;
  std::uint64_t constant_count;
  /// The size of the variables that one work-item keeps on its stack.
  std::uint64_t private_bytes;
  std::uint64_t is_hierarchical;
};

} // namespace falx::image

// A function that returns a pointer gives the address to use. That is a harmless one in place of any invalid one.
extern "C" {
#pragma GCC visibility push(default)
void __falx_check_read(const void* address, std::size_t bytes, falx::image::checked_site* site) noexcept;
void* __falx_check_write(void* address, std::size_t bytes, falx::image::checked_site* site) noexcept;
void* __falx_check_before_atomic(void* address, std::size_t bytes, falx::image::checked_site* site) noexcept;
void __falx_check_after_atomic(void* address, std::size_t bytes, falx::image::checked_site* site,
                               bool succeeded) noexcept;
void __falx_check_fence(falx::image::checked_site* site) noexcept;
/// Reports an access at that offset in an object of `object_bytes`.
void* __falx_check_outside(void* address, std::size_t bytes, falx::image::checked_site* site, std::int64_t offset,
                           std::size_t object_bytes, falx::image::checked_bounds kind) noexcept;
/// Runs a barrier, a shuffle, a ballot or a tangle, and returns its result.
std::uint64_t __falx_check_collective(falx::image::checked_site* site, std::uint64_t value, std::uint32_t lane,
                                      std::uint32_t members) noexcept;
void __falx_check_mismatch(falx::image::checked_site* site, const char* parameter, std::uint64_t own,
                           std::uint64_t leaders) noexcept;
bool __falx_check_is_local(const void* address) noexcept;
bool __falx_check_is_private(const void* address) noexcept;
/// The implicit barrier at each end of a `parallel_for_work_item`.
void __falx_check_item_barrier() noexcept;
void __falx_check_next_item(std::size_t linear_id) noexcept;
#pragma GCC visibility pop
}

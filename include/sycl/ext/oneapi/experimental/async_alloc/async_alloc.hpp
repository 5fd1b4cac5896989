#pragma once

// sycl_ext_oneapi_async_memory_alloc: allocating and freeing USM as commands of a queue.

#include <sycl/detail/hide_macros.inc>

#include <sycl/ext/oneapi/experimental/async_alloc/memory_pool.hpp>

namespace sycl::ext::oneapi::experimental {

// Each returns at once, with memory that may be used when its command has completed. If there is not enough, it returns
// null, and the queue gets an asynchronous `errc::memory_allocation`.
FALX_EXPORT void* async_malloc(const queue& q, usm::alloc kind, std::size_t bytes);
FALX_EXPORT void* async_malloc(handler& group, usm::alloc kind, std::size_t bytes);
FALX_EXPORT void* async_malloc_from_pool(const queue& q, std::size_t bytes, const memory_pool& pool);
FALX_EXPORT void* async_malloc_from_pool(handler& group, std::size_t bytes, const memory_pool& pool);

FALX_EXPORT void async_free(const queue& q, void* pointer);
FALX_EXPORT void async_free(handler& group, void* pointer);

} // namespace sycl::ext::oneapi::experimental

#include <sycl/detail/restore_macros.inc>

#pragma once

#include "runtime/buffers/access_record.hpp"

namespace falx::detail {

/// What an `interop_handle` refers to. It lasts for one run of a host task.
struct interop_state {
  stream_set* streams;
  sycl::backend backend;
  const backends::held_native& adopted_context;
  std::span<const counted<access_record>> accesses;
  mutable bool used_native_queue = false;
  mutable std::vector<backends::held_native> native_memories;
};

} // namespace falx::detail

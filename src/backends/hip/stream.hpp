#pragma once

#include "backends/common/event_marker.hpp"
#include "backends/hip/calls.hpp"

namespace falx::backends::hip {

/// What the streams of one GPU share.
struct gpu {
  device& owner;
  hip::context context;
  event_clock<calls> clock;
};

// The GPU must outlive each of these.
std::unique_ptr<stream> make_stream(gpu& where);
std::unique_ptr<stream> make_high_priority_stream(gpu& where);
/// The HIP stream, which may be the null stream, stays the user's.
std::unique_ptr<stream> adopt_stream(gpu& where, hipStream_t adopted);

} // namespace falx::backends::hip

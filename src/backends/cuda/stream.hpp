#pragma once

#include "backends/backend.hpp"
#include "backends/common/event_marker.hpp"
#include "backends/cuda/batch_permit.hpp"
#include "backends/cuda/calls.hpp"
#include "backends/cuda/filler.hpp"
#include "backends/cuda/host_results.hpp"
#include "backends/cuda/interim_store.hpp"
#include "backends/cuda/load_gate.hpp"
#include "backends/cuda/managed_rules.hpp"
#include "backends/cuda/pending_versions.hpp"
#include "backends/cuda/staging.hpp"

namespace falx::backends::cuda {

/// What the streams of one GPU share.
struct gpu {
  gpu(CUdevice device, const selection::device_description& facts, managed_rules rules)
      : description(facts), managed(rules), primary(device) {}

  const selection::device_description& description;
  const managed_rules managed;
  context primary;
  event_clock<calls> clock;
  load_gate loads;
  batch_permit batches{primary};
  pending_versions versions{primary, loads, batches};
  interim_store interim{primary, description};
  filler fills{primary};
  staging pageable_copies{primary};
  host_results results;
  /// Graphs are captured from this stream, one at a time. It lasts because a native library may keep its handle.
  owned_stream capture_stream;
  std::mutex capturing;
};

/// Wraps the CUDA stream `adopted`, which stays the user's, or a new one if that is null. The GPU must outlive it.
std::unique_ptr<stream> make_stream(gpu& where, CUstream adopted);
/// Makes a stream with the GPU's highest priority. CUDA's default is its lowest.
std::unique_ptr<stream> make_high_priority_stream(gpu& where);

} // namespace falx::backends::cuda

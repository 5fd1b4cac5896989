#pragma once

#include "runtime/devices/device_impl.hpp"
#include "runtime/memory/pool.hpp"
#include "runtime/scheduler/kernel_outputs.hpp"
#include "runtime/scheduler/stream_set.hpp"
#include "support/growing_list.hpp"

namespace falx::detail {

/// What the runtime keeps for a device that has been used. It is never destroyed, and making it opens nothing.
struct device_state {
  device_state(device_impl& described);

  bool is_host() const { return device.platform.backend.is_host; }
  /// Whether its driver has a context for it already.
  bool is_open() const { return memory.has_allocated() || streams.all().begin() != streams.all().end(); }

  device_impl& device;
  memory_pool memory;
  stream_stock streams;
  /// For the copies that no queue of this device asked for.
  const std::shared_ptr<stream_set> own_streams;
  output_turns outputs;
};

device_state& state_of(device_impl& device);
const growing_list<device_state>& used_devices();

/// The device that stands for a context: one that is open already, or else the one that this process would choose.
device_impl& main_device(context_impl& context);

} // namespace falx::detail

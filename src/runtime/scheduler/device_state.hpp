#pragma once

#include "runtime/devices/device_impl.hpp"
#include "runtime/dispatch/stream_stock.hpp"
#include "runtime/memory/usm_table.hpp"
#include "runtime/scheduler/kernel_outputs.hpp"
#include "runtime/scheduler/stream_set.hpp"
#include "support/growing_list.hpp"

namespace falx::detail {

/// What the runtime keeps for a device that has been used. It is never destroyed, and making it calls no driver.
struct device_state {
  device_state(device_impl& described);

  bool is_host() const { return device.platform.backend.is_host; }
  /// Whether its driver has a context for it already.
  bool is_open() const { return memory.has_allocated() || streams.has_lent(); }

  device_impl& device;
  memory_pool memory;
  usm_table usm;
  stream_stock streams;
  /// These streams copy buffers for a host accessor, or for a queue of another device.
  const std::shared_ptr<stream_set> own_streams;
  output_turns outputs;
};

device_state& state_of(device_impl& device);
const growing_list<device_state>& used_devices();

/// Returns the device that stands for a context: one that is open already, or else the one that this process would
/// choose.
device_impl& main_device(context_impl& context);

} // namespace falx::detail

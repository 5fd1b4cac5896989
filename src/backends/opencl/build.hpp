#pragma once

// What a driver is asked to build for a kernel. These functions call no driver.

#include "backends/opencl/facts.hpp"
#include "backends/opencl/module.hpp"

namespace falx::backends::opencl {

/// Returns 0 if the driver may choose.
std::uint32_t sub_group_size_for(const image::kernel& kernel, const image::code& code, const device_facts& facts);

/// `flat` and `usual` describe the launch, as `image::spirv_switch` says.
switch_set switches_for(const device_facts& facts, bool flat, bool usual);

module_fit fit_for(const image::code& code, const device_facts& facts, std::uint32_t sub_group_size,
                   switch_set switches);

/// Whether the driver may double a kernel's registers when it runs short. Intel's GPUs from Ponte Vecchio on can, but
/// then hold only half as many work-items in a group. `group_items` is 0 if it is not yet known.
bool may_double_registers(const device_facts& facts, std::uint64_t group_items);

/// The number of work-items in the group that the kernel requires, or 0.
std::uint64_t required_group_items(const image::kernel& kernel, const image::code& code);

/// The options of `clBuildProgram`.
std::string build_options(const device_facts& facts, bool doubles_registers);

} // namespace falx::backends::opencl

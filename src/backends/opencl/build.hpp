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

/// The options of `clBuildProgram`.
std::string build_options(const device_facts& facts);

} // namespace falx::backends::opencl

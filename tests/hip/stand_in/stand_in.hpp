#pragma once

// A stand-in for libamdhip64. Commands run at once. All memory is the process's own, and copies and fills work. Kernels
// do nothing, unless an executor runs them.
//
//   STAND_IN_HIP_GPUS=gfx90a,gfx1103   The GPUs, by target ID (default none). Their ids are all d0, all d1..., and
//   their
//                                      PCI addresses 0000:40:00.0, 0000:41:00.0... RDNA 2 and APUs have no id.
//   STAND_IN_HIP_UNITS=2               Each GPU's compute units (default 104).
//   STAND_IN_HIP_MIB=64                Each GPU's memory (default 64 GiB).
//   STAND_IN_HIP_VERSION=50200000      The runtime's (default 7.0).
//   STAND_IN_HIP_MANAGED=0             They lack managed memory.
//   STAND_IN_HIP_PARTITIONS=1          They are partitions of one card, with one id and PCI functions 0, 1...
//   STAND_IN_HIP_EXECUTOR=LIBRARY      A library that defines `falx_stand_in_hip_run`.
//   STAND_IN_HIP_FAIL=RULE             As STAND_IN_CUDA_FAIL.
//   STAND_IN_HIP_LOG=FILE              Lines are appended, each after the process id: "load", "stream 2" (the GPU
//   counted
//                                      before masks), "module", "launch SYMBOL" and "fail CALL".
//
// It reads ROCR_VISIBLE_DEVICES, HIP_VISIBLE_DEVICES, CUDA_VISIBLE_DEVICES and HSA_OVERRIDE_GFX_VERSION as ROCm does.
// It refuses a code object for another processor, and a launch past HIP's limits or past those in the kernel's
// metadata. The copy named libamdhip64.so.5 lacks the functions that came after ROCm 5.2. A test that links the library
// may also use the functions below.

#include <array>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#pragma GCC visibility push(default)

/// An executor runs one launch to its end, and returns 0 or a hipError_t. `image` is the ELF code object, and stays the
/// same while its module is loaded. `parameters` points to each of the kernel's, whose sizes are in the metadata. The
/// stand-in looks for this function in STAND_IN_HIP_EXECUTOR, or else in the process, and makes one call at a time.
extern "C" int falx_stand_in_hip_run(const void* image, const char* symbol, const unsigned blocks[3],
                                     const unsigned block_size[3], unsigned local_bytes, void** parameters);

namespace stand_in_hip {

using executor = std::function<decltype(falx_stand_in_hip_run)>;

/// Takes the place of any other executor. An empty one undoes that.
void set_executor(executor function);

/// Returns a code object with no code, whose metadata lists these kernels.
std::string code_object(const std::string& target_id, const std::vector<std::string>& symbols);

/// The number of allocations, streams, events and modules that exist.
long live_objects();
/// The names of the calls since the last time, in order, with a number after some. Older ones are forgotten.
std::vector<std::string> take_calls();

// These are as in the stand-in for CUDA.
void fail(const std::string& rule);
bool has_failed();
void hold_next_call(const std::string& name);
void wait_until_held();
void release_call();
void prolong_next_kernel();
int end_kernel();
std::function<void()> capture(std::uintptr_t stream, const std::function<void()>& record);

} // namespace stand_in_hip
#pragma GCC visibility pop

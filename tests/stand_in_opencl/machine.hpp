#pragma once

// An OpenCL loader with drivers that exist only as descriptions. Memory, copies and fills are real; kernels do nothing.
//
// STAND_IN_OPENCL lists its platforms, separated by commas; unset or "server" is "cpu,gpu,accelerator,nvidia,old".
//   cpu          C0
//   gpu          G0 and G1, of 8 GiB and two tiles each. They have the rules of Intel's GPU driver: a tile must be in
//                its context, an allocation of more than 4 GiB needs a flag, and a copy that touches the memory of
//                another card aborts. They heed ZE_FLAT_DEVICE_HIERARCHY=FLAT, and a ZE_AFFINITY_MASK of one entry.
//   laptop       L0, an integrated GPU as Debian 12's release of that driver has it: no fp64, and SPIR-V 1.2
//   accelerator  A0, without fp64, fp16, sub-group exchanges, denormals, or more than the least of atomics
//   nvidia       N0 to N3 of 80 GiB, without SPIR-V; UUIDs of all a0 to all a3; PCI 0000:10:00.0 to 0000:13:00.0
//   amd          a gfx90a without SPIR-V, at PCI 0000:40:00.0
//   old          a CPU without SPIR-V
//   svm          S0, a GPU with coarse-grained SVM alone and SPIR-V 1.2
//   buffers      B0, a GPU with SPIR-V but neither USM nor SVM
//   broken       a platform that cannot list its devices
//   empty        a platform with no device
// STAND_IN_OPENCL_FAIL makes calls return CL_OUT_OF_RESOURCES: every call of "NAME", its Nth with "NAME:N", or the Nth
// of all with "N". Calls that release something neither fail nor count. The variable is read at every call.
// STAND_IN_OPENCL_HANG and STAND_IN_OPENCL_CRASH name a call that never returns, and one that ends the process by
// SIGSEGV. STAND_IN_OPENCL_LOG names a file that gets a line for each call, after "loaded". A context's line names its
// devices, a program's has a hash of its SPIR-V and any sub-group size that it asks for, and a build's has its options.
// A copy's names its queue's device, and says "early" if Intel's driver could read the source before earlier commands
// end. As real drivers do, it shuts down in an exit handler that it registers when it is first asked for its platforms.

#include <CL/cl_ext.h>

#include <atomic>
#include <cstring>
#include <map>
#include <string>
#include <vector>

/// The answers to one object's queries.
class answers {
public:
  template <typename T> void set(cl_uint key, const T& value) {
    m_values[key].assign(reinterpret_cast<const char*>(&value), sizeof value);
  }
  void set_text(cl_uint key, const std::string& text) { m_values[key] = text + '\0'; }
  std::string text(cl_uint key) const { return m_values.at(key).c_str(); }
  cl_int reply(cl_uint key, size_t size, void* value, size_t* needed) const;

private:
  std::map<cl_uint, std::string> m_values;
};

struct _cl_device_id : answers {
  std::vector<cl_device_id> tiles;
  cl_device_id card = this;
  cl_uint units = 0;
  bool is_intel_gpu = false;
  cl_ulong usual_allocation_bytes = 0;
};

struct _cl_platform_id : answers {
  std::vector<cl_device_id> devices;
  bool broken = false;
};

namespace stand_in {

const std::vector<cl_platform_id>& platforms();

void log(const std::string& line);
/// Logs the call, and says whether it is to fail.
bool fails(const char* call, const std::string& details = {});

/// Every call fails from then on.
void shut_down();

/// Handles and allocations that have not been released.
extern std::atomic<long> live;

/// Whether the device may be used with the context.
bool is_associated(cl_context context, cl_device_id device);

/// Returns what the log says of a copy in a queue of this device. Aborts where Intel's driver does.
std::string check_copy(cl_device_id device, const void* to, const void* from, bool has_wait_list);

} // namespace stand_in

extern "C" long stand_in_opencl_live_objects();
/// Counts calls from 0 again, and returns how many there were.
extern "C" long stand_in_opencl_restart_count();

#define STAND_IN_CALL(...)                                                                                             \
  if (stand_in::fails(__func__ __VA_OPT__(, ) __VA_ARGS__)) return CL_OUT_OF_RESOURCES

#include "backends/opencl/capabilities.hpp"

#include "backends/opencl/query.hpp"

namespace falx::backends::opencl {
namespace {

using sycl::memory_order;
using sycl::memory_scope;
using sycl::info::fp_config;

template <typename Value> using bit_name = std::pair<cl_bitfield, Value>;

constexpr bit_name<fp_config> fp_bits[] = {
    {CL_FP_DENORM, fp_config::denorm},
    {CL_FP_INF_NAN, fp_config::inf_nan},
    {CL_FP_ROUND_TO_NEAREST, fp_config::round_to_nearest},
    {CL_FP_ROUND_TO_ZERO, fp_config::round_to_zero},
    {CL_FP_ROUND_TO_INF, fp_config::round_to_inf},
    {CL_FP_FMA, fp_config::fma},
    {CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT, fp_config::correctly_rounded_divide_sqrt},
    {CL_FP_SOFT_FLOAT, fp_config::soft_float}};

constexpr bit_name<memory_order> order_bits[] = {{CL_DEVICE_ATOMIC_ORDER_RELAXED, memory_order::relaxed},
                                                 {CL_DEVICE_ATOMIC_ORDER_ACQ_REL, memory_order::acquire},
                                                 {CL_DEVICE_ATOMIC_ORDER_ACQ_REL, memory_order::release},
                                                 {CL_DEVICE_ATOMIC_ORDER_ACQ_REL, memory_order::acq_rel},
                                                 {CL_DEVICE_ATOMIC_ORDER_SEQ_CST, memory_order::seq_cst}};

/// A scope serves the narrower ones.
constexpr bit_name<memory_scope> scope_bits[] = {{CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP, memory_scope::work_item},
                                                 {CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP, memory_scope::sub_group},
                                                 {CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP, memory_scope::work_group},
                                                 {CL_DEVICE_ATOMIC_SCOPE_DEVICE, memory_scope::device},
                                                 {CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES, memory_scope::system}};

template <typename Value, std::size_t Count>
std::vector<Value> values_in(cl_bitfield bits, const bit_name<Value> (&names)[Count]) {
  std::vector<Value> values;
  for (const auto& [bit, value] : names)
    if ((bits & bit) != 0) values.push_back(value);
  return values;
}

} // namespace

device_capabilities capabilities_of(cl_device_id device, const selection::device_description& facts) {
  const auto ask = FALX_OPENCL_QUERY(clGetDeviceInfo, device);
  const auto arithmetic = [&](cl_uint key) { return values_in(ask.get_or<cl_bitfield>(key, 0), fp_bits); };
  // Without atomics on shared memory, OpenCL lets the widest scope mean no more than the device.
  const bool reaches_host = (facts.aspects & (image::bit(sycl::aspect::usm_atomic_host_allocations) |
                                              image::bit(sycl::aspect::usm_atomic_shared_allocations))) != 0;
  const auto model = [&](cl_uint key) -> device_capabilities::memory_model {
    // OpenCL 2 has no such query, and requires every order and scope.
    cl_bitfield bits = ask.get_or(key, ~cl_bitfield{0});
    if (!reaches_host) bits &= ~cl_bitfield{CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES};
    return {values_in(bits, order_bits), values_in(bits, scope_bits)};
  };
  return {.single_fp = arithmetic(CL_DEVICE_SINGLE_FP_CONFIG),
          .half_fp = arithmetic(CL_DEVICE_HALF_FP_CONFIG),
          .double_fp = arithmetic(CL_DEVICE_DOUBLE_FP_CONFIG),
          .atomics = model(CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES),
          .fences = model(CL_DEVICE_ATOMIC_FENCE_CAPABILITIES),
          .work_group_independent_forward_progress = false, // OpenCL promises none.
          .opencl = {{ask.text(CL_DEVICE_PROFILE), ask.text(CL_DEVICE_OPENCL_C_VERSION)}}};
}

} // namespace falx::backends::opencl

#pragma once

// SPIR-V's built-in variables, which DPC++'s code reads through functions. Its x axis varies fastest, as axis 0 does.

#include <sycl/detail/builtins.hpp>
#include <sycl/detail/spirv/operands.hpp>

#define FALX_AXIS(name, builtin, letter, axis)                                                                         \
  inline std::size_t __spirv_##name##_##letter() { return builtin(axis); }
#define FALX_BY_AXIS(name, builtin)                                                                                    \
  FALX_REDECLARABLE std::size_t __spirv_BuiltIn##name(falx::spirv::operand axis) noexcept {                            \
    return builtin(axis.word);                                                                                         \
  }                                                                                                                    \
  FALX_AXIS(name, builtin, x, 0) FALX_AXIS(name, builtin, y, 1) FALX_AXIS(name, builtin, z, 2)
FALX_BY_AXIS(GlobalInvocationId, __falx_global_id)
FALX_BY_AXIS(GlobalSize, __falx_global_size)
FALX_BY_AXIS(LocalInvocationId, __falx_local_id)
FALX_BY_AXIS(WorkgroupSize, __falx_local_size)
FALX_BY_AXIS(WorkgroupId, __falx_group_id)
FALX_BY_AXIS(NumWorkgroups, __falx_group_count)
#undef FALX_BY_AXIS
#undef FALX_AXIS

#define FALX_OF_SUB_GROUP(name, builtin)                                                                               \
  inline std::uint32_t __spirv_##name() { return builtin(); }                                                          \
  inline std::uint32_t __spirv_BuiltIn##name() { return builtin(); }
FALX_OF_SUB_GROUP(SubgroupLocalInvocationId, __falx_sub_group_lane)
FALX_OF_SUB_GROUP(SubgroupSize, __falx_sub_group_size)
FALX_OF_SUB_GROUP(SubgroupMaxSize, __falx_sub_group_width)
FALX_OF_SUB_GROUP(SubgroupId, __falx_sub_group_id)
FALX_OF_SUB_GROUP(NumSubgroups, __falx_sub_group_count)
#undef FALX_OF_SUB_GROUP

// Each returns the pointer if it points into that kind of memory, and otherwise null.
template <typename Object>
Object* __spirv_GenericCastToPtrExplicit_ToLocal(Object* pointer, falx::spirv::operand /*kind*/) noexcept {
  return __falx_is_local(const_cast<const void*>(static_cast<const volatile void*>(pointer))) ? pointer : nullptr;
}
template <typename Object>
Object* __spirv_GenericCastToPtrExplicit_ToPrivate(Object* pointer, falx::spirv::operand /*kind*/) noexcept {
  return __falx_is_private(const_cast<const void*>(static_cast<const volatile void*>(pointer))) ? pointer : nullptr;
}
template <typename Object>
Object* __spirv_GenericCastToPtrExplicit_ToGlobal(Object* pointer, falx::spirv::operand kind) noexcept {
  const bool elsewhere = __spirv_GenericCastToPtrExplicit_ToLocal(pointer, kind) != nullptr ||
                         __spirv_GenericCastToPtrExplicit_ToPrivate(pointer, kind) != nullptr;
  return elsewhere ? nullptr : pointer;
}

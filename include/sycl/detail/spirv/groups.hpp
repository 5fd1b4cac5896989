#pragma once

// SPIR-V's barriers, shuffles, votes, reductions and scans.

#include <sycl/detail/execution_model.hpp>
#include <sycl/detail/spirv/operands.hpp>
#include <sycl/detail/values.hpp>

#include <type_traits>

namespace falx::spirv {

/// Calls the function with the work-group or the sub-group, as the execution scope says.
template <typename Function> auto with_group(operand execution, const Function& function) {
  namespace here = sycl::ext::oneapi::this_work_item;
  return execution.is_sub_group() ? function(here::get_sub_group()) : function(here::get_work_group<3>());
}

/// `Number` is the type that the instruction takes its operand for, which may differ from `Value` in its sign.
template <typename Number, template <typename> typename Op, typename Value>
Value combine(operand execution, operand kind, Value value) {
  return static_cast<Value>(spirv::with_group(execution, [&](auto group) {
    const auto number = static_cast<Number>(value);
    switch (static_cast<__spv::GroupOperation>(kind.word)) {
    case __spv::GroupOperation::InclusiveScan: return sycl::inclusive_scan_over_group(group, number, Op<Number>{});
    case __spv::GroupOperation::ExclusiveScan: return sycl::exclusive_scan_over_group(group, number, Op<Number>{});
    default: return sycl::reduce_over_group(group, number, Op<Number>{});
    }
  }));
}

using ballot = std::uint32_t __attribute__((ext_vector_type(4)));

} // namespace falx::spirv

FALX_REDECLARABLE void __spirv_MemoryBarrier(falx::spirv::operand memory, falx::spirv::operand semantics) noexcept {
  __falx_fence(semantics.order(), memory.scope());
}

FALX_REDECLARABLE void __spirv_ControlBarrier(falx::spirv::operand execution, falx::spirv::operand memory,
                                              falx::spirv::operand semantics) noexcept {
  // A barrier by itself orders memory among the work-items that it joins.
  const bool is_wider = memory.word < execution.word && semantics.order() != sycl::memory_order::relaxed;
  if (is_wider) __falx_fence(sycl::memory_order::seq_cst, memory.scope());
  if (execution.is_sub_group())
    __falx_sub_group_barrier();
  else
    __falx_barrier();
  if (is_wider) __falx_fence(sycl::memory_order::seq_cst, memory.scope());
}

template <typename Value> Value __spirv_SubgroupShuffleINTEL(Value value, std::uint32_t lane) noexcept {
  return falx::detail::shuffle(value, lane);
}
template <typename Value> Value __spirv_SubgroupShuffleXorINTEL(Value value, std::uint32_t mask) noexcept {
  return falx::detail::shuffle(value, __falx_sub_group_lane() ^ mask);
}
// These two shift a sequence that is twice as long as a sub-group.
template <typename Value>
Value __spirv_SubgroupShuffleDownINTEL(Value current, Value next, std::uint32_t delta) noexcept {
  const std::uint32_t place = __falx_sub_group_lane() + delta;
  const Value low = falx::detail::shuffle(current, place % __falx_sub_group_width());
  const Value high = falx::detail::shuffle(next, place % __falx_sub_group_width());
  return place < __falx_sub_group_width() ? low : high;
}
template <typename Value>
Value __spirv_SubgroupShuffleUpINTEL(Value previous, Value current, std::uint32_t delta) noexcept {
  return __spirv_SubgroupShuffleDownINTEL(previous, current, __falx_sub_group_width() - delta);
}

// The first overload has the signature with which SYCLomatic's headers declare these again.
#define FALX_SHUFFLE(name, source)                                                                                     \
  template <typename Value>                                                                                            \
  Value __spirv_GroupNonUniform##name(__spv::Scope::Flag /*execution*/, Value value, unsigned given) noexcept {        \
    return falx::detail::shuffle(value, source);                                                                       \
  }                                                                                                                    \
  template <typename Value>                                                                                            \
  Value __spirv_GroupNonUniform##name(falx::spirv::operand /*execution*/, Value value, unsigned given) noexcept {      \
    return __spirv_GroupNonUniform##name(__spv::Scope::Subgroup, value, given);                                        \
  }
FALX_SHUFFLE(Broadcast, given)
FALX_SHUFFLE(Shuffle, given)
FALX_SHUFFLE(ShuffleXor, __falx_sub_group_lane() ^ given)
FALX_SHUFFLE(ShuffleUp, __falx_sub_group_lane() - given)
FALX_SHUFFLE(ShuffleDown, __falx_sub_group_lane() + given)
#undef FALX_SHUFFLE

FALX_REDECLARABLE falx::spirv::ballot __spirv_GroupNonUniformBallot(falx::spirv::operand /*execution*/,
                                                                    bool vote) noexcept {
  const std::uint64_t votes = __falx_ballot(vote);
  return {static_cast<std::uint32_t>(votes), static_cast<std::uint32_t>(votes >> 32), 0, 0};
}
FALX_REDECLARABLE bool __spirv_GroupNonUniformAny(falx::spirv::operand /*execution*/, bool vote) noexcept {
  return __falx_ballot(vote) != 0;
}
FALX_REDECLARABLE bool __spirv_GroupNonUniformAll(falx::spirv::operand /*execution*/, bool vote) noexcept {
  return __falx_ballot(!vote) == 0;
}
FALX_REDECLARABLE bool __spirv_GroupNonUniformElect(falx::spirv::operand /*execution*/) noexcept {
  return static_cast<std::uint32_t>(__builtin_ctzll(__falx_ballot(true))) == __falx_sub_group_lane();
}

FALX_REDECLARABLE bool __spirv_GroupAny(falx::spirv::operand execution, bool vote) noexcept {
  return falx::spirv::with_group(execution, [&](auto group) { return sycl::any_of_group(group, vote); });
}
FALX_REDECLARABLE bool __spirv_GroupAll(falx::spirv::operand execution, bool vote) noexcept {
  return !__spirv_GroupAny(execution, !vote);
}
template <typename Value>
Value __spirv_GroupBroadcast(falx::spirv::operand execution, Value value, std::size_t source) noexcept {
  return falx::spirv::with_group(execution, [&](auto group) {
    return sycl::group_broadcast(group, value, static_cast<typename decltype(group)::linear_id_type>(source));
  });
}

#define FALX_COMBINE(name, number_t, operation)                                                                        \
  template <typename Value>                                                                                            \
  Value __spirv_Group##name(falx::spirv::operand execution, falx::spirv::operand kind, Value value) noexcept {         \
    return falx::spirv::combine<number_t<Value>, sycl::operation>(execution, kind, value);                             \
  }
FALX_COMBINE(IAdd, std::make_unsigned_t, plus)
FALX_COMBINE(FAdd, falx::spirv::same_t, plus)
FALX_COMBINE(SMin, std::make_signed_t, minimum)
FALX_COMBINE(UMin, std::make_unsigned_t, minimum)
FALX_COMBINE(FMin, falx::spirv::same_t, minimum)
FALX_COMBINE(SMax, std::make_signed_t, maximum)
FALX_COMBINE(UMax, std::make_unsigned_t, maximum)
FALX_COMBINE(FMax, falx::spirv::same_t, maximum)
#undef FALX_COMBINE

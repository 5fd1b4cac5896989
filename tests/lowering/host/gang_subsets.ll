; A subset's collectives become those of the sub-group in a gang, and yields in scalar code.
; RUN: lower host host_levels=3 show=gang-subsets | check
; RUN: lower host show=keep-in-step | check --check-prefix=SCALAR

; CHECK: call i64 @__falx_ballot(i1 true)
; CHECK: call i32 @__falx_shuffle_32
; CHECK: call i64 @__falx_ballot
; CHECK: and i32
; CHECK: call void @__falx_sub_group_barrier
; SCALAR: call void @__falx_sub_group_barrier
; SCALAR-COUNT-3: call void @falx.arrive
; SCALAR-NOT: @__falx_subset
define void @subsets(ptr %arguments) #91 {
  %p = load ptr, ptr %arguments
  %lane = call i32 @__falx_sub_group_lane()
  %members = call i32 @__falx_tangle()
  %x = call i32 @__falx_subset_shuffle(i32 %lane, i32 1, i32 %members)
  %is_own = icmp eq i32 %x, %lane
  %votes = call i32 @__falx_subset_ballot(i1 %is_own, i32 %members)
  call void @__falx_subset_barrier(i32 %members)
  store i32 %votes, ptr %p
  ret void
}

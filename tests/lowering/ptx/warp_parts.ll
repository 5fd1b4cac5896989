; A sub-group of 8 is a quarter of a warp. Its exchanges name only its own threads, and a subset's only its members.
; RUN: lower ptx show=entry | check
; RUN: lower ptx show=relative-shuffles | check --check-prefix=RELATIVE

; CHECK: %[[FIRST:.*]] = and i32 %{{.*}}, 24
; CHECK: %[[THREADS:.*]] = shl i32 255, %[[FIRST]]
; CHECK: shfl.sync.idx.i32(i32 %[[THREADS]], {{.*}}, i32 6175)
; CHECK: %[[VOTES:.*]] = call i32 @llvm.nvvm.vote.ballot.sync
; CHECK: %[[OWN:.*]] = lshr i32 %[[VOTES]]
; CHECK: and i32 %[[OWN]], 255
; CHECK: %[[MEMBERS:.*]] = shl i32 %x,
; CHECK: bar.warp.sync(i32 %[[MEMBERS]])
; RELATIVE: shfl.sync.bfly.i32({{.*}}, i32 4, i32 6175)
define void @quarters(ptr %args) #91 "falx.sub-group-size"="8" {
  %p = load ptr, ptr %args
  %x = load i32, ptr %p
  %lane = call i32 @__falx_sub_group_lane()
  %across = xor i32 %lane, 4
  %y = call i32 @__falx_shuffle_32(i32 %x, i32 %across)
  %is_zero = icmp eq i32 %y, 0
  %votes = call i64 @__falx_ballot(i1 %is_zero)
  call void @__falx_subset_barrier(i32 %x)
  store i64 %votes, ptr %p
  ret void
}

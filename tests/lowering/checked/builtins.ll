; Queries read the work-item's record and collectives call the checker. A loop with a tangle gets one more at its header,
; whose site comes after the loop's others.
; RUN: lower host show=check-builtins | check

; CHECK: load i32, ptr {{.*}}, !invariant.load
; CHECK: loop:
; CHECK: @__falx_check_collective({{.*}}, i64 1), i64 0, i32 0, i32 -1)
; CHECK: sometimes:
; CHECK: @__falx_check_collective(ptr @0, i64 0, i32 0, i32 -1)
; CHECK: done:
; CHECK: @__falx_check_collective({{.*}}, i64 2), i64 %{{.*}}, i32 3, i32 15)
define void @kernel(ptr %arguments) #0 {
entry:
  %lane = call i32 @__falx_sub_group_lane()
  br label %loop
loop:
  %round = phi i32 [ 0, %entry ], [ %next, %latch ]
  %next = add i32 %round, 1
  %is_own = icmp eq i32 %round, %lane
  br i1 %is_own, label %sometimes, label %latch
sometimes:
  %members = call i32 @__falx_tangle()
  br label %latch
latch:
  %again = icmp ult i32 %round, %lane
  br i1 %again, label %loop, label %done
done:
  %other = call i32 @__falx_subset_shuffle(i32 %lane, i32 3, i32 15)
  ret void
}

attributes #0 = { convergent "falx.checked" "falx.kernel"="nd_range" "falx.dimensions"="1" "falx.arguments"="64,8" }

; Scalar code yields between accesses to local memory that conflict, and at the end of a loop that yields.
; RUN: lower host show=keep-in-step | check

@tile = internal addrspace(3) global [64 x i32] undef
@other_tile = internal addrspace(3) global [64 x i32] undef

; CHECK-LABEL: define {{.*}}conflicts
; CHECK: store i32 1, ptr %own
; CHECK: call void @__falx_sub_group_barrier
; CHECK: %a = load
; CHECK-NEXT: %b = load
; CHECK: .again:
; CHECK: call void @__falx_sub_group_barrier
; CHECK: loop:
; CHECK: call void @__falx_sub_group_barrier
; CHECK: store i32 %i, ptr %own
define void @conflicts(ptr %arguments) #91 {
entry:
  %lane = call i32 @__falx_sub_group_lane()
  %own = getelementptr i32, ptr addrspacecast (ptr addrspace(3) @tile to ptr), i32 %lane
  %next = getelementptr i32, ptr %own, i32 1
  store i32 1, ptr %own
  %a = load i32, ptr %next
  %b = load i32, ptr %own
  br label %loop
loop:
  %i = phi i32 [ %a, %entry ], [ %more, %loop ]
  store i32 %i, ptr %own
  %more = add i32 %i, 1
  %again = icmp ult i32 %more, %b
  br i1 %again, label %loop, label %done
done:
  ret void
}

; A barrier orders these accesses already, and plain ones to global memory do not count.
; CHECK-LABEL: define {{.*}}ordered
; CHECK-NOT: @__falx_sub_group_barrier
; CHECK: ret i32
define void @ordered(ptr %arguments) #91 {
  %p = load ptr, ptr %arguments
  %lane = call i32 @__falx_sub_group_lane()
  %own = getelementptr i32, ptr addrspacecast (ptr addrspace(3) @other_tile to ptr), i32 %lane
  store i32 1, ptr %own
  call void @__falx_barrier()
  %a = load i32, ptr %own
  store i32 %a, ptr %p
  %b = load i32, ptr %own
  store i32 %b, ptr %p
  ret void
}

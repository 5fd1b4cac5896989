; Queries become parameters, or constants if the kernel fixes them. Barriers stay, and only loads of the arguments
; become invariant.
; RUN: lower host show=body | check

; CHECK: define internal i32 @"falx::asks"(
; CHECK: %p = load ptr, ptr %0, align 8, !invariant.load
; CHECK: %x = load i64, ptr %p, align 8{{$}}
; CHECK: call void @__falx_barrier()
; CHECK: store i64 %7, ptr %p
; CHECK: store i64 16, ptr %p
; CHECK: ret i32 -2
define void @asks(ptr %arguments) convergent "falx.kernel"="nd_range" "falx.group-size"="16,1,1" {
  %p = load ptr, ptr %arguments
  %x = load i64, ptr %p
  %id = call i64 @__falx_global_id(i32 0)
  %size = call i64 @__falx_local_size(i32 0)
  call void @__falx_barrier()
  store i64 %id, ptr %p
  store i64 %size, ptr %p
  ret void
}

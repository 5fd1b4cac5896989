; Of the loops that ask to be unrolled, the long one is kept for the CPU, and unrolled for a GPU.
; RUN: lower neutral | check
; RUN: lower neutral | falx-lower ptx - show=finish-unrolling | check --check-prefix=UNROLLED
; RUN: lower neutral disabled=keep-long-loops | check --check-prefix=UNROLLED

; CHECK-COUNT-50: store volatile i32 1,
; CHECK: phi
; CHECK: store volatile i32 2,
; CHECK-NOT: store
; CHECK: falx.loop.unroll.enable

; UNROLLED-NOT: phi
; UNROLLED-COUNT-900: store volatile i32 2,
define void @loops(ptr %arguments) "falx.kernel"="single_task" {
entry:
  %p = load ptr, ptr %arguments
  br label %short
short:
  %i = phi i32 [0, %entry], [%next.i, %short]
  store volatile i32 1, ptr %p
  %next.i = add i32 %i, 1
  %more.i = icmp ult i32 %next.i, 50
  br i1 %more.i, label %short, label %long, !llvm.loop !0
long:
  %j = phi i32 [0, %short], [%next.j, %long]
  store volatile i32 2, ptr %p
  %next.j = add i32 %j, 1
  %more.j = icmp ult i32 %next.j, 900
  br i1 %more.j, label %long, label %end, !llvm.loop !1
end:
  ret void
}

!0 = distinct !{!0, !2}
!1 = distinct !{!1, !2}
!2 = !{!"llvm.loop.unroll.enable"}

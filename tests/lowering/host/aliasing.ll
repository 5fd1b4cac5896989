; Alias scopes are always dropped. Type-based alias information is dropped too if work-items synchronise.
; RUN: lower host host_levels=3 show=gang-aliasing | check
; RUN: lower host show=scalar-aliasing | check

; CHECK-LABEL: falx::alone
; CHECK: store i32 1, {{.*}} !tbaa !{{[0-9]+$}}
define void @alone(ptr %arguments) #90 {
entry:
  %id = call i64 @__falx_global_id(i32 0)
  %p = load ptr, ptr %arguments
  %own = getelementptr i32, ptr %p, i64 %id
  store i32 1, ptr %own, !tbaa !0, !noalias !3
  ret void
}

; CHECK-LABEL: falx::together
; CHECK: store i32 1, {{.*}} align 4{{$}}
define void @together(ptr %arguments) #91 {
entry:
  %id = call i64 @__falx_global_id(i32 0)
  %p = load ptr, ptr %arguments
  %own = getelementptr i32, ptr %p, i64 %id
  store i32 1, ptr %own, !tbaa !0, !noalias !3
  call void @__falx_sub_group_barrier()
  ret void
}

!0 = !{!1, !1, i64 0}
!1 = !{!"int", !2, i64 0}
!2 = !{!"root"}
!3 = !{!4}
!4 = distinct !{!4, !5}
!5 = distinct !{!5}

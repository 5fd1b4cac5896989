; Groups merge if the kernel cannot tell them apart. Otherwise AVX-512 takes only rows that whole gangs fill.
; RUN: lower host host_levels=3 host_levels=4 | check
; RUN: lower host host_levels=3 host_levels=4 disabled=merge-groups | check --check-prefix=SEPARATE
; RUN: lower host host_levels=3 host_levels=4 disabled=whole-gangs | check --check-prefix=RAGGED

; CHECK: define {{.*}}falx::blind [AVX-512 x16]
; SEPARATE: define {{.*}}falx::blind [AVX-512 x16 whole]
define void @blind(ptr %arguments) #91 {
entry:
  %id = call i64 @__falx_global_id(i32 0)
  %p = load ptr, ptr %arguments
  %own = getelementptr i32, ptr %p, i64 %id
  store i32 1, ptr %own
  ret void
}

; CHECK: define {{.*}}falx::sees_group [AVX-512 x16 whole]
; RAGGED: define {{.*}}falx::sees_group [AVX-512 x16]
define void @sees_group(ptr %arguments) #91 {
entry:
  %id = call i64 @__falx_global_id(i32 0)
  %p = load ptr, ptr %arguments
  %own = getelementptr i32, ptr %p, i64 %id
  %group = call i64 @__falx_group_id(i32 0)
  store i64 %group, ptr %own
  ret void
}

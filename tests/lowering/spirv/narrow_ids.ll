; The driver is told that ids are small, if the kernel narrows one.
; RUN: lower spirv show=id-ranges | check
; RUN: lower spirv show=id-ranges disabled=id-ranges | check --check-prefix=OFF

; CHECK: unreachable, !falx.fact
; OFF-NOT: falx.fact
; OFF: define void @entry
; OFF-NOT: falx.fact
define void @narrows(ptr %args) #91 {
  %p = load ptr, ptr %args
  %i = call i64 @__falx_global_id(i32 0)
  %own = call i64 @__falx_local_id(i32 0)
  %short = trunc i64 %i to i32
  %at = getelementptr i32, ptr %p, i64 %own
  store i32 %short, ptr %at
  ret void
}

; CHECK-LABEL: define {{.*}}stays_wide(
; CHECK-NOT: falx.fact
define void @stays_wide(ptr %args) #91 {
  %p = load ptr, ptr %args
  %i = call i64 @__falx_global_id(i32 0)
  store i64 %i, ptr %p
  ret void
}

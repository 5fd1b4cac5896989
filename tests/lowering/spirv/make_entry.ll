; Only a range kernel checks its bounds.
; RUN: lower spirv show=entry | check

; CHECK-LABEL: define void @entry(
; CHECK: icmp ult
; CHECK: br i1
define void @range(ptr %args) #90 {
  %p = load ptr, ptr %args
  %i = call i64 @__falx_global_id(i32 0)
  store i64 %i, ptr %p
  ret void
}

; CHECK-LABEL: define void @entry(
; CHECK-NOT: br
; CHECK: __spirv_BuiltInGlobalInvocationId
define void @groups(ptr %args) #91 {
  %p = load ptr, ptr %args
  %i = call i64 @__falx_global_id(i32 0)
  store i64 %i, ptr %p
  ret void
}

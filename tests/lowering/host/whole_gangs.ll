; The sub-group's size is a constant in a version whose gangs are all full, and in no other.
; RUN: lower host host_levels=3 host_levels=4 show=normalize-flow | check

; CHECK: define {{.*}}falx::sizes
; CHECK: store i32 %{{[0-9]+}}, ptr
; CHECK: define {{.*}}falx::sizes
; CHECK: store i32 32, ptr
define void @sizes(ptr %arguments) #91 {
  %p = load ptr, ptr %arguments
  %size = call i32 @__falx_sub_group_size()
  store i32 %size, ptr %p
  ret void
}

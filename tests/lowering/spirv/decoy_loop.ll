; Only a kernel with a barrier or a loop gets the loop that works around PoCL's bug.
; RUN: lower spirv show=decoy-loop | check

; CHECK-LABEL: define void @entry(
; CHECK: NumWorkgroups
define void @synchronises(ptr %args) #91 {
  call void @__falx_barrier()
  ret void
}

; CHECK-LABEL: define void @entry(
; CHECK-NOT: NumWorkgroups
define void @straight(ptr %args) #91 {
  %p = load ptr, ptr %args
  store i32 1, ptr %p
  ret void
}

; A captured pointer points to global memory. One that is loaded from memory may point anywhere.
; RUN: lower ptx show=global-pointers | check
; RUN: lower ptx show=global-pointers disabled=global-pointers | check --check-prefix=OFF

; CHECK-LABEL: define {{.*}}chase(
; CHECK: addrspacecast ptr %p to ptr addrspace(1)
; CHECK-NOT: addrspacecast ptr %inner
; CHECK: store i32 1, ptr %inner
; OFF-NOT: addrspacecast
; OFF: ret void
define void @chase(ptr %args) #91 {
  %p = load ptr, ptr %args
  %inner = load ptr, ptr %p
  store i32 1, ptr %inner
  ret void
}

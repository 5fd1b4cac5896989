; A function that refers to local memory is inlined, and any other stays.
; RUN: lower host show=confine-local-memory | check --implicit-check-not=@helper

@tile = internal addrspace(3) global [64 x i32] undef

define internal void @helper() {
  store i32 2, ptr addrspacecast (ptr addrspace(3) @tile to ptr)
  ret void
}

define internal void @other(ptr %p) {
  store i32 3, ptr %p
  ret void
}

; CHECK-LABEL: define void @calls(
; CHECK: %[[TILE:.*]] = addrspacecast ptr addrspace(3) @tile to ptr
; CHECK: store i32 2, ptr %[[TILE]]
; CHECK: call void @other
define void @calls(ptr %arguments) #91 {
  %p = load ptr, ptr %arguments
  call void @helper()
  call void @other(ptr %p)
  ret void
}

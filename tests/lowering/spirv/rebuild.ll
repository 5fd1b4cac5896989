; Pointers get address spaces, booleans are stored as bytes, undefined values become zero, and unused parameters go.
; RUN: lower spirv show=rebuild | check

; CHECK: define spir_kernel void @falx_kernel(i64 %0) {
; CHECK: store volatile i8 {{.*}} ptr addrspace(1)
; CHECK: store volatile i32 0, ptr addrspace(4)
define void @stores(ptr %args) #91 {
  %p = load ptr, ptr %args
  %from_memory = load ptr, ptr %p
  store volatile i1 true, ptr %p
  store volatile i32 undef, ptr %from_memory
  ret void
}

; An access claims an alignment of at most 8 bytes.
; CHECK: load volatile float, {{.*}}, align 8
; CHECK: store volatile float {{.*}}, align 8
; CHECK: store volatile i16 1, {{.*}}, align 1
define void @aligned(ptr %args) #91 {
  %p = load ptr, ptr %args
  %x = load volatile float, ptr %p, align 64
  store volatile float %x, ptr %p, align 16
  store volatile i16 1, ptr %p, align 1
  ret void
}

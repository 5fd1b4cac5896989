; The launch's share starts at the first multiple of 128 after the kernel's own.
; RUN: lower amdgcn amdgcn_levels=2314 | llvm-readelf --notes - | check

@own = internal addrspace(3) global [33 x i32] undef
@falx.dynamic_local_memory = external addrspace(3) global [0 x i8]

; CHECK: .group_segment_fixed_size: 256
define void @kernel(ptr %args) #91 {
  %x = load volatile i32, ptr addrspace(3) @own
  store volatile i32 %x, ptr addrspace(3) @falx.dynamic_local_memory
  ret void
}

; Kernels take the two parameters of the ABI, and nothing hidden. Level 2314 is gfx90a, and 69888 is gfx11-generic.
; RUN: lower amdgcn amdgcn_levels=2314 show=entry | check
; RUN: lower amdgcn amdgcn_levels=2314 | llvm-readelf --file-header --notes - | check --check-prefixes=OBJECT,PLAIN
; RUN: lower amdgcn amdgcn_levels=69888 disabled=all | llvm-readelf --file-header --notes - | check --check-prefixes=OBJECT,GENERIC

; PLAIN: ABI Version: 2
; GENERIC: ABI Version: 4
; OBJECT: Type: DYN
; OBJECT-NOT: hidden
; OBJECT: .offset: 0
; OBJECT-NEXT: .size: 64
; OBJECT-NEXT: .value_kind: by_value
; OBJECT: .offset: 64
; OBJECT-NEXT: .size: 72
; OBJECT-NEXT: .value_kind: by_value
; OBJECT-NOT: hidden
; OBJECT: .max_flat_workgroup_size: 256
; OBJECT-NOT: hidden
; OBJECT: .max_flat_workgroup_size: 32
; OBJECT: .reqd_workgroup_size:
; PLAIN: .wavefront_size: 64
; GENERIC: .wavefront_size: 32

; CHECK-LABEL: amdgpu_kernel void @guarded(ptr addrspace(4) byref([64 x i8]) align 8
; CHECK: @llvm.amdgcn.workitem.id.x()
; CHECK: icmp uge i64
; CHECK: br i1
; CHECK: ret void
; CHECK: store i64
define void @guarded(ptr %args) #90 {
  %out = load ptr, ptr %args
  %id = call i64 @__falx_global_id(i32 0)
  store i64 %id, ptr %out
  ret void
}

; CHECK-LABEL: amdgpu_kernel void @fixed(
; CHECK-NOT: br
; CHECK: store i64 32,
define void @fixed(ptr %args) #0 {
  %out = load ptr, ptr %args
  %size = call i64 @__falx_local_size(i32 0)
  store i64 %size, ptr %out
  ret void
}
attributes #0 = { "falx.kernel"="nd_range" "falx.group-size"="32,1,1" }

; Only the kernels at fault are left out. Level 4352 is gfx1100.
; RUN: lower amdgcn amdgcn_levels=4352 2>&1 >/dev/null | check --implicit-check-not=kernel

@large = internal addrspace(3) global [65540 x i8] undef

; CHECK: kernel 0 is left out: it requires sub-groups of 64
define void @wide(ptr %args) #0 { ret void }

; CHECK: kernel 1 is left out: it requires 65540 bytes of local memory, and gfx1100 has 65536
define void @greedy(ptr %args) #91 {
  store volatile i8 0, ptr addrspace(3) @large
  ret void
}

define void @plain(ptr %args) #91 { ret void }

; CHECK: kernel 3 is left out: it uses an intrinsic, llvm.amdgcn.mfma.f32.4x4x1f32, that gfx1100 lacks
define void @for_cdna(ptr %args) #91 {
  %out = load ptr, ptr %args
  %x = call <4 x float> @llvm.amdgcn.mfma.f32.4x4x1f32(float 1.0, float 2.0, <4 x float> zeroinitializer, i32 0, i32 0, i32 0)
  store <4 x float> %x, ptr %out
  ret void
}
attributes #0 = { "falx.kernel"="nd_range" "falx.sub-group-size"="64" }

; A product of -0 keeps its sign as a half, so no instruction may add +0 to it. Level 2370 is gfx942.
; RUN: lower amdgcn amdgcn_levels=2370 | llvm-objdump -d - | check --implicit-check-not=mix

; CHECK: v_mul_f32
; CHECK: v_cvt_f16_f32
define void @kernel(ptr %args) #91 {
  %out = load ptr, ptr %args
  %x = load half, ptr %out
  %wide = fpext half %x to float
  %product = fmul float %wide, 0x404CA5DC20000000
  %narrow = fptrunc float %product to half
  store half %narrow, ptr %out
  ret void
}

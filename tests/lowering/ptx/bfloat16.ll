; Rounding to bfloat16, and arithmetic on bfloat16s, use the GPU's own instructions from sm_80.
; RUN: lower ptx ptx_levels=80 show=portable-bfloat16 | check
; RUN: lower ptx ptx_levels=80 | check --check-prefix=PTX
; RUN: lower ptx ptx_levels=80 show=portable-bfloat16 disabled=bfloat16-instructions | check --check-prefix=OFF
; RUN: lower ptx show=portable-bfloat16 disabled=newer-levels | check --check-prefix=OFF
; RUN: lower ptx ptx_levels=80 fast_math=1 | check --check-prefix=FAST

declare i16 @__falx_rounded_bfloat16(i16, float) nounwind memory(none)

; The pair is computed at once, and its product is rounded before the sum.
; CHECK-LABEL: define {{.*}}pair(
; CHECK: fmul bfloat
; CHECK: fadd bfloat %{{.*}}, 0xR4000
; PTX-LABEL: .entry pair(
; PTX-COUNT-2: fma.rn.bf16x2
; OFF-NOT: bfloat {{%|0x}}
; OFF: store i16 7
define void @pair(ptr %args) #91 {
  %p = load ptr, ptr %args
  %q = getelementptr i16, ptr %p, i64 1
  %a = load i16, ptr %p, align 4
  %b = load i16, ptr %q
  %a.word = zext i16 %a to i32
  %a.high = shl i32 %a.word, 16
  %a.real = bitcast i32 %a.high to float
  %a.square = fmul float %a.real, %a.real
  %c = call i16 @__falx_rounded_bfloat16(i16 7, float %a.square)
  %c.word = zext i16 %c to i32
  %c.high = shl i32 %c.word, 16
  %c.real = bitcast i32 %c.high to float
  %c.sum = fadd float %c.real, 2.0
  %first = call i16 @__falx_rounded_bfloat16(i16 7, float %c.sum)
  %b.word = zext i16 %b to i32
  %b.high = shl i32 %b.word, 16
  %b.real = bitcast i32 %b.high to float
  %b.square = fmul float %b.real, %b.real
  %d = call i16 @__falx_rounded_bfloat16(i16 7, float %b.square)
  %d.word = zext i16 %d to i32
  %d.high = shl i32 %d.word, 16
  %d.real = bitcast i32 %d.high to float
  %d.sum = fadd float %d.real, 2.0
  %second = call i16 @__falx_rounded_bfloat16(i16 7, float %d.sum)
  store i16 %first, ptr %p, align 4
  store i16 %second, ptr %q
  ret void
}

; CHECK-LABEL: define {{.*}}packed(
; CHECK: bitcast <2 x bfloat> %{{.*}} to i32
; PTX-LABEL: .entry packed(
; PTX: cvt.rn.bf16x2.f32
define void @packed(ptr %args) #91 {
  %p = load ptr, ptr %args
  %pair = load <2 x float>, ptr %p
  %x = extractelement <2 x float> %pair, i32 0
  %y = extractelement <2 x float> %pair, i32 1
  %a = call i16 @__falx_rounded_bfloat16(i16 7, float %x)
  %b = call i16 @__falx_rounded_bfloat16(i16 7, float %y)
  %low = zext i16 %a to i32
  %b.word = zext i16 %b to i32
  %high = shl i32 %b.word, 16
  %both = or i32 %high, %low
  store i32 %both, ptr %p
  ret void
}

; 257 is no bfloat16, and there is no instruction that divides.
; CHECK-LABEL: define {{.*}}in_float(
; CHECK: fptrunc float %sum to bfloat
; CHECK: fptrunc float %quotient to bfloat
; PTX-LABEL: .entry in_float(
; PTX: cvt.rn.bf16.f32
define void @in_float(ptr %args) #91 {
  %p = load ptr, ptr %args
  %word = load i32, ptr %p
  %high = and i32 %word, -65536
  %real = bitcast i32 %high to float
  %sum = fadd float %real, 257.0
  %first = call i16 @__falx_rounded_bfloat16(i16 7, float %sum)
  store volatile i16 %first, ptr %p
  %quotient = fdiv float %real, 3.0
  %second = call i16 @__falx_rounded_bfloat16(i16 7, float %quotient)
  store volatile i16 %second, ptr %p
  ret void
}

; Before sm_90, PTX has no conversion of a bfloat16 that flushes subnormal numbers.
; FAST-LABEL: .entry widened(
; FAST-NOT: cvt.ftz.f32.bf16
; FAST: mul{{.*}}.ftz.f32
define void @widened(ptr %args) #91 {
  %p = load ptr, ptr %args
  %narrow = load volatile bfloat, ptr %p
  %real = fpext bfloat %narrow to float
  %product = fmul float %real, 257.0
  store volatile float %product, ptr %p
  ret void
}

; RUN: host=aarch64 lower host host_levels=2 host_levels=3 disabled=double-gangs | check --implicit-check-not=llvm.masked
; RUN: host=aarch64 lower host host_levels=2 show=scalar-maths | check --check-prefix=SCALAR --implicit-check-not=is_fused

; NEON has no masked access and no gather, so inactive lanes use spare memory. Another architecture's level is ignored.
; CHECK-NOT: AVX2
; CHECK-LABEL: define {{.*}}divergent [NEON x8]
; CHECK: select <8 x i1> {{.*}}, <8 x ptr> {{.*}}, <8 x ptr>
define void @divergent(ptr %arguments) #90 {
entry:
  %id = call i64 @__falx_global_id(i32 0)
  %p = load ptr, ptr %arguments
  %own = getelementptr i32, ptr %p, i64 %id
  %x = load i32, ptr %own
  %wanted = icmp sgt i32 %x, 0
  br i1 %wanted, label %then, label %done
then:
  %other = getelementptr i32, ptr %p, i32 %x
  %y = load i32, ptr %other
  store i32 %y, ptr %own
  br label %done
done:
  ret void
}

; A shuffle looks bytes up in registers.
; CHECK-LABEL: define {{.*}}shuffles [NEON x
; CHECK: @llvm.aarch64.neon.tbl
define void @shuffles(ptr %arguments) #91 {
  %id = call i64 @__falx_global_id(i32 0)
  %p = load ptr, ptr %arguments
  %own = getelementptr i32, ptr %p, i64 %id
  %x = load i32, ptr %own
  %y = call i32 @__falx_shuffle_32(i32 %x, i32 %x)
  store i32 %y, ptr %own
  ret void
}

; A gang calls libfalx once for each of its registers. Every processor has FMA, so scalar code does not ask.
; CHECK-LABEL: define {{.*}}maths [NEON x8]
; CHECK: call <8 x float> @llvm.fma
; CHECK-COUNT-2: call <4 x float> @__falx_maths_cbrt_f4(
; SCALAR: call float @"falx::exp(float) [AArch64]"(
define void @maths(ptr %arguments) #90 {
  %data = load ptr, ptr %arguments
  %id = call i64 @__falx_global_id(i32 0)
  %at = getelementptr float, ptr %data, i64 %id
  %x = load float, ptr %at
  %power = call float @llvm.exp.f32(float %x)
  %root = call float @cbrtf(float %power)
  store float %root, ptr %at
  ret void
}

declare float @cbrtf(float) nounwind willreturn memory(none)

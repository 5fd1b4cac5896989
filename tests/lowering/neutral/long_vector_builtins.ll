; A target's built-in gets its long vectors as values, although each host's calling convention passes them in memory.
; RUN: host=aarch64 lower neutral | check --implicit-check-not=alloca

; CHECK-LABEL: define void @as_on_aarch64
; CHECK: [[SUM:%.*]] = load <16 x float>, ptr %p
; CHECK: [[NEW:%.*]] = call <16 x float> @llvm.amdgcn.mfma.f32.32x32x2f32({{.*}}, <16 x float> [[SUM]], i32 0, i32 1, i32 2)
; CHECK: store <16 x float> [[NEW]], ptr %p
define void @as_on_aarch64(ptr %arguments) #90 {
  %copy = alloca <16 x float>, align 16
  %result = alloca <16 x float>, align 16
  %p = load ptr, ptr %arguments
  %before = load <16 x float>, ptr %p
  store <16 x float> %before, ptr %copy, align 16
  call void @__builtin_amdgcn_mfma_f32_32x32x2f32(ptr sret(<16 x float>) %result, float 1.0, float 2.0, ptr %copy, i32 0, i32 1, i32 2)
  %after = load <16 x float>, ptr %result, align 16
  store <16 x float> %after, ptr %p
  ret void
}

; CHECK-LABEL: define void @as_on_x86
; CHECK: [[SUM:%.*]] = load <16 x float>, ptr %p
; CHECK: @llvm.amdgcn.mfma.f32.16x16x1f32({{.*}}, <16 x float> [[SUM]],
define void @as_on_x86(ptr %arguments) #90 {
  %p = load ptr, ptr %arguments
  %after = call <16 x float> @__builtin_amdgcn_mfma_f32_16x16x1f32(float 1.0, float 2.0, ptr byval(<16 x float>) %p, i32 0, i32 0, i32 0)
  store <16 x float> %after, ptr %p
  ret void
}

declare void @__builtin_amdgcn_mfma_f32_32x32x2f32(ptr sret(<16 x float>), float, float, ptr, i32, i32, i32) #0
declare <16 x float> @__builtin_amdgcn_mfma_f32_16x16x1f32(float, float, ptr byval(<16 x float>), i32, i32, i32) #0

attributes #0 = { "falx.target-builtin"="amdgcn" }

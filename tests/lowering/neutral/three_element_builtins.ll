; LLVM 21 has no such built-in.
; RUN: FileCheck --version | grep 'version 21' || host=aarch64 lower neutral | check

; AArch64 passes three elements as four.
; CHECK-LABEL: define void @of_three
; CHECK: @llvm.amdgcn.cvt.scale.pk16.f16.fp6(<3 x i32>
define void @of_three(ptr %p) #90 {
  %words = load <4 x i32>, ptr %p
  call void @__builtin_amdgcn_cvt_scale_pk16_f16_fp6(ptr sret(<16 x half>) %p, <4 x i32> %words, i32 1, i32 0)
  ret void
}

declare void @__builtin_amdgcn_cvt_scale_pk16_f16_fp6(ptr sret(<16 x half>), <4 x i32>, i32, i32) "falx.target-builtin"="amdgcn"

; Accurate maths comes from ROCm's library, and its absence is an error.
; RUN: (lower amdgcn amdgcn_levels=2314 show=maths 2>&1 || true) | check
; RUN: (lower amdgcn amdgcn_levels=2314 2>&1 || true) | check --check-prefix=ABSENT

; ABSENT: error: 'sin' on AMD GPUs needs ROCm's device libraries{{.*}}install the package rocm-device-libs

declare float @tgammaf(float)
declare float @expm1f(float)
declare double @modf(double, ptr)

; CHECK: call float @__ocml_sin_f32
; CHECK: call afn float @llvm.cos.f32
; CHECK: call float @llvm.sqrt.f32
; CHECK: call double @__ocml_tgamma_f64
; CHECK: call float @__ocml_expm1_f32
; CHECK: select
; CHECK: call double @__ocml_modf_f64(double %{{.*}}, ptr addrspace(5)
; CHECK: store double %{{.*}}, ptr %out
define void @kernel(ptr %args) #91 {
  %out = load ptr, ptr %args
  %x = load float, ptr %out
  %accurate = call float @llvm.sin.f32(float %x)
  %quick = call afn float @llvm.cos.f32(float %accurate)
  %root = call float @llvm.sqrt.f32(float %quick)
  %gamma = call float @tgammaf(float %root)
  %signed = call float @expm1f(float %gamma)
  %wide = fpext float %signed to double
  %fraction = call double @modf(double %wide, ptr %out)
  ret void
}

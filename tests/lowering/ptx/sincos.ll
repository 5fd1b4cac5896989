; A sine and a cosine of one value become one call, if they are in one block and are not approximate.
; RUN: lower ptx show=pair-sincos | check
; RUN: lower ptx show=pair-sincos disabled=pair-sincos | check --check-prefix=OFF

; CHECK-LABEL: define {{.*}}paired(
; CHECK: %[[BOTH:.*]] = call { double, double } @llvm.sincos.f64(double %x)
; CHECK-DAG: %[[SINE:.*]] = extractvalue { double, double } %[[BOTH]], 0
; CHECK-DAG: %[[COSINE:.*]] = extractvalue { double, double } %[[BOTH]], 1
; CHECK: fdiv {{.*}}double %[[SINE]], %[[COSINE]]
; OFF-NOT: sincos
; OFF: @llvm.cos.f64
define void @paired(ptr %args) #91 {
  %p = load ptr, ptr %args
  %x = load double, ptr %p
  %cosine = call double @llvm.cos.f64(double %x)
  %sine = call double @llvm.sin.f64(double %x)
  %ratio = fdiv double %sine, %cosine
  store double %ratio, ptr %p
  ret void
}

; CHECK-LABEL: define {{.*}}apart(
; CHECK-NOT: sincos
; CHECK: ret void
define void @apart(ptr %args) #91 {
  %p = load ptr, ptr %args
  %x = load float, ptr %p
  %quick_sine = call afn float @llvm.sin.f32(float %x)
  %quick_cosine = call afn float @llvm.cos.f32(float %x)
  %y = fadd float %quick_sine, %quick_cosine
  %sine = call float @llvm.sin.f32(float %y)
  %of_another = call float @llvm.cos.f32(float %sine)
  %positive = fcmp ogt float %of_another, 0.0
  br i1 %positive, label %sometimes, label %end
sometimes:
  %cosine = call float @llvm.cos.f32(float %y)
  store float %cosine, ptr %p
  br label %end
end:
  ret void
}

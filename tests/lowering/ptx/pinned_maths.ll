; The sine of a double passes through a convergent move, and that of a float does not.
; RUN: lower ptx show=pin-trigonometry | check
; RUN: lower ptx show=pin-trigonometry disabled=pin-trigonometry | check --check-prefix=OFF

; CHECK: %sine = call {{.*}}@llvm.sin.f64
; CHECK-NEXT: %[[PINNED:.*]] = call double asm "mov.f64 $0, $1;", "=d,d"(double %sine)
; CHECK-NEXT: fptrunc {{.*}}double %[[PINNED]]
; CHECK-NOT: mov.f64
; CHECK: ret void
; OFF-NOT: mov.f64
; OFF: ret void
define void @kernel(ptr %args) #91 {
  %p = load ptr, ptr %args
  %x = load double, ptr %p
  %sine = call double @llvm.sin.f64(double %x)
  %narrow = fptrunc double %sine to float
  %cosine = call float @llvm.cos.f32(float %narrow)
  store float %cosine, ptr %p
  ret void
}

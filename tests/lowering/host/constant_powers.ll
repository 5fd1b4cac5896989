; Only small whole exponents become products.
; RUN: lower host host_levels=3 show=constant-powers | check
; RUN: lower host host_levels=3 show=constant-powers disabled=constant-powers | check --check-prefix=OFF

; CHECK: [[SQUARE:%.*]] = fmul double %x, %x
; CHECK-NEXT: fmul double [[SQUARE]], %x
; CHECK-NEXT: @llvm.pow.f64({{.*}}, double 2.500000e+00)
; CHECK-NEXT: @llvm.pow.f64({{.*}}, double -2.000000e+00)
; CHECK-NEXT: @llvm.pow.f64({{.*}}, double 9.000000e+00)
; OFF-NOT: fmul
define void @powers(ptr %arguments) #90 {
  %p = load ptr, ptr %arguments
  %x = load double, ptr %p
  %cube = call double @llvm.pow.f64(double %x, double 3.0)
  %fraction = call double @llvm.pow.f64(double %cube, double 2.5)
  %negative = call double @llvm.pow.f64(double %fraction, double -2.0)
  %large = call double @llvm.pow.f64(double %negative, double 9.0)
  store double %large, ptr %p
  ret void
}

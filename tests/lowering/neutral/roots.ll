; Only kernels and exported functions stay visible, and a kernel's arguments are its own.
; RUN: lower neutral show=noalias-captures | check --check-prefixes=CHECK,ON
; RUN: lower neutral show=noalias-captures disabled=noalias-captures | check --check-prefixes=CHECK,OFF

; CHECK-NOT: @unused
define void @unused() {
  ret void
}

; CHECK: define internal float @erff.own(
define linkonce_odr float @erff(float %x) {
  ret float %x
}

; CHECK: define float @exported(
define float @exported(float %x) "falx.external" {
  %y = call float @erff(float %x)
  ret float %y
}

; ON: define void @kernel(ptr noalias nonnull %p)
; OFF: define void @kernel(ptr %p)
define void @kernel(ptr %p) #90 {
  ret void
}

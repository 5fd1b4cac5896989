; -ffast-math stays on the user's instructions. On the function, it would reach the maths that is inlined there later.
; RUN: lower neutral show=remove-host-details | check --implicit-check-not=unsafe-fp-math

; CHECK: fadd fast float
define void @sums(ptr %p) "falx.kernel"="single_task" "unsafe-fp-math"="true" {
  %x = load float, ptr %p
  %sum = fadd fast float %x, 1.0
  store float %sum, ptr %p
  ret void
}

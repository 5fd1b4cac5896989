; An invariant division stays in its loop if the function has very many loops, unless that is switched off.
; RUN: with_loops() { sed '/^;loop/,$d' "$test"; for n in $(seq "$1"); do sed -n "s/N/$n/g; s/^;loop //p" "$test"; done; echo 'ret void }'; }
; RUN: lower_both() { lower neutral "$@" | falx-lower host - host_levels=1 "$@"; }
; RUN: test=<(with_loops 3) lower_both | check --check-prefix=HOISTED
; RUN: test=<(with_loops 170) lower_both | check
; RUN: test=<(with_loops 170) lower_both disabled=skip-slow-passes | check --check-prefix=HOISTED

; CHECK: load volatile
; CHECK-NEXT: fdiv

; HOISTED: fdiv
; HOISTED: load volatile
; HOISTED-NOT: fdiv
; HOISTED: store volatile
define void @loops(ptr %arguments) "falx.kernel"="single_task" {
entry:
  %p = load ptr, ptr %arguments
  %x = load float, ptr %p
;loop   br label %loopN
;loop loopN:
;loop   %oldN = load volatile float, ptr %p
;loop   %limitN = fdiv float N.0, %x
;loop   store volatile float %limitN, ptr %p
;loop   %moreN = fcmp olt float %oldN, %limitN
;loop   br i1 %moreN, label %loopN, label %afterN
;loop afterN:

; A loop of constant length is unrolled, unless it has a pragma.
; RUN: lower ptx | check
; RUN: lower ptx disabled=unroll-loops show=unroll-loops | check --check-prefix=OFF

; CHECK-LABEL: .entry {{.*}}unrolled(
; CHECK-NOT: bra
; CHECK: +792]
; OFF-NOT: !llvm.loop
; OFF: ret void
define void @unrolled(ptr %args) #91 {
entry:
  %p = load ptr, ptr %args
  br label %loop
loop:
  %k = phi i64 [0, %entry], [%next, %loop]
  %at = getelementptr i64, ptr %p, i64 %k
  store i64 %k, ptr %at
  %next = add nuw i64 %k, 1
  %more = icmp ult i64 %next, 100
  br i1 %more, label %loop, label %end
end:
  ret void
}

; CHECK-LABEL: .entry {{.*}}kept(
; CHECK: bra
define void @kept(ptr %args) #91 {
entry:
  %p = load ptr, ptr %args
  br label %loop
loop:
  %k = phi i64 [0, %entry], [%next, %loop]
  %at = getelementptr i64, ptr %p, i64 %k
  store i64 %k, ptr %at
  %next = add nuw i64 %k, 1
  %more = icmp ult i64 %next, 100
  br i1 %more, label %loop, label %end, !llvm.loop !0
end:
  ret void
}

; Approximate maths is short, so a loop of it is unrolled four times as other short ones are.
; CHECK-LABEL: .entry {{.*}}approximates(
; CHECK: {{^\$L__BB[0-9_]+}}:
; CHECK-COUNT-5: ex2.approx
define void @approximates(ptr %args) #91 {
entry:
  %p = load ptr, ptr %args
  %count = load i64, ptr %p
  br label %loop
loop:
  %k = phi i64 [0, %entry], [%next, %loop]
  %at = getelementptr float, ptr %p, i64 %k
  %x = load float, ptr %at
  %power = call afn float @llvm.exp2.f32(float %x)
  %ratio = fdiv afn float %x, %power
  store float %ratio, ptr %at
  %next = add nuw i64 %k, 1
  %more = icmp ult i64 %next, %count
  br i1 %more, label %loop, label %end
end:
  ret void
}

!0 = distinct !{!0, !{!"llvm.loop.unroll.disable"}}

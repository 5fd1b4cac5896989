; A version that knows a loop's length may unroll what LLVM kept rolled, but not what the user did.
; RUN: lower ptx | check
; RUN: lower ptx disabled=mark-rolled-loops | check --check-prefix=OFF
; RUN: lower ptx disabled=mark-arguments | check --check-prefix=OFF
; OFF-NOT: rolled_loop at

; CHECK-LABEL: // records of has_remainder,
; CHECK: rolled_loop at {{[0-9]+}} '.pragma "nounroll";'
define void @has_remainder(ptr %args) #91 {
start:
  %p = load ptr, ptr %args
  %at8 = getelementptr i8, ptr %args, i64 8
  %count = load i32, ptr %at8
  br label %loop
loop:
  %k = phi i32 [0, %start], [%next, %loop]
  store volatile i32 %k, ptr %p
  %next = add nuw i32 %k, 1
  %more = icmp ult i32 %next, %count
  br i1 %more, label %loop, label %end
end:
  ret void
}

; CHECK-LABEL: // records of has_pragma,
; CHECK-NOT: rolled_loop
define void @has_pragma(ptr %args) #91 {
start:
  %p = load ptr, ptr %args
  %at8 = getelementptr i8, ptr %args, i64 8
  %count = load i32, ptr %at8
  br label %loop
loop:
  %k = phi i32 [0, %start], [%next, %loop]
  store volatile i32 %k, ptr %p
  %next = add nuw i32 %k, 1
  %more = icmp ult i32 %next, %count
  br i1 %more, label %loop, label %end, !llvm.loop !0
end:
  ret void
}

!0 = distinct !{!0, !{!"llvm.loop.unroll.disable"}}

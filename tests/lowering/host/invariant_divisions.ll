; A divisor that stays the same is inverted once.
; RUN: lower host host_levels=3 show=invariant-divisions disabled=vectorize | check
; RUN: lower host host_levels=3 show=invariant-divisions disabled=vectorize disabled=invariant-divisions | check --check-prefix=OFF

; CHECK-LABEL: define {{.*}}falx::by_argument [x86-64]
; CHECK: call i64 @llvm.umax.i64({{.*}}, i64 1)
; CHECK-NEXT: udiv i64 -1,
; CHECK-NOT: srem
; CHECK: mul nuw i128
; OFF-NOT: udiv i64 -1,
; OFF: srem i64
define void @by_argument(ptr %arguments) #90 {
  %p = load ptr, ptr %arguments
  %at.n = getelementptr i8, ptr %arguments, i64 8
  %n = load i64, ptr %at.n
  %id = call i64 @__falx_global_id(i32 0)
  %own = getelementptr i64, ptr %p, i64 %id
  %x = load i64, ptr %own
  %y = srem i64 %x, %n
  store i64 %y, ptr %own
  ret void
}

; CHECK-LABEL: define {{.*}}falx::by_element [x86-64]
; CHECK-NOT: udiv i64 -1,
; CHECK: udiv i64 1000,
define void @by_element(ptr %arguments) #90 {
  %p = load ptr, ptr %arguments
  %id = call i64 @__falx_global_id(i32 0)
  %own = getelementptr i64, ptr %p, i64 %id
  %x = load i64, ptr %own
  %y = udiv i64 1000, %x
  store i64 %y, ptr %own
  ret void
}

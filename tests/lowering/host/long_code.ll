; A very long kernel is cut into pieces, and gets no vector code for the launches that it is not written for.
; RUN: lower host host_levels=3 | check
; RUN: lower host host_levels=3 disabled=outline-pieces disabled=fewer-versions | check --check-prefix=OFF
; It stays whole if it asks whether a pointer is private, or if its variables are large.
; RUN: test=<(sed 's/;private//' "$test") lower host host_levels=3 | check --check-prefix=WHOLE
; RUN: test=<(sed 's/;large//' "$test") lower host host_levels=3 | check --check-prefix=WHOLE

; WHOLE-NOT: piece
; WHOLE: define {{.*}}falx::long [
; WHOLE-NOT: piece

; OFF-NOT: piece
; OFF: define {{.*}}falx::long [AVX2 x8]"
; OFF-NOT: piece

; CHECK-NOT: [AVX2 x8]
; CHECK: define {{.*}}falx::long [AVX2 x8 whole]"
; CHECK: call {{.*}}[AVX2 x8 whole] piece
; CHECK: define internal {{.*}}[AVX2 x8 whole] piece 1
; CHECK: mul <8 x i32>
; CHECK-NOT: [AVX2 x8]
define void @long(ptr %arguments) convergent "falx.kernel"="nd_range" "falx.dimensions"="2" "falx.sub-group-size"="8" {
entry:
  ;large %array = alloca [600000 x i8]
  %p = load ptr, ptr %arguments
  %id = call i64 @__falx_local_id(i32 0)
  %own = getelementptr i32, ptr %p, i64 %id
  %loaded = load i32, ptr %own
  %first = call i32 @__falx_shuffle_32(i32 %loaded, i32 %loaded)
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %x = phi i32 [%first, %entry], [%stirred, %loop]
  %high = lshr i32 %x, 7
  %mixed = xor i32 %x, %high
  %stirred = mul i32 %mixed, 12345
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 2100
  br i1 %more, label %loop, label %end, !llvm.loop !0
end:
  store i32 %stirred, ptr %own
  ;private %is = call i1 @__falx_is_private(ptr %p)
  ;private store volatile i1 %is, ptr %p
  ;large store volatile ptr %array, ptr %p
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.unroll.full"}

;private declare i1 @__falx_is_private(ptr)

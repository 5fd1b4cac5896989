; A constant leaves an index only if the sum cannot wrap.
; RUN: lower host host_levels=3 disabled=double-gangs show=vectorize disabled=simplify-cpu | check
; RUN: lower host host_levels=3 disabled=double-gangs show=vectorize disabled=simplify-cpu disabled=constant-offsets | check --check-prefix=OFF

; CHECK-LABEL: falx::neighbour
; CHECK: load <8 x float>
; CHECK-NOT: masked.gather
; OFF-NOT: load <8 x float>
; OFF: falx::may_wrap
define void @neighbour(ptr %arguments) #91 {
  %p = load ptr, ptr %arguments
  %id = call i64 @__falx_local_id(i32 0)
  %high = shl nuw i64 %id, 32
  %sum = add nuw i64 %high, 4294967296
  %offset = lshr exact i64 %sum, 30
  %at = getelementptr i8, ptr %p, i64 %offset
  %x = load float, ptr %at
  store float %x, ptr %p
  ret void
}

; CHECK-LABEL: falx::may_wrap
; CHECK: lshr exact <8 x i64>
define void @may_wrap(ptr %arguments) #91 {
  %p = load ptr, ptr %arguments
  %id = call i64 @__falx_local_id(i32 0)
  %high = shl nuw i64 %id, 32
  %sum = add i64 %high, -4294967296
  %offset = lshr exact i64 %sum, 30
  %at = getelementptr i8, ptr %p, i64 %offset
  %x = load float, ptr %at
  store float %x, ptr %p
  ret void
}

; Division goes through double where that is exact.
; RUN: lower host host_levels=3 disabled=double-gangs show=vectorize disabled=simplify-cpu | check
; RUN: lower host host_levels=3 disabled=double-gangs show=vectorize disabled=simplify-cpu disabled=vector-division | check --check-prefix=OFF

; CHECK-LABEL: falx::words
; CHECK: fdiv <8 x double>
; OFF-NOT: fdiv
; OFF: sdiv i32
define void @words(ptr %arguments) #90 {
entry:
  %id = call i64 @__falx_global_id(i32 0)
  %p = load ptr, ptr %arguments
  %own = getelementptr i32, ptr %p, i64 %id
  %x = load i32, ptr %own
  %y = sdiv i32 1000, %x
  store i32 %y, ptr %own
  ret void
}

; CHECK-LABEL: falx::long_words
; CHECK: lshr <8 x i64> {{.*}}31
; CHECK: fdiv <8 x double>
; CHECK: sdiv i64
define void @long_words(ptr %arguments) #90 {
entry:
  %id = call i64 @__falx_global_id(i32 0)
  %p = load ptr, ptr %arguments
  %own = getelementptr i32, ptr %p, i64 %id
  %x = load i64, ptr %own
  %y = sdiv i64 1000, %x
  store i64 %y, ptr %own
  ret void
}

; CHECK-LABEL: falx::too_wide
; CHECK-NOT: fdiv
; CHECK: sdiv i128
define void @too_wide(ptr %arguments) #90 {
entry:
  %id = call i64 @__falx_global_id(i32 0)
  %p = load ptr, ptr %arguments
  %own = getelementptr i32, ptr %p, i64 %id
  %x = load i128, ptr %own
  %y = sdiv i128 1000, %x
  store i128 %y, ptr %own
  ret void
}

; A vector is split into its elements, and its padding is not touched. A scalar stays.
; RUN: lower spirv show=scalarise | check

; CHECK-COUNT-3: load float
; CHECK-NOT: load float
; CHECK-COUNT-3: store float
; CHECK-NOT: store float
; CHECK: %usual = load i64
define void @splits(ptr %args) #91 {
  %p = load ptr, ptr %args
  %second = getelementptr i8, ptr %args, i64 8
  %q = load ptr, ptr %second
  %lanes = load <3 x float>, ptr %p
  store <3 x float> %lanes, ptr %q
  %usual = load i64, ptr %p
  store i64 %usual, ptr %q
  ret void
}

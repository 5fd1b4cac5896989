; Integers of odd widths are split, and touch only their own bytes. Usual integers stay.
; RUN: lower spirv show=split-integers | check

; CHECK: load i16
; CHECK: load i8
; CHECK: store i16
; CHECK: store i8
; CHECK: %usual = load i64
define void @splits(ptr %args) #91 {
  %p = load ptr, ptr %args
  %second = getelementptr i8, ptr %args, i64 8
  %q = load ptr, ptr %second
  %odd = load i24, ptr %p
  store i24 %odd, ptr %q
  %usual = load i64, ptr %p
  store i64 %usual, ptr %q
  ret void
}

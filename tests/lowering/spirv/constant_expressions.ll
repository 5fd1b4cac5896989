; A constant expression becomes an instruction. A plain global stays an operand.
; RUN: lower spirv show=constant-expressions | check

@numbers = internal constant [2 x i32] [i32 1, i32 2]

; CHECK: %[[SECOND:.*]] = getelementptr {{.*}}i8, ptr @numbers, i64 4
; CHECK-NEXT: store volatile ptr %[[SECOND]]
; CHECK-NEXT: store volatile ptr @numbers
define void @stores(ptr %args) #91 {
  %p = load ptr, ptr %args
  store volatile ptr getelementptr (i8, ptr @numbers, i64 4), ptr %p
  store volatile ptr @numbers, ptr %p
  ret void
}

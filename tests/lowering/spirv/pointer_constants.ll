; A constant that holds pointers becomes a private variable.
; RUN: lower spirv show=pointer-constants | check

@numbers = internal constant [2 x i32] [i32 1, i32 2]
@pointers = internal constant [2 x ptr] [ptr @numbers, ptr null]

; CHECK-LABEL: define {{.*}}reads(
; CHECK: %[[COPY:.*]] = alloca [2 x ptr]
; CHECK: %at = getelementptr ptr, ptr %[[COPY]]
; CHECK: store volatile {{.*}} @numbers
define void @reads(ptr %args) #91 {
  %p = load ptr, ptr %args
  %i = call i64 @__falx_global_id(i32 0)
  %at = getelementptr ptr, ptr @pointers, i64 %i
  %x = load ptr, ptr %at
  store volatile ptr %x, ptr %p
  store volatile ptr getelementptr (i8, ptr @numbers, i64 4), ptr %p
  ret void
}

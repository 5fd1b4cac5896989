; A capture at a constant place comes from a parameter, and one at a varying place from the buffer.
; RUN: lower spirv show=promote-arguments | check
; RUN: lower spirv show=promote-arguments disabled=promote-arguments | check --check-prefix=OFF

; CHECK: inttoptr i64 %0
; CHECK: %varying = load i32
; OFF: %p = load ptr
define void @reads(ptr %args) #91 {
  %p = load ptr, ptr %args
  %i = call i64 @__falx_global_id(i32 0)
  %at = getelementptr i32, ptr %args, i64 %i
  %varying = load i32, ptr %at
  store i32 %varying, ptr %p
  ret void
}

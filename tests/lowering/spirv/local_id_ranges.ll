; Local ids get a range, and global ids do not.
; RUN: lower spirv show=id-ranges | check
; RUN: lower spirv show=id-ranges disabled=id-ranges | check --check-prefix=OFF

; CHECK: call i64 @__falx_global_id
; CHECK: call range(i64 0, 65537) i64 @__falx_local_id
; OFF: call i64 @__falx_local_id
define void @asks(ptr %args) #91 {
  %p = load ptr, ptr %args
  %i = call i64 @__falx_global_id(i32 0)
  %own = call i64 @__falx_local_id(i32 0)
  %at = getelementptr i64, ptr %p, i64 %own
  store i64 %i, ptr %at
  ret void
}

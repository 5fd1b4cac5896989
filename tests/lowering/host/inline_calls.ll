; Calls are inlined at any depth before vectorising. Those of declarations stay.
; RUN: lower host host_levels=3 show=inline | check --implicit-check-not=@inner --implicit-check-not=@outer

define internal void @inner(ptr %p, i64 %id) {
  %own = getelementptr i32, ptr %p, i64 %id
  store i32 7, ptr %own
  ret void
}

define internal void @outer(ptr %p, i64 %id) {
  call void @inner(ptr %p, i64 %id)
  ret void
}

; CHECK: store i32 7
; CHECK: call void @__falx_barrier()
define void @calls(ptr %arguments) #91 {
  %p = load ptr, ptr %arguments
  %id = call i64 @__falx_global_id(i32 0)
  call void @outer(ptr %p, i64 %id)
  call void @__falx_barrier()
  ret void
}

; A private array is interleaved unless its address escapes.
; RUN: lower host host_levels=3 disabled=double-gangs show=interleave-arrays disabled=simplify-cpu | check
; RUN: lower host host_levels=3 disabled=double-gangs show=interleave-arrays disabled=simplify-cpu disabled=interleave-arrays | check --check-prefix=OFF

; CHECK-LABEL: falx::kept
; CHECK: alloca [256 x i8], align 64, !falx.interleaved
; OFF-LABEL: falx::kept
; OFF: alloca [8 x i32]
define void @kept(ptr %arguments) #90 {
entry:
  %id = call i64 @__falx_global_id(i32 0)
  %p = load ptr, ptr %arguments
  %at.n = getelementptr i8, ptr %arguments, i64 8
  %n = load i32, ptr %at.n
  %own = getelementptr i32, ptr %p, i64 %id
  %array = alloca [8 x i32]
  %element = getelementptr i32, ptr %array, i32 %n
  store i32 5, ptr %element
  %first = load i32, ptr %array
  store i32 %first, ptr %own
  ret void
}

; CHECK-LABEL: falx::escapes
; CHECK: alloca [8 x i32]
define void @escapes(ptr %arguments) #90 {
entry:
  %id = call i64 @__falx_global_id(i32 0)
  %p = load ptr, ptr %arguments
  %at.n = getelementptr i8, ptr %arguments, i64 8
  %n = load i32, ptr %at.n
  %own = getelementptr i32, ptr %p, i64 %id
  %array = alloca [8 x i32]
  %element = getelementptr i32, ptr %array, i32 %n
  store i32 5, ptr %element
  store ptr %element, ptr %p
  %first = load i32, ptr %array
  store i32 %first, ptr %own
  ret void
}

; With AVX2, a full gang loads global memory with no mask.
; RUN: lower host host_levels=3 disabled=double-gangs show=vectorize | check
; RUN: lower host host_levels=3 disabled=double-gangs show=vectorize disabled=unmasked-loads | check --check-prefix=OFF

; CHECK: load <8 x i32>
; CHECK: masked.load.v8i32
; OFF-NOT: load <8 x i32>
; OFF: masked.load.v8i32
define void @increment(ptr %arguments) #90 {
  %p = load ptr, ptr %arguments
  %id = call i64 @__falx_global_id(i32 0)
  %own = getelementptr i32, ptr %p, i64 %id
  %x = load i32, ptr %own
  %y = add i32 %x, 1
  store i32 %y, ptr %own
  ret void
}

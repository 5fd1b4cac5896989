; Narrow elements are gathered as words, if none can straddle two.
; RUN: lower host host_levels=3 show=vectorize disabled=simplify-cpu | check
; RUN: lower host host_levels=3 show=vectorize disabled=simplify-cpu disabled=widen-gathers | check --check-prefix=OFF

; CHECK-LABEL: falx::aligned
; CHECK: masked.gather.v8i32
; OFF-NOT: masked.gather
; OFF: falx::packed
define void @aligned(ptr %arguments) #90 {
entry:
  %p = load ptr, ptr %arguments
  %id = call i64 @__falx_global_id(i32 0)
  %own = getelementptr i32, ptr %p, i64 %id
  %square = mul i64 %id, %id
  %from = getelementptr i16, ptr %p, i64 %square
  %x = load i16, ptr %from, align 2
  store i16 %x, ptr %own
  ret void
}

; CHECK-LABEL: falx::packed
; CHECK-NOT: masked.gather
define void @packed(ptr %arguments) #90 {
entry:
  %p = load ptr, ptr %arguments
  %id = call i64 @__falx_global_id(i32 0)
  %own = getelementptr i32, ptr %p, i64 %id
  %square = mul i64 %id, %id
  %from = getelementptr i16, ptr %p, i64 %square
  %x = load i16, ptr %from, align 1
  store i16 %x, ptr %own
  ret void
}

; A small index into a table needs no vector of whole addresses.
; CHECK-LABEL: falx::table
; CHECK: ptrtoint ptr {{.*}} to i32
; CHECK: masked.gather.v8i32
define void @table(ptr %arguments) #90 {
  %p = load ptr, ptr %arguments
  %id = call i64 @__falx_global_id(i32 0)
  %own = getelementptr i8, ptr %p, i64 %id
  %byte = load i8, ptr %own
  %index = zext i8 %byte to i64
  %at = getelementptr i8, ptr %p, i64 %index
  %x = load i8, ptr %at
  store i8 %x, ptr %own
  ret void
}

; Consecutive addresses make a vector access, and others a gather.
; RUN: lower host host_levels=3 disabled=double-gangs disabled=constant-offsets show=vectorize disabled=simplify-cpu | check
; RUN: lower host host_levels=3 disabled=double-gangs disabled=constant-offsets show=vectorize disabled=simplify-cpu disabled=strides | check --check-prefix=OFF

; CHECK-LABEL: falx::consecutive
; CHECK: masked.load.v8i32
; CHECK-NOT: masked.gather
; OFF-LABEL: falx::consecutive
; OFF: masked.gather
define void @consecutive(ptr %arguments) #90 {
entry:
  %id = call i64 @__falx_global_id(i32 0)
  %p = load ptr, ptr %arguments
  %own = getelementptr i32, ptr %p, i64 %id
  %x = load i32, ptr %own
  store i32 %x, ptr %own
  ret void
}

; CHECK-LABEL: falx::squared
; CHECK-NOT: masked.load
; CHECK: masked.gather
define void @squared(ptr %arguments) #90 {
entry:
  %p = load ptr, ptr %arguments
  %id = call i64 @__falx_global_id(i32 0)
  %own = getelementptr i32, ptr %p, i64 %id
  %square = mul i64 %id, %id
  %from = getelementptr i32, ptr %p, i64 %square
  %x = load i32, ptr %from
  store i32 %x, ptr %own
  ret void
}

; The first lane may be inactive, and then only the stride tells how it is aligned.
; CHECK-LABEL: falx::aligned_where_active
; CHECK: masked.load.v8i32.p0(ptr {{align 4 |[^,]+, i32 4,}}
define void @aligned_where_active(ptr %arguments) #90 {
entry:
  %p = load ptr, ptr %arguments
  %id = call i64 @__falx_global_id(i32 0)
  %own = getelementptr i32, ptr %p, i64 %id
  %low = and i64 %id, 15
  %test = icmp eq i64 %low, 0
  br i1 %test, label %then, label %exit
then:
  %x = load i32, ptr %own, align 64
  store i32 %x, ptr %own, align 64
  br label %exit
exit:
  ret void
}

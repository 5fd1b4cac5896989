; Cheap arithmetic is done again after a barrier. A load of memory that can change is kept in the frame.
; RUN: lower host host_levels=3 show=scalar-barriers disabled=vectorize | check
; RUN: lower host host_levels=3 show=scalar-barriers disabled=vectorize disabled=rematerialize | check --check-prefix=OFF

; CHECK-LABEL: falx::cheap
; CHECK: resumed:
; CHECK: mul i32 %{{.*}}, 77
; OFF-LABEL: falx::cheap
; OFF: resumed:
; OFF-NOT: mul i32
; OFF: load i32
; OFF: falx::loaded
define void @cheap(ptr %arguments) #91 {
entry:
  %id = call i64 @__falx_global_id(i32 0)
  %p = load ptr, ptr %arguments
  %at.n = getelementptr i8, ptr %arguments, i64 8
  %n = load i32, ptr %at.n
  %own = getelementptr i32, ptr %p, i64 %id
  %x = mul i32 %n, 77
  call void @__falx_barrier()
  store i32 %x, ptr %own
  ret void
}

; CHECK-LABEL: falx::loaded
; CHECK: resumed:
; CHECK: %[[SLOT:[0-9]+]] = getelementptr inbounds i8, ptr %2
; CHECK-NEXT: load i32, ptr %[[SLOT]]
define void @loaded(ptr %arguments) #91 {
entry:
  %id = call i64 @__falx_global_id(i32 0)
  %p = load ptr, ptr %arguments
  %own = getelementptr i32, ptr %p, i64 %id
  %x = load i32, ptr %p
  call void @__falx_barrier()
  store i32 %x, ptr %own
  ret void
}

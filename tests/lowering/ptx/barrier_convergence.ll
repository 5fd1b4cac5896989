; A warp converges by itself before a barrier only where a thread might hold a lock.
; RUN: lower ptx disabled=noalias-version | check

; CHECK-LABEL: .entry {{.*}}polls(
; CHECK: bar.warp.sync
; CHECK-NEXT: bar.sync
define void @polls(ptr %args) #91 {
  %p = load ptr, ptr %args
  %x = load atomic i32, ptr %p monotonic, align 4
  call void @__falx_barrier()
  store i32 %x, ptr %p
  ret void
}

; CHECK-LABEL: .entry {{.*}}only_loads(
; CHECK-NOT: bar.warp.sync
; CHECK: bar.sync
define void @only_loads(ptr %args) #91 {
  %p = load ptr, ptr %args
  %x = load i32, ptr %p
  call void @__falx_barrier()
  store i32 %x, ptr %p
  ret void
}

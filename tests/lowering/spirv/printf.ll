; A work-item that fails returns, unless others would wait for it.
; RUN: lower spirv show=printf | check

; CHECK-LABEL: define {{.*}}alone(
; CHECK: call void @__falx_spirv_write_record
; CHECK-NEXT: ret void
define void @alone(ptr %args) #91 {
entry:
  %p = load ptr, ptr %args
  %x = load i32, ptr %p
  %bad = icmp eq i32 %x, 0
  br i1 %bad, label %fail, label %good
fail:
  call void @llvm.trap()
  unreachable
good:
  store i32 1, ptr %p
  ret void
}

; CHECK-LABEL: define {{.*}}with_barrier(
; CHECK: call void @__falx_spirv_write_record
; CHECK-NEXT: br label %good
define void @with_barrier(ptr %args) #91 {
entry:
  %p = load ptr, ptr %args
  %x = load i32, ptr %p
  %bad = icmp eq i32 %x, 0
  br i1 %bad, label %fail, label %good
fail:
  call void @llvm.trap()
  unreachable
good:
  call void @__falx_barrier()
  ret void
}

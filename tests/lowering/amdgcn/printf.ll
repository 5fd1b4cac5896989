; A function that can fail is inlined, and the work-item then returns. No trap remains.
; RUN: lower amdgcn amdgcn_levels=2314 show=printf | check --implicit-check-not="call void @llvm.trap" --implicit-check-not=@checked

@format = internal constant [3 x i8] c"%d\00"
declare i32 @printf(ptr, ...)

define internal i32 @checked(i32 %x) noinline {
  %bad = icmp eq i32 %x, 0
  br i1 %bad, label %fail, label %pass
fail:
  call void @llvm.trap()
  unreachable
pass:
  ret i32 %x
}

; CHECK-LABEL: amdgpu_kernel void @kernel(
; CHECK: call void @__falx_amdgcn_write_record({{.*}}, i32 0, i64 0, i32 1, ptr
; CHECK-NEXT: ret void
; CHECK: call void @__falx_amdgcn_write_record({{.*}}@format{{.*}}, i32 1, i64 0, i32 0, ptr
; CHECK: define internal void @__falx_amdgcn_write_record
define void @kernel(ptr %args) #91 {
  %x = load i32, ptr %args
  %y = call i32 @checked(i32 %x)
  %count = call i32 (ptr, ...) @printf(ptr @format, i32 %y)
  ret void
}

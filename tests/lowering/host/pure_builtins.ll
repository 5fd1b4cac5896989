; Built-ins that do not depend on the work-item are replaced, outside kernels too. The others stay.
; RUN: lower host show=pure-builtins | check

declare i1 @__falx_is_cpu() #99
declare i1 @__falx_driver_combines() #99
declare float @__falx_rsqrt_f32(float) #99

; CHECK-LABEL: define internal float @helper(
; CHECK-NEXT: %[[ROOT:.*]] = call afn float @llvm.sqrt.f32(float %x)
; CHECK-NEXT: fdiv afn float 1.000000e+00, %[[ROOT]]
define internal float @helper(float %x) {
  %y = call afn float @__falx_rsqrt_f32(float %x)
  ret float %y
}

; CHECK-LABEL: define void @asks(
; CHECK: call i64 @__falx_global_id
; CHECK: store i1 true
; CHECK-NOT: store i64
; CHECK: ret void
define void @asks(ptr %arguments) #91 {
entry:
  %p = load ptr, ptr %arguments
  %id = call i64 @__falx_global_id(i32 0)
  %cpu = call i1 @__falx_is_cpu()
  store i1 %cpu, ptr %p
  %native = call i1 @__falx_driver_combines()
  br i1 %native, label %driver, label %end
driver:
  store i64 %id, ptr %p
  br label %end
end:
  ret void
}

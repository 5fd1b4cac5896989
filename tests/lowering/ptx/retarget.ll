; The module gets the GPU's triple, and questions about the target get their answers.
; RUN: lower ptx show=retarget | check

declare i1 @__falx_is_cpu() #99

; CHECK: target triple = "nvptx64-nvidia-cuda"
; CHECK: store i1 false
; CHECK-NOT: frame-pointer
define void @asks(ptr %args) #91 "frame-pointer"="all" {
  %p = load ptr, ptr %args
  %cpu = call i1 @__falx_is_cpu()
  store i1 %cpu, ptr %p
  ret void
}

; A second result is returned through an alloca. A function with one result is left for a later pass.
; RUN: lower spirv show=paired-maths | check

; CHECK: %[[SECOND:.*]] = alloca i32
; CHECK: call float @llvm.cos.f32
; CHECK: call float @__spirv_ocl_frexp{{.*}}, ptr %[[SECOND]])
; CHECK-NEXT: load i32, ptr %[[SECOND]]
define void @computes(ptr %args) #91 {
  %p = load ptr, ptr %args
  %x = load float, ptr %p
  %y = call float @llvm.cos.f32(float %x)
  %pair = call {float, i32} @llvm.frexp.f32.i32(float %y)
  %exponent = extractvalue {float, i32} %pair, 1
  store i32 %exponent, ptr %p
  ret void
}

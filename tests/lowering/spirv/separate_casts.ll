; Casts in a row are kept apart, or the back end makes invalid SPIR-V of them. Others stay as they are.
; RUN: lower spirv show=separate-casts | check
; RUN: lower spirv | spirv-dis - | check --check-prefix=VALID

; CHECK: %[[BYTE:.*]] = trunc i64 %{{.*}} to i8
; CHECK-NEXT: %[[APART:.*]] = or i8 %[[BYTE]], 0
; CHECK-NEXT: zext i8 %[[APART]] to i64
; VALID: OpEntryPoint
define void @fills(ptr %args) #91 {
  %p = load ptr, ptr %args
  %i = call i64 @__falx_global_id(i32 0)
  %byte = trunc i64 %i to i8
  call void @llvm.memset.p0.i64(ptr align 8 %p, i8 %byte, i64 15, i1 false)
  ret void
}

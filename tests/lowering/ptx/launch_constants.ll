; An argument that is a launch constant is read by a marked instruction, unless it is misaligned.
; RUN: lower ptx show=specialize-arguments | check
; RUN: lower ptx show=specialize-arguments disabled=specialize-arguments | check --check-prefix=OFF

; CHECK-LABEL: define {{.*}}reads(
; CHECK-NOT: falx-const 0 13
; CHECK: falx-const 0 8 4
; CHECK: %b = load i32
; OFF-NOT: falx-const
; OFF: %a = load i32
define void @reads(ptr %args) #91 {
  %p = load ptr, ptr %args
  %aligned = getelementptr i8, ptr %args, i64 8
  %a = load i32, ptr %aligned, !falx.launch_constant !{}
  %packed = getelementptr i8, ptr %args, i64 13
  %b = load i32, ptr %packed, align 1, !falx.launch_constant !{}
  %sum = add i32 %a, %b
  store i32 %sum, ptr %p
  ret void
}

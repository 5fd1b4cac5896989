; Only a load of the last word that is marked as a launch constant is the offset.
; RUN: lower spirv show=zero-offset | check
; RUN: lower spirv show=zero-offset disabled=zero-offset | check --check-prefix=OFF

; CHECK-LABEL: define {{.*}}offsets(
; CHECK: %[[OFFSET:.*]] = select i1 %{{.*}}, i64 0
; CHECK: add i64 %other, %[[OFFSET]]
; OFF: add i64 %other, %offset
define void @offsets(ptr %args) #91 {
  %p = load ptr, ptr %args
  %middle = getelementptr i8, ptr %args, i64 48
  %other = load i64, ptr %middle, !falx.launch_constant !{}
  %last = getelementptr i8, ptr %args, i64 56
  %offset = load i64, ptr %last, !falx.launch_constant !{}
  %sum = add i64 %other, %offset
  store i64 %sum, ptr %p
  ret void
}

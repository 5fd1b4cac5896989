; A block that extends one index in both ways gets signed extensions alone, where those give the same value.
; RUN: lower ptx disabled=simplify-ptx show=match-extensions | check
; RUN: lower ptx disabled=simplify-ptx,match-extensions show=match-extensions | check --check-prefix=OFF

; CHECK-LABEL: define {{.*}}@mixed(
; CHECK-NOT: zext nneg
; CHECK: sext i32 %next
; CHECK: zext i32 %next
; OFF: zext nneg i32 %index
define void @mixed(ptr %args) #91 {
  %p = load ptr, ptr %args
  %index = load i32, ptr %p
  %next = add i32 %index, 2
  %known = zext nneg i32 %index to i64
  %signed = sext i32 %index to i64
  %later = zext nneg i32 %next to i64
  %any = zext i32 %next to i64
  store volatile i64 %known, ptr %p
  store volatile i64 %signed, ptr %p
  store volatile i64 %later, ptr %p
  store volatile i64 %any, ptr %p
  ret void
}

; CHECK-LABEL: define {{.*}}@unrelated(
; CHECK: zext nneg i32 %index
define void @unrelated(ptr %args) #91 {
  %p = load ptr, ptr %args
  %index = load volatile i32, ptr %p
  %other = load volatile i32, ptr %p
  %known = zext nneg i32 %index to i64
  %signed = sext i32 %other to i64
  store volatile i64 %known, ptr %p
  store volatile i64 %signed, ptr %p
  ret void
}

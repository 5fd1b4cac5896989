; Only pointers that may point into the arguments are compared as integers.
; RUN: lower ptx show=argument-comparisons disabled=simplify-ptx | check

; CHECK-LABEL: define {{.*}}compares(
; CHECK: ptrtoint ptr %either
; CHECK: icmp eq i64
; CHECK: icmp eq ptr
define void @compares(ptr %args) #91 {
  %p = load ptr, ptr %args
  %second = getelementptr i8, ptr %args, i64 8
  %q = load ptr, ptr %second
  %i = call i64 @__falx_global_id(i32 0)
  %odd = trunc i64 %i to i1
  %either = select i1 %odd, ptr %args, ptr %second
  %a = icmp eq ptr %either, %p
  %b = icmp eq ptr %p, %q
  store i1 %a, ptr %p
  store i1 %b, ptr %q
  ret void
}

; Every path waits before it touches global memory. A kernel that keeps its invariant loads does not start early.
; RUN: lower ptx show=dependent-launch disabled=noalias-version disabled=simplify-ptx | check
; RUN: lower ptx show=dependent-launch disabled=noalias-version disabled=simplify-ptx disabled=dependent-launch | check --check-prefix=OFF

; CHECK-LABEL: define {{.*}}at_once(
; CHECK: falx-wait
; CHECK-NOT: !invariant.load
; CHECK: ret void
; OFF-NOT: falx-wait
; OFF: ret void
define void @at_once(ptr %args) #91 {
  %p = load ptr, ptr %args
  %second = getelementptr i8, ptr %args, i64 8
  %q = load ptr, ptr %second
  %x = load i32, ptr %p, !invariant.load !{}
  store i32 %x, ptr %q
  ret void
}

; CHECK-LABEL: define {{.*}}irreducible_prologue(
; CHECK: falx-trigger
; CHECK: %half = lshr
; CHECK: falx-wait
; CHECK: store i64
; CHECK: falx-wait
; CHECK: ret void
define void @irreducible_prologue(ptr %args) #91 {
entry:
  %p = load ptr, ptr %args
  %i = call i64 @__falx_global_id(i32 0)
  %odd = trunc i64 %i to i1
  br i1 %odd, label %one, label %other
one:
  %a = phi i64 [%i, %entry], [%half, %other]
  %triple = mul i64 %a, 3
  %large = icmp ugt i64 %triple, 1000
  br i1 %large, label %write, label %other
other:
  %b = phi i64 [%i, %entry], [%triple, %one]
  %half = lshr i64 %b, 1
  %small = icmp eq i64 %half, 0
  br i1 %small, label %end, label %one
write:
  store i64 %triple, ptr %p
  br label %end
end:
  ret void
}

; CHECK-LABEL: define {{.*}}keeps_loads(
; CHECK-NOT: falx-wait
; CHECK: ret void
define void @keeps_loads(ptr %args) #91 {
  %p = load ptr, ptr %args
  %second = getelementptr i8, ptr %args, i64 8
  %q = load ptr, ptr %second
  store i32 1, ptr %q
  %x = load i32, ptr %p, !invariant.load !{}
  store i32 %x, ptr %q
  ret void
}

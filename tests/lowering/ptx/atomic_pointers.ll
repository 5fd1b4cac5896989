; The words of the arguments through which a kernel's atomic operations go.
; RUN: lower ptx show=atomic-pointers | check

@local = internal addrspace(3) global i32 undef

; CHECK-LABEL: define {{.*}}captured(
; CHECK: "falx.atomic-pointers"="1,4"
define void @captured(ptr %args) #91 {
  %second = getelementptr i8, ptr %args, i64 8
  %fourth = getelementptr i8, ptr %args, i64 24
  %plain = load ptr, ptr %args
  %p = load ptr, ptr %second
  %q = load ptr, ptr %fourth
  %seen = load atomic i32, ptr %q monotonic, align 4
  %place = getelementptr i32, ptr %p, i32 %seen
  %old = atomicrmw add ptr %place, i32 1 monotonic
  store i32 %old, ptr %plain
  ret void
}

; CHECK-LABEL: define {{.*}}loaded(
; CHECK: "falx.atomic-pointers"="unknown"
define void @loaded(ptr %args) #91 {
  %table = load ptr, ptr %args
  %p = load ptr, ptr %table
  %old = atomicrmw add ptr %p, i32 1 monotonic
  ret void
}

; CHECK-LABEL: define {{.*}}only_local(
; CHECK-NOT: falx.atomic-pointers
define void @only_local(ptr %args) #91 {
  %old = atomicrmw add ptr addrspacecast (ptr addrspace(3) @local to ptr), i32 1 monotonic
  ret void
}

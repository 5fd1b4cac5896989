; The noalias version gives alias scopes only to accesses that come from captured pointers alone.
; RUN: lower ptx show=noalias-version | check
; RUN: lower ptx show=noalias-version disabled=noalias-version | check --check-prefix=OFF
; RUN: lower ptx | check --check-prefix=TEXT

; CHECK-LABEL: define {{.*}}traced(
; CHECK: store i32 1, {{.*}} !noalias
; CHECK: %x = load {{.*}} !noalias
; CHECK: store i32 %x, ptr %hidden, align 4{{$}}
; OFF-NOT: !noalias
; OFF: ret void
; TEXT-NOT: ld.global.nc
; TEXT: // alternative for noalias w0 r8 r16
define void @traced(ptr %args) #91 {
  %p = load ptr, ptr %args
  %second = getelementptr i8, ptr %args, i64 8
  %q = load ptr, ptr %second
  store i32 1, ptr %p
  %x = load i32, ptr %q
  %third = getelementptr i8, ptr %args, i64 16
  %table = load ptr, ptr %third
  %hidden = load ptr, ptr %table
  store i32 %x, ptr %hidden
  ret void
}

; CHECK-LABEL: define {{.*}}no_gain(
; CHECK-NOT: !noalias
; CHECK: ret void
; TEXT-NOT: // alternative
define void @no_gain(ptr %args) #91 {
  %p = load ptr, ptr %args
  %second = getelementptr i8, ptr %args, i64 8
  %q = load ptr, ptr %second
  %x = load i32, ptr %q
  store i32 %x, ptr %p
  ret void
}

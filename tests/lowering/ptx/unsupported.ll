; What would stop the back end, or be laid out unlike on the host, is left out with a reason.
; Not every LLVM aligns integers of 256 bits on the GPU unlike on the host.
; RUN: if [[ $(opt -mtriple=nvptx64 -S </dev/null) == *i256:256* ]]; then wide=UNLIKE; else wide=ALIKE; fi
; RUN: lower ptx 2>&1 | check --check-prefixes=CHECK,$wide

; CHECK: kernel 0 is left out: it converts
define void @converts(ptr %args) #91 {
  %p = load ptr, ptr %args
  %x = load i128, ptr %p
  %y = sitofp i128 %x to float
  store float %y, ptr %p
  ret void
}

; CHECK: kernel 1 is left out: it has an atomic operation
define void @wide_atomic(ptr %args) #91 {
  %p = load ptr, ptr %args
  %x = atomicrmw xchg ptr %p, i128 1 monotonic
  ret void
}

; UNLIKE: kernel 2 is left out: it has a structure
; ALIKE: .entry {{.*}}wide_member(
define void @wide_member(ptr %args) #91 {
  %p = load ptr, ptr %args
  %i = call i64 @__falx_global_id(i32 0)
  %at = getelementptr {i64, i256}, ptr %p, i64 %i
  store i64 1, ptr %at
  ret void
}

; UNLIKE: kernel 3 is left out: it has an array
; ALIKE: .entry {{.*}}wide_element(
define void @wide_element(ptr %args) #91 {
  %p = load ptr, ptr %args
  %i = call i64 @__falx_global_id(i32 0)
  %at = getelementptr i384, ptr %p, i64 %i
  store i64 1, ptr %at
  ret void
}

; CHECK: .entry {{.*}}usual_member(
define void @usual_member(ptr %args) #91 {
  %p = load ptr, ptr %args
  %i = call i64 @__falx_global_id(i32 0)
  %at = getelementptr {i64, i128}, ptr %p, i64 %i
  store i64 1, ptr %at
  ret void
}

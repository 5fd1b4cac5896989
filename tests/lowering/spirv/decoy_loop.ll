; Only a kernel with a barrier or a loop gets the loop that works around PoCL's bug.
; RUN: lower spirv show=decoy-loop | check

; CHECK-LABEL: define void @entry(
; CHECK: NumWorkgroups
define void @synchronises(ptr %args) #91 {
  call void @__falx_barrier()
  ret void
}

; CHECK-LABEL: define void @entry(
; CHECK-NOT: NumWorkgroups
define void @straight(ptr %args) #91 {
  %p = load ptr, ptr %args
  store i32 1, ptr %p
  ret void
}

; With a private array and no barrier, a second loop keeps PoCL from vectorising across work-items.
; CHECK-LABEL: define void @entry(
; CHECK: store volatile i8 0, ptr [[AGAIN:%[0-9]+]]
; CHECK-NEXT: load volatile i8, ptr [[AGAIN]]
; CHECK: NumWorkgroups
define void @indexes(ptr %args) #91 {
  %array = alloca [8 x i32]
  %p = load ptr, ptr %args
  br label %loop
loop:
  %index = load volatile i32, ptr %p
  %place = getelementptr i32, ptr %array, i32 %index
  store volatile i32 %index, ptr %place
  %again = icmp ne i32 %index, 0
  br i1 %again, label %loop, label %end
end:
  ret void
}

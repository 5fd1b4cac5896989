; Two values that a loop with a barrier swaps go through volatile variables.
; RUN: lower spirv show=swapped-phis | check

; CHECK-COUNT-2: alloca i32
; CHECK-NOT: = phi
; CHECK: load volatile i32, ptr %{{[xy]}}.reg2mem
; CHECK: ret void
define void @kernel(ptr %args) #91 {
start:
  %p = load ptr, ptr %args
  %first = load volatile i32, ptr %p
  %second = load volatile i32, ptr %p
  br label %loop
loop:
  %x = phi i32 [%first, %start], [%y, %loop]
  %y = phi i32 [%second, %start], [%x, %loop]
  call void @__falx_barrier()
  store volatile i32 %x, ptr %p
  %more = load volatile i32, ptr %p
  %again = icmp ne i32 %more, 0
  br i1 %again, label %loop, label %end
end:
  ret void
}

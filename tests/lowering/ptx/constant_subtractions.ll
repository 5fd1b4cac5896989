; Only a subtraction from what the runtime makes constant is at risk.
; RUN: lower ptx disabled=noalias-version | check

; CHECK: not.b32 %sum, %r{{[0-9]+}}; add.s32 %sum, %sum, %r{{[0-9]+}}; add.s32 %r{{[0-9]+}}, %sum, 1;
; CHECK: sub.s32 %r{{[0-9]+}}, %r
define void @subtracts(ptr %args) #91 {
  %p = load ptr, ptr %args
  %a = load volatile i32, ptr %p
  %size = call i64 @__falx_local_size(i32 0)
  %half = lshr i64 %size, 1
  %middle = trunc i64 %half to i32
  %rest = sub i32 %middle, %a
  store volatile i32 %rest, ptr %p
  %b = load volatile i32, ptr %p
  %difference = sub i32 %a, %b
  store volatile i32 %difference, ptr %p
  ret void
}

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

; CHECK-LABEL: .entry clamps(
; CHECK: not.b32 %sum, %r{{[0-9]+}}; sub.s32 %sum, %sum, -3; not.b32 [[LESS:%r[0-9]+]], %sum;
; CHECK: max.s32 {{.*}}[[LESS]]
define void @clamps(ptr %args) #91 {
  %p = load ptr, ptr %args
  %size = call i64 @__falx_local_size(i32 0)
  %narrow = trunc i64 %size to i32
  %less = add i32 %narrow, -3
  %x = load volatile i32, ptr %p
  %a = call i32 @llvm.smax.i32(i32 %less, i32 %x)
  store volatile i32 %a, ptr %p
  ret void
}

; A constant stays one through a literal that is held in a register, and through taking its high half.
; CHECK-LABEL: .entry indirect(
; CHECK: mov.b64 {{%rd[0-9]+}}, 1;
; CHECK-NOT: sub.s32
; CHECK-COUNT-2: not.b32 %sum, %r{{[0-9]+}}; add.s32 %sum, %sum, %r{{[0-9]+}}; add.s32 %r{{[0-9]+}}, %sum, 1;
define void @indirect(ptr %args) #91 {
  %p = load ptr, ptr %args
  %size = call i64 @__falx_local_size(i32 0)
  %bit = shl i64 1, %size
  %low = trunc i64 %bit to i32
  %upper = lshr i64 %bit, 32
  %high = trunc i64 %upper to i32
  %x = load volatile i32, ptr %p
  %first = sub i32 %low, %x
  store volatile i32 %first, ptr %p
  %second = sub i32 %high, %x
  store volatile i32 %second, ptr %p
  ret void
}

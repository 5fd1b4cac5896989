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

; A shift by a stable argument gives 0 without relying on an amount of 64 or more.
; CHECK-LABEL: .entry shifts(
; CHECK: setp.lt.u32 %fits, [[AMOUNT:%r[0-9]+]], 64; and.b32 %amount, [[AMOUNT]], 63; shl.b64 %moved, %rd{{[0-9]+}}, %amount; selp.b64 %rd{{[0-9]+}}, %moved, 0, %fits;
define void @shifts(ptr %args) #91 {
  %p = load ptr, ptr %args
  %second = getelementptr i8, ptr %args, i64 8
  %narrow = load i32, ptr %second
  %amount = zext i32 %narrow to i64
  %x = load volatile i64, ptr %p
  %moved = shl i64 %x, %amount
  %fits = icmp ult i32 %narrow, 64
  %result = select i1 %fits, i64 %moved, i64 0
  store volatile i64 %result, ptr %p
  %is_last = icmp eq i32 %narrow, 70
  br i1 %is_last, label %last, label %end
last:
  store volatile i64 1, ptr %p
  br label %end
end:
  ret void
}

; No 64-bit left shift in the PTX can be by 64 or more.
; RUN: lower ptx disabled=all | check

; A larger amount gives 0, as libdevice expects.
; CHECK-LABEL: .entry plain(
; CHECK: and.b32 [[AMOUNT:%r[0-9]+]], %r{{[0-9]+}}, 63;
; CHECK: shl.b64 [[MOVED:%rd[0-9]+]], %rd{{[0-9]+}}, [[AMOUNT]];
; CHECK: selp.b64 %rd{{[0-9]+}}, [[MOVED]], 0,
define void @plain(ptr %args) #91 {
  %p = load ptr, ptr %args
  %x = load volatile i64, ptr %p
  %amount = load volatile i64, ptr %p
  %moved = shl i64 %x, %amount
  store volatile i64 %moved, ptr %p
  ret void
}

; The high word's bits move left by 1 and then by 63 - n, because 64 - n could be 64.
; CHECK-LABEL: .entry wider(
; CHECK-DAG: and.b32 [[AMOUNT:%r[0-9]+]], %r{{[0-9]+}}, 63;
; CHECK-DAG: xor.b32 [[REST:%r[0-9]+]], [[AMOUNT]], 63;
; CHECK-DAG: shl.b64 [[ONCE:%rd[0-9]+]], %rd{{[0-9]+}}, 1;
; CHECK-DAG: shl.b64 %rd{{[0-9]+}}, [[ONCE]], [[REST]];
; CHECK-NOT: shl.b64
define void @wider(ptr %args) #91 {
  %p = load ptr, ptr %args
  %x = load volatile i128, ptr %p
  %amount = load volatile i128, ptr %p
  %moved = lshr i128 %x, %amount
  store volatile i128 %moved, ptr %p
  ret void
}

; CHECK-LABEL: .entry harmless(
; CHECK-NOT: {{63;|selp}}
define void @harmless(ptr %args) #91 {
  %p = load ptr, ptr %args
  %x = load volatile i64, ptr %p
  %amount = load volatile i64, ptr %p
  %right = lshr i64 %x, %amount
  store volatile i64 %right, ptr %p
  %y = load volatile i32, ptr %p
  %left = shl i32 %y, %y
  store volatile i32 %left, ptr %p
  %small = lshr i64 %amount, 59
  %bounded = shl i64 %x, %small
  store volatile i64 %bounded, ptr %p
  ret void
}

; PoCL gets a divisor from a volatile variable, unless it is a constant.
; RUN: lower spirv show=opaque-divisors | check

; CHECK-LABEL: define void @entry(
; CHECK: [[DIVISOR:%.+]] = load volatile i32
; CHECK: store volatile i32 [[DIVISOR]], ptr [[VARIABLE:%[0-9]+]]
; CHECK-NEXT: [[HIDDEN:%.+]] = load volatile i32, ptr [[VARIABLE]]
; CHECK: [[CHOSEN:%.+]] = phi i32 [ [[DIVISOR]], {{.*}} ], [ [[HIDDEN]], {{.*}} ]
; CHECK-NEXT: sdiv i32 1000, [[CHOSEN]]
; CHECK-NEXT: urem i32 %{{.*}}, 7
define void @divides(ptr %args) #91 {
  %p = load ptr, ptr %args
  %divisor = load volatile i32, ptr %p
  %quotient = sdiv i32 1000, %divisor
  %rest = urem i32 %quotient, 7
  store i32 %rest, ptr %p
  ret void
}

; A function with an odd type is inlined, and one with plain numbers stays.
; RUN: lower spirv show=inline | check

define internal i24 @odd(i24 %x) {
  %y = mul i24 %x, %x
  ret i24 %y
}

define internal i32 @plain(i32 %x) {
  %y = mul i32 %x, %x
  ret i32 %y
}

; CHECK-LABEL: define {{.*}}calls(
; CHECK: mul i24
; CHECK: call i32 @plain
define void @calls(ptr %args) #91 {
  %p = load ptr, ptr %args
  %x = load i24, ptr %p
  %a = call i24 @odd(i24 %x)
  %wide = zext i24 %a to i32
  %b = call i32 @plain(i32 %wide)
  store i32 %b, ptr %p
  ret void
}

; Arithmetic that feeds a freeze can give no poison afterwards. Other arithmetic keeps its flags.
; RUN: lower spirv show=freezes disabled=simplify-spirv | check

; CHECK: %sum = add i32
; CHECK: %[[AMOUNT:.*]] = and i32 %x, 31
; CHECK: %shifted = shl i32 %sum, %[[AMOUNT]]
; CHECK-NEXT: %kept = mul nsw i32 %shifted
define void @frozen(ptr %args) #91 {
  %p = load ptr, ptr %args
  %x = load i32, ptr %p
  %sum = add nsw i32 %x, 1
  %shifted = shl nuw i32 %sum, %x
  %safe = freeze i32 %shifted
  %kept = mul nsw i32 %safe, 3
  store i32 %kept, ptr %p
  ret void
}

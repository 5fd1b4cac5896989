; RUN: host=aarch64 lower neutral show=flatten | check

; The root of 2 has all its 113 bits, whatever the compiler's own long double has.
; CHECK-LABEL: define void @of_constant
; CHECK-NEXT: store fp128 0xLC908B2FB1366EA953FFF6A09E667F3BC
; CHECK-NEXT: store volatile i32 32
define void @of_constant(ptr %p) #90 {
  %root = call fp128 @llvm.sqrt.f128(fp128 0xL00000000000000004000000000000000)
  store fp128 %root, ptr %p
  %bits = call fp128 @log2l(fp128 0xL0000000000000000401F000000000000)
  %whole = fptoui fp128 %bits to i32
  store volatile i32 %whole, ptr %p
  ret void
}

declare fp128 @log2l(fp128)

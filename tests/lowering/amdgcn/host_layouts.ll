; The GPU would put an i128 at offset 8. Types that both lay out alike stay.
; RUN: lower amdgcn amdgcn_levels=2314 show=host-layouts | check

; CHECK: alloca [32 x i8], align 16
; CHECK: getelementptr i8, ptr %wide, i64 16
; CHECK: getelementptr { i8, i64 }
define void @kernel(ptr %args) #91 {
  %wide = alloca { i8, i128 }
  %member = getelementptr { i8, i128 }, ptr %wide, i64 0, i32 1
  store volatile i128 1, ptr %member
  %plain = getelementptr { i8, i64 }, ptr %args, i64 0, i32 1
  %x = load volatile i64, ptr %plain
  ret void
}

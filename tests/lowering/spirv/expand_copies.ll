; A short move reads all before it writes, and a long one picks its direction.
; RUN: lower spirv show=copies | check

; CHECK: load volatile i32
; CHECK: load volatile i16
; CHECK: store volatile i32
; CHECK: store volatile i16
define void @short(ptr %args) #91 {
  %p = load ptr, ptr %args
  %second = getelementptr i8, ptr %args, i64 8
  %q = load ptr, ptr %second
  call void @llvm.memmove.p0.p0.i64(ptr align 4 %p, ptr align 16 %q, i64 6, i1 true)
  ret void
}

; CHECK: icmp ult ptr %p, %q
; CHECK: select
; CHECK: load i8
define void @any(ptr %args) #91 {
  %p = load ptr, ptr %args
  %second = getelementptr i8, ptr %args, i64 8
  %q = load ptr, ptr %second
  %i = call i64 @__falx_global_id(i32 0)
  call void @llvm.memmove.p0.p0.i64(ptr align 4 %p, ptr align 16 %q, i64 %i, i1 false)
  ret void
}

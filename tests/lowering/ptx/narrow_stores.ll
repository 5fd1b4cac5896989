; A store takes its data from a register of its own width.
; RUN: lower ptx disabled=noalias-version | check

; CHECK: { .reg .b8 %narrow1; cvt.u8.u32 %narrow1, %r{{[0-9]+}}; st.volatile.global.b8 {{.*}}], %narrow1; }
; CHECK: { .reg .b32 %narrow1; cvt.u32.u64 %narrow1, %rd{{[0-9]+}}; st.volatile.global.b32 {{.*}}], %narrow1; }
; CHECK: {{^.}}st.volatile.global.b32 {{.*}}], %r{{[0-9]+}};
; CHECK: {{^.}}st.volatile.global.b8 {{.*}}], 7;
; CHECK: cvt.u8.u16 %narrow2, {{.*}} st.global.v2.b8 {{.*}}], {%narrow1, %narrow2}; }
define void @stores(ptr %args) #91 {
  %p = load ptr, ptr %args
  %x = load float, ptr %p
  %single = fadd float %x, 1.0
  %bits = bitcast float %single to i32
  %byte = trunc i32 %bits to i8
  store volatile i8 %byte, ptr %p
  %double = fpext float %single to double
  %long = bitcast double %double to i64
  %word = trunc i64 %long to i32
  store volatile i32 %word, ptr %p
  store volatile float %single, ptr %p
  store volatile i8 7, ptr %p
  %from = getelementptr i8, ptr %p, i64 8
  %pair = load <2 x i8>, ptr %from
  %next = add <2 x i8> %pair, <i8 1, i8 2>
  store <2 x i8> %next, ptr %from
  ret void
}

; RUN: lower neutral show=rewrite-intrinsics | check

; CHECK-LABEL: define void @rewritten
; CHECK-NOT: {{llvm.(lround|vector.reduce|masked|matrix|is.constant|ldexp.f32.i64)}}
; CHECK: ret void
define void @rewritten(ptr %p) #90 {
  %v = load volatile <4 x float>, ptr %p
  %mask = fcmp ogt <4 x float> %v, zeroinitializer
  %product = call <4 x float> @llvm.matrix.multiply(<4 x float> %v, <4 x float> %v, i32 2, i32 2, i32 2)
  call void @llvm.masked.store.v4f32.p0(<4 x float> %product, ptr %p, i32 4, <4 x i1> %mask)
  %most = call float @llvm.vector.reduce.fmaximum(<4 x float> %v)
  %whole = call i64 @llvm.lround(float %most)
  %scaled = call float @llvm.ldexp(float %most, i64 %whole)
  %known = call i1 @llvm.is.constant(i64 %whole)
  store volatile float %scaled, ptr %p
  store volatile i1 %known, ptr %p
  ret void
}

; A kernel with x86's intrinsics keeps its masked accesses.
; CHECK-LABEL: define void @for_x86
; CHECK: @llvm.masked.store
define void @for_x86(ptr %p) #90 {
  call void @llvm.x86.sse2.pause()
  %v = load <4 x float>, ptr %p
  %mask = fcmp ogt <4 x float> %v, zeroinitializer
  call void @llvm.masked.store.v4f32.p0(<4 x float> zeroinitializer, ptr %p, i32 4, <4 x i1> %mask)
  ret void
}

; RUN: lower ptx disabled=noalias-version | check

declare float @llvm.nvvm.rsqrt.approx.f(float)

; LLVM cannot fuse these across the branch, and the driver may not.
; CHECK-LABEL: .entry apart(
; CHECK: mul.rn.f32
; CHECK: add.rn.f32
define void @apart(ptr %args) #91 {
  %p = load ptr, ptr %args
  %x = load volatile float, ptr %p
  %product = fmul float %x, %x
  store volatile float %product, ptr %p
  %positive = fcmp ogt float %x, 0.0
  br i1 %positive, label %add, label %done
add:
  %y = load volatile float, ptr %p
  %sum = fadd float %product, %y
  store volatile float %sum, ptr %p
  br label %done
done:
  ret void
}

; Data that is loaded needs no hiding, even if an argument is added to it. The argument alone does.
; CHECK-LABEL: .entry approximates(
; CHECK: {{^}}	rsqrt.approx.f32 %r{{[0-9]+}}, %r
; CHECK: %dynamic_smem_size; {{.*}} xor.b32 %hidden0, %hidden0, %r{{[0-9]+}}; rsqrt.approx.f32 %r{{[0-9]+}}, %hidden0; }
define void @approximates(ptr %args) #91 {
  %p = load ptr, ptr %args
  %at8 = getelementptr i8, ptr %args, i64 8
  %small = load float, ptr %at8
  %x = load volatile float, ptr %p
  %sum = fadd float %x, %small
  %first = call float @llvm.nvvm.rsqrt.approx.f(float %sum)
  store volatile float %first, ptr %p
  %second = call float @llvm.nvvm.rsqrt.approx.f(float %small)
  store volatile float %second, ptr %p
  ret void
}

; The driver could find that a load reads what the kernel has just stored.
; CHECK-LABEL: .entry reloads(
; CHECK: rsqrt.approx.f32 %r{{[0-9]+}}, %hidden0; }
define void @reloads(ptr %args) #91 {
  %p = load ptr, ptr %args
  %at8 = getelementptr i8, ptr %args, i64 8
  %index = load i64, ptr %at8
  %place = getelementptr float, ptr %p, i64 %index
  store float 3.0, ptr %place
  %x = load float, ptr %p
  %root = call float @llvm.nvvm.rsqrt.approx.f(float %x)
  store float %root, ptr %p
  ret void
}

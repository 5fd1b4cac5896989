; A target's built-ins become intrinsics, and neither they nor its assembly leave a kernel to the CPU.
; RUN: lower neutral show=resolve-target-builtins 2>&1 | check --implicit-check-not=warning

declare i32 @__nvvm_fma_rn_bf16x2(i32, i32, i32) "falx.target-builtin"="nvvm"
declare zeroext i1 @__nvvm_isspacep_shared(ptr) "falx.target-builtin"="nvvm"

; The host passes two bfloat16 numbers as one integer.
; CHECK-LABEL: define void @builtins
; CHECK: [[PAIR:%.*]] = bitcast i32 %x to <2 x bfloat>
; CHECK: [[SUM:%.*]] = call <2 x bfloat> @llvm.nvvm.fma.rn.bf16x2(<2 x bfloat> [[PAIR]],
; CHECK: bitcast <2 x bfloat> [[SUM]] to i32
; CHECK: call i1 @llvm.nvvm.isspacep.shared(ptr
define void @builtins(ptr %p) #90 {
  %data = load ptr, ptr %p
  %x = load i32, ptr %data
  %sum = call i32 @__nvvm_fma_rn_bf16x2(i32 %x, i32 %x, i32 %x)
  %shared = call zeroext i1 @__nvvm_isspacep_shared(ptr %data)
  %chosen = select i1 %shared, i32 %x, i32 %sum
  store i32 %chosen, ptr %data
  ret void
}

; CHECK-LABEL: define void @assembly
; CHECK: call void asm sideeffect "membar.gl;"
define void @assembly(ptr %p) #90 {
  call void asm sideeffect "membar.gl;", "~{memory}"() convergent "falx.target-assembly"
  ret void
}

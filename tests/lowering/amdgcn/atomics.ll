; An instruction is used only where it is right on fine-grained memory too. Level 2314 is gfx90a, and 2370 is gfx942.
; RUN: lower amdgcn amdgcn_levels=2314 show=atomics | check
; RUN: lower amdgcn amdgcn_levels=2314 show=real-atomics | check --check-prefix=APART
; RUN: lower amdgcn amdgcn_levels=2314 | llvm-objdump -d - | check --check-prefixes=CODE,LOOPS
; RUN: lower amdgcn amdgcn_levels=2370 | llvm-objdump -d - | check --check-prefixes=CODE,DIRECT

; CHECK: atomicrmw add {{.*}} syncscope("agent") monotonic, align 4{{$}}
; CHECK: atomicrmw fadd {{.*}} syncscope("agent")
; CHECK: atomicrmw or ptr %bits, i32 %n monotonic
; CHECK: fence syncscope("wavefront")
; CHECK: @llvm.amdgcn.s.sleep(i32 4)

; APART-NOT: asm
; APART: atomicrmw add
; APART: [[HIDDEN:%.*]] = call ptr addrspace(1) asm
; APART-NEXT: atomicrmw fadd ptr addrspace(1) [[HIDDEN]]

; CODE: global_atomic_add {{v}}
; LOOPS: global_atomic_cmpswap
; DIRECT: global_atomic_add_f32
; CODE: global_atomic_cmpswap
; LOOPS: global_atomic_cmpswap
; DIRECT: global_atomic_xor
; CODE: s_sleep 4
define void @kernel(ptr %args) #91 {
  %count = load ptr, ptr %args
  %sum = getelementptr i8, ptr %count, i64 4
  %bits = getelementptr i8, ptr %count, i64 8
  %n = atomicrmw add ptr %count, i32 1 syncscope("device") monotonic
  %x = bitcast i32 %n to float
  %a = atomicrmw fadd ptr %sum, float %x syncscope("device") monotonic
  %b = atomicrmw or ptr %bits, i32 %n monotonic
  %c = atomicrmw xor ptr %count, i32 %b syncscope("device") monotonic
  fence syncscope("subgroup") acquire
  fence syncscope("singlethread") seq_cst, !falx.pause !{i32 100}
  ret void
}

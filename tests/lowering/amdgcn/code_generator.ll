; A scalar select and a branch on one comparison: the select needs an instruction between them that sets its condition
; code. Level 2370 is gfx942.
; RUN: lower amdgcn amdgcn_levels=2370 disabled=simplify-amdgcn | llvm-objdump -d - | check

; CHECK: v_cmp_{{..}}_u64
; CHECK: s_and_b64
; CHECK: s_cselect_b32
define void @kernel(ptr %args) #91 {
entry:
  %out = load ptr, ptr %args
  %place = getelementptr i8, ptr %args, i64 8
  %count = load i64, ptr %place
  %short = icmp ult i64 %count, 4096
  %low = trunc i64 %count to i32
  %valid = select i1 %short, i32 %low, i32 4096
  br i1 %short, label %end, label %part
part:
  store volatile i32 %valid, ptr %out
  br label %end
end:
  store volatile i32 %valid, ptr %out
  ret void
}

; Both halves of each bound are loaded, where `s_mov_b64` would drop the upper one.
; CHECK-LABEL: <clamps>:
; CHECK-NOT: s_mov_b64
; CHECK: s_endpgm
define void @clamps(ptr %args) #91 {
  %out = load ptr, ptr %args
  %place = addrspacecast ptr %args to ptr addrspace(1)
  %x = load volatile double, ptr addrspace(1) %place
  %wanted = load i1, ptr addrspace(1) %place
  br i1 %wanted, label %clamp, label %end
clamp:
  %below = fcmp olt double %x, -1.0e9
  %raised = select i1 %below, double -1.0e9, double %x
  %above = fcmp ogt double %raised, 1.0e9
  %clamped = select i1 %above, double 1.0e9, double %raised
  %whole = fptosi double %clamped to i32
  store i32 %whole, ptr %out
  br label %end
end:
  ret void
}

; A sub-group is a wavefront, or a run of its lanes. Level 2314 is gfx90a, and 4352 is gfx1100.
; RUN: lower amdgcn amdgcn_levels=2314 show=simplify-amdgcn | check --check-prefixes=CHECK,WIDE
; RUN: lower amdgcn amdgcn_levels=4352 show=simplify-amdgcn | check --check-prefixes=CHECK,NARROW
; RUN: lower ptx show=wide-subsets | check --check-prefix=OTHER

declare i1 @__falx_has_wide_subsets() #99

; CHECK-LABEL: @whole(
; WIDE: @llvm.amdgcn.ballot.i64
; NARROW: @llvm.amdgcn.ballot.i32
; CHECK: fence syncscope("workgroup") release
; CHECK-NEXT: @llvm.amdgcn.s.barrier()
; CHECK-NEXT: fence syncscope("workgroup") acquire
; WIDE: store i8 1,
; NARROW: store i8 0,
; OTHER: store i8 0,
define void @whole(ptr %args) #91 {
  %out = load ptr, ptr %args
  %vote = load volatile i1, ptr %out
  %votes = call i64 @__falx_ballot(i1 %vote)
  store i64 %votes, ptr %out
  call void @__falx_barrier()
  %wide = call i1 @__falx_has_wide_subsets()
  %byte = zext i1 %wide to i8
  store i8 %byte, ptr %out
  ret void
}

; CHECK-LABEL: @part(
; WIDE: and i32 %{{.*}}, {{48|192}}
; CHECK: @llvm.amdgcn.ds.bpermute
; CHECK: @llvm.amdgcn.ds.bpermute
; CHECK: @llvm.amdgcn.wave.barrier()
define void @part(ptr %args) #0 {
  %out = load ptr, ptr %args
  %id = call i64 @__falx_global_id(i32 0)
  %wide = mul i64 %id, %id
  %moved = call i64 @__falx_shuffle_64(i64 %wide, i32 3)
  call void @__falx_sub_group_barrier()
  store i64 %moved, ptr %out
  ret void
}
attributes #0 = { convergent "falx.kernel"="nd_range" "falx.sub-group-size"="16" }

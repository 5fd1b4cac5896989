; The user's inline PTX and NVVM intrinsics are opaque: a pass whose premises they could break declines. The test of each
; pass shows that it changes such a kernel where they are absent.
; RUN: lower ptx show=user-ptx | check --check-prefix=NOTES
; RUN: lower ptx ptx_levels=80 | check --implicit-check-not=alternative
; RUN: lower ptx show=select-to-branch | check --check-prefix=SELECT
; RUN: lower ptx show=hoist-loads | check --check-prefix=HOIST

; This stores through an integer and does not say so. The load must not be read-only, and the kernel must not start early.
; NOTES-LABEL: define void @hidden_store(
; NOTES: asm "\02atom.exch.b32 $0, [$1], 1;\03"
; NOTES: !falx.user.assembly
; NOTES: !falx.user.effects
; CHECK-LABEL: .entry hidden_store(
; CHECK-NOT: {{falx-wait|ld\.global\.nc}}
; CHECK: {{^.}}atom.exch.b32 %r{{[0-9]+}}, [%rd{{[0-9]+}}], 1;{{$}}
; CHECK-NOT: {{falx-wait|ld\.global\.nc}}
; CHECK: bar.warp.sync
; CHECK-NEXT: bar.sync
define void @hidden_store(ptr %args) #91 {
  %p = load ptr, ptr %args
  %address = ptrtoint ptr %p to i64
  %old = call i32 asm "atom.exch.b32 $0, [$1], 1;", "=r,l"(i64 %address) #0
  %at = getelementptr i32, ptr %p, i32 %old
  %x = load i32, ptr %at
  call void @__falx_barrier()
  store volatile i32 %x, ptr addrspace(3) @tile
  ret void
}

; CHECK-LABEL: .entry no_noalias_version(
define void @no_noalias_version(ptr %args) #91 {
  %p = load ptr, ptr %args
  %second = getelementptr i8, ptr %args, i64 8
  %q = load ptr, ptr %second
  %old = call i32 asm "ld.b32 $0, [$1];", "=r,l"(ptr %q) #0
  store i32 %old, ptr %p
  %x = load i32, ptr %q
  store volatile i32 %x, ptr %p
  ret void
}

; Reading a special register keeps one work-item a thread, but has no effect that would stop an early start.
; NOTES-LABEL: define void @thread_id(
; NOTES-NOT: !falx.user.effects
; NOTES: !falx.user.anything
; NOTES-NOT: !falx.user.effects
; CHECK-LABEL: .entry thread_id(
; CHECK: falx-wait
; CHECK: st.global
; CHECK-NOT: st.global
define void @thread_id(ptr %args) #90 {
  %p = load ptr, ptr %args
  %i = call i64 @__falx_global_id(i32 0)
  %at = getelementptr i32, ptr %p, i64 %i
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  store i32 %thread, ptr %at
  ret void
}

; This shuffle wraps around within 8 lanes, so it must keep its form, its mask and its width.
; NOTES-LABEL: define void @own_shuffle(
; CHECK-LABEL: .entry own_shuffle(
; CHECK: shfl.sync.idx.b32 {{.*}}, 6175, 255;
define void @own_shuffle(ptr %args) #91 {
  %p = load ptr, ptr %args
  %x = load i32, ptr %p
  %lane = call i32 @llvm.nvvm.read.ptx.sreg.laneid()
  %next = add i32 %lane, 1
  %y = call i32 @llvm.nvvm.shfl.sync.idx.i32(i32 255, i32 %x, i32 %next, i32 6175)
  store i32 %y, ptr %p
  ret void
}

; CHECK-LABEL: .entry ldg(
; CHECK-NOT: falx-wait
; CHECK: ld.global.nc
define void @ldg(ptr %args) #91 {
  %p = load ptr, ptr %args
  %global = addrspacecast ptr %p to ptr addrspace(1)
  %x = load i32, ptr addrspace(1) %global, !invariant.load !{}
  store volatile i32 %x, ptr addrspace(3) @tile
  ret void
}

; CHECK-LABEL: .entry copies_and_casts(
; CHECK-NOT: falx-wait
; CHECK: cp.async.ca.shared.global
; CHECK: cp.async.wait_all
; CHECK-DAG: .const
; CHECK-DAG: .local
define void @copies_and_casts(ptr %args) #91 {
  %private = alloca i32
  %p = load ptr, ptr %args
  %global = addrspacecast ptr %p to ptr addrspace(1)
  call void @llvm.nvvm.cp.async.ca.shared.global.4(ptr addrspace(3) @tile, ptr addrspace(1) %global)
  call void @llvm.nvvm.cp.async.wait.all()
  %hidden = load ptr, ptr %p
  %constant = addrspacecast ptr %hidden to ptr addrspace(4)
  %x = load i32, ptr addrspace(4) %constant
  %local = addrspacecast ptr %private to ptr addrspace(5)
  call void asm sideeffect "st.local.b32 [$0], $1;", "l,r"(ptr addrspace(5) %local, i32 %x) convergent
  ret void
}

; SELECT-LABEL: define {{.*}}keeps_select(
; SELECT: select i1
define void @keeps_select(ptr %args) #91 {
  %p = load ptr, ptr %args
  %x = load float, ptr %p
  %negative = fcmp olt float %x, 0.0
  %power = call float @llvm.exp.f32(float %x)
  %chosen = select i1 %negative, float %power, float %x
  %y = call float asm "shfl.sync.bfly.b32 $0, $1, 1, 31, -1;", "=f,f"(float %chosen) #0
  store float %y, ptr %p
  ret void
}

; HOIST-LABEL: define {{.*}}keeps_load(
; HOIST: atom.exch
; HOIST: %y = load
define void @keeps_load(ptr %args) #91 {
entry:
  %p = load ptr, ptr %args
  %x = load i32, ptr %p
  %next = getelementptr i32, ptr %p, i64 1
  %zero = icmp eq i32 %x, 0
  br i1 %zero, label %exchange, label %join
exchange:
  %old = call i32 asm "atom.exch.b32 $0, [$1], 1;", "=r,l"(ptr %next) #0
  br label %join
join:
  %seen = phi i32 [0, %entry], [%old, %exchange]
  %y = load i32, ptr %next
  %sum = add i32 %seen, %y
  store i32 %sum, ptr %p
  ret void
}

@tile = internal addrspace(3) global i32 undef
attributes #0 = { convergent nounwind willreturn memory(none) }

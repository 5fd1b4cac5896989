; Each sequentially consistent access of the device's scope meets the host's, and float sums keep subnormal numbers.
; RUN: lower ptx optimisation=1 | check
; RUN: lower ptx optimisation=1 fast_math=1 | check --check-prefix=FAST

; CHECK-LABEL: .entry {{.*}}strongest(
; CHECK: ld.acquire.sys
; CHECK: st.release.sys
; CHECK: atom.acquire.sys{{.*}}cas
; CHECK: fence.sc.sys
; CHECK: atom.sys{{.*}}add.u32
; CHECK: atom.relaxed.sys{{.*}}cas
define void @strongest(ptr %args) #91 {
  %p = load ptr, ptr %args
  %a = load atomic i32, ptr %p syncscope("device") seq_cst, align 4
  store atomic i32 1, ptr %p syncscope("device") seq_cst, align 4
  %b = cmpxchg ptr %p, i32 %a, i32 2 syncscope("device") seq_cst monotonic
  %c = atomicrmw add ptr %p, i32 1 syncscope("device") seq_cst
  %d = atomicrmw fmax ptr %p, float 1.0 syncscope("device") seq_cst
  ret void
}

; CHECK-LABEL: .entry {{.*}}narrow(
; CHECK-COUNT-2: atom.relaxed.sys{{.*}}cas
define void @narrow(ptr %args) #91 {
  %p = load ptr, ptr %args
  %a = atomicrmw or ptr %p, i8 1 monotonic
  %b = atomicrmw fadd ptr %p, half 1.0 monotonic
  ret void
}

; CHECK-LABEL: .entry {{.*}}weaker(
; CHECK-NOT: .sys
; CHECK: fence.sc.cta
; CHECK-NOT: .sys
; CHECK: fence.sc.gpu
define void @weaker(ptr %args) #91 {
  %p = load ptr, ptr %args
  %a = cmpxchg ptr %p, i32 0, i32 2 syncscope("device") acq_rel acquire
  %b = atomicrmw add ptr %p, i32 1 syncscope("workgroup") seq_cst
  fence syncscope("device") seq_cst
  ret void
}

; CHECK-LABEL: .entry {{.*}}any_addend(
; CHECK-DAG: add.f32
; CHECK-DAG: cas.b32
; FAST-LABEL: .entry {{.*}}any_addend(
; FAST-NOT: cas
; FAST: ret;
define void @any_addend(ptr %args) #91 {
  %p = load ptr, ptr %args
  %x = load float, ptr %p
  %a = atomicrmw fadd ptr %p, float %x syncscope("device") monotonic
  ret void
}

; CHECK-LABEL: .entry {{.*}}large_addend(
; CHECK-NOT: cas
; CHECK: ret;
define void @large_addend(ptr %args) #91 {
  %p = load ptr, ptr %args
  %a = atomicrmw fadd ptr %p, float 0x39A0000000000000 syncscope("device") monotonic
  ret void
}

; CHECK-LABEL: .entry {{.*}}private(
; CHECK-NOT: atom.
; CHECK: ret;
define void @private(ptr %args) #91 {
  %p = load ptr, ptr %args
  %i = call i64 @__falx_global_id(i32 0)
  %own = alloca [4 x i32]
  %at = getelementptr i32, ptr %own, i64 %i
  %a = atomicrmw add ptr %at, i32 1 seq_cst
  store i32 %a, ptr %p
  ret void
}

; A thread whose value does not raise the maximum leaves without a swap.
; CHECK-LABEL: .entry {{.*}}raises(
; CHECK: ld.relaxed.gpu
; CHECK: bra
; CHECK: atom.relaxed.gpu{{.*}}cas.b64
define void @raises(ptr %args) #91 {
  %p = load ptr, ptr %args
  %a = atomicrmw fmax ptr %p, double 1.0 syncscope("device") monotonic
  ret void
}

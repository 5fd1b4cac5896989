; The entry point takes the arguments and the geometry, and answers the work-item and sub-group built-ins.
; RUN: lower ptx show=entry disabled=coarsen-threads | check

; CHECK-LABEL: define ptx_kernel void @ranged(ptr byval([64 x i8]) align 8 %0, ptr byval([64 x i8]) align 8 %1)
; CHECK: icmp ult
; CHECK: br i1
; CHECK-NOT: call {{.*}}@__falx
; CHECK: "nvvm.maxntid"="256"
define void @ranged(ptr %args) #90 {
  %p = load ptr, ptr %args
  %i = call i64 @__falx_global_id(i32 0)
  store i64 %i, ptr %p
  ret void
}

; CHECK-LABEL: define ptx_kernel void @fixed(
; CHECK: store volatile i64 64,
; CHECK-COUNT-2: @llvm.nvvm.shfl.sync.idx.i32(i32 -1,
; CHECK: @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
; CHECK: "nvvm.reqntid"="64,1,1"
define void @fixed(ptr %args) #91 "falx.group-size"="64,1,1" {
  %p = load ptr, ptr %args
  %size = call i64 @__falx_local_size(i32 0)
  store volatile i64 %size, ptr %p
  %x = load i64, ptr %p
  %y = call i64 @__falx_shuffle_64(i64 %x, i32 3)
  call void @__falx_barrier()
  store i64 %y, ptr %p
  ret void
}

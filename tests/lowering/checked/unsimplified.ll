; A checked kernel is inlined, but keeps the accesses of its source: a guarded read stays guarded, a store that is
; overwritten stays, and a copied structure is one read.
; RUN: lower neutral show=inline-for-checking | check

declare void @__falx_checked_kernel()
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

define internal i32 @guarded(ptr dereferenceable(4) %p, i1 %wanted) noinline {
entry:
  br i1 %wanted, label %read, label %done
read:
  %x = load i32, ptr %p
  br label %done
done:
  %result = phi i32 [ %x, %read ], [ 0, %entry ]
  ret i32 %result
}

; CHECK-LABEL: define void @kernel
; CHECK: "dereferenceable"(ptr %p, i64 16) ], !falx.read
; CHECK: br i1 %wanted
; CHECK: "dereferenceable"(ptr %p, i64 4) ], !falx.read
; CHECK: store i32 %{{.*}}, ptr %p
; CHECK: store i32 %{{.*}}, ptr %p
define void @kernel(ptr %arguments) #90 {
  %copy = alloca { i32, double }
  call void @__falx_checked_kernel()
  %p = load ptr, ptr %arguments
  call void @llvm.memcpy.p0.p0.i64(ptr %copy, ptr %p, i64 16, i1 false)
  %first = load i32, ptr %copy
  %wanted = icmp eq i32 %first, 0
  %x = call i32 @guarded(ptr %p, i1 %wanted)
  store i32 %first, ptr %p
  store i32 %x, ptr %p
  ret void
}

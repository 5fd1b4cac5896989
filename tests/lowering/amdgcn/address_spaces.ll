; RUN: lower amdgcn amdgcn_levels=2314 show=address-spaces | check

; CHECK: @table = private addrspace(4) constant [2 x ptr] [ptr addrspacecast (ptr addrspace(4) @table to ptr)
@table = internal constant [2 x ptr] [ptr @table, ptr null]

; CHECK-LABEL: define internal void @callee(ptr %result, ptr align 8 %value)
define internal void @callee(ptr sret([3 x i64]) %result, ptr byval([3 x i64]) align 8 %value) noinline {
  store volatile ptr @table, ptr %value
  store i64 1, ptr %result
  ret void
}

; CHECK-LABEL: @caller(
; CHECK: [[OWN:%.*]] = alloca [3 x i64], align 8, addrspace(5)
; CHECK: [[COPY:%.*]] = alloca [3 x i64], align 8, addrspace(5)
; CHECK: [[CAST:%.*]] = addrspacecast ptr addrspace(5) [[COPY]] to ptr
; CHECK: @llvm.lifetime.start.p5({{(i64 -1, )?}}ptr addrspace(5) [[OWN]])
; CHECK: @llvm.memcpy{{.*}}(ptr align 8 [[CAST]],{{.*}} i64 24,
; CHECK: @callee(ptr %{{.*}}, ptr align 8 [[CAST]])
define void @caller(ptr %args) #91 {
  %own = alloca [3 x i64]
  call void @llvm.lifetime.start.p0(i64 -1, ptr %own)
  call void @callee(ptr sret([3 x i64]) %own, ptr byval([3 x i64]) align 8 %args)
  ret void
}

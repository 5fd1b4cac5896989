; A full gang scatters, and updates a histogram, with no loop over its lanes.
; RUN: lower host host_levels=3 show=vectorize disabled=simplify-cpu | check
; RUN: lower host host_levels=3 show=vectorize disabled=simplify-cpu disabled=unroll-lanes | check --check-prefix=OFF

; CHECK-LABEL: falx::scatter
; CHECK-COUNT-8: store i32 1
; CHECK: llvm.cttz
; OFF-NOT: extractelement
define void @scatter(ptr %arguments) #90 {
  %p = load ptr, ptr %arguments
  %id = call i64 @__falx_global_id(i32 0)
  %index = mul i64 %id, %id
  %own = getelementptr i32, ptr %p, i64 %index
  store i32 1, ptr %own
  ret void
}

; CHECK-LABEL: falx::in_group
; CHECK-COUNT-9: atomicrmw add
define void @in_group(ptr %arguments) #91 {
  %p = load ptr, ptr %arguments
  %id = call i64 @__falx_global_id(i32 0)
  %index = mul i64 %id, %id
  %bin = getelementptr i32, ptr %p, i64 %index
  %old = atomicrmw add ptr %bin, i32 1 syncscope("workgroup") monotonic
  ret void
}

; CHECK-LABEL: falx::locked
; CHECK: atomicrmw add
; CHECK-NOT: atomicrmw
define void @locked(ptr %arguments) #91 {
  %p = load ptr, ptr %arguments
  %id = call i64 @__falx_global_id(i32 0)
  %index = mul i64 %id, %id
  %bin = getelementptr i32, ptr %p, i64 %index
  %old = atomicrmw add ptr %bin, i32 1 monotonic
  ret void
}

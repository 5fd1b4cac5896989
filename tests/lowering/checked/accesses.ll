; A checked kernel tells the checker of each access to shared memory, and compares an access with its object's bounds.
; RUN: lower host show=check-accesses | check

@tile = internal addrspace(3) global [64 x i32] undef
@totals = internal addrspace(3) global [32 x i32] undef "falx.collective-memory"

declare ptr @__falx_checked_array(ptr, i64)

; CHECK-LABEL: define void @plain
; CHECK-NOT: @__falx_check_
; CHECK: %p = load ptr
; CHECK: call void @__falx_check_read(ptr %p, i64 4,
; CHECK: [[TO:%.*]] = call ptr @__falx_check_write(ptr %p, i64 4,
; CHECK: store i32 %x, ptr [[TO]]
; CHECK: [[CELL:%.*]] = call ptr @__falx_check_before_atomic(ptr %p, i64 4,
; CHECK: atomicrmw add ptr [[CELL]], i32 1 acq_rel
; CHECK: call void @__falx_check_after_atomic
; CHECK: call void @__falx_check_fence
; CHECK-NOT: @__falx_check_
define void @plain(ptr %arguments) #0 {
  %p = load ptr, ptr %arguments
  %x = load i32, ptr %p
  store i32 %x, ptr %p
  atomicrmw add ptr %p, i32 1 syncscope("workgroup") acq_rel
  fence syncscope("device") release
  store i32 %x, ptr addrspacecast (ptr addrspace(3) @totals to ptr)
  ret void
}

; CHECK-LABEL: define void @bounds
; CHECK: call ptr @__falx_check_outside({{.*}}, i64 256, i32 1)
; CHECK: call ptr @__falx_check_outside({{.*}}, i64 40, i32 0)
define void @bounds(ptr %arguments) #0 {
  %i = call i64 @__falx_global_id(i32 0)
  %slot = getelementptr inbounds i32, ptr addrspacecast (ptr addrspace(3) @tile to ptr), i64 %i
  store i32 1, ptr %slot
  %p = load ptr, ptr %arguments
  %array = call ptr @__falx_checked_array(ptr %p, i64 40)
  %element = getelementptr inbounds i32, ptr %array, i64 %i
  store i32 2, ptr %element
  ret void
}

attributes #0 = { "falx.checked" "falx.kernel"="nd_range" "falx.dimensions"="1" "falx.arguments"="64,8" }

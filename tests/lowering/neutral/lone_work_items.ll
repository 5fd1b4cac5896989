; In a range kernel, each work-item is a work-group and a sub-group of its own.
; RUN: lower neutral show=resolve-launch | check

declare ptr @__falx_collective_memory(i64, i64)

; CHECK-LABEL: define void @kernel
; CHECK: %[[MEMORY:.*]] = alloca [16 x i8], align 8
; CHECK: %[[GROUP:.*]] = call i64 @__falx_global_id(i32 0)
; CHECK-NOT: @__falx
; CHECK: store volatile i64 %[[GROUP]], ptr %[[MEMORY]]
; CHECK-NEXT: store volatile i32 0
; CHECK-NEXT: store volatile i32 1
; CHECK-NEXT: store volatile i64 %[[GROUP]]
define void @kernel(ptr %arguments) #90 {
  %group = call i64 @__falx_group_id(i32 0)
  %lane = call i32 @__falx_sub_group_lane()
  %size = call i32 @__falx_sub_group_size()
  %memory = call ptr @__falx_collective_memory(i64 16, i64 8)
  %moved = call i64 @__falx_shuffle_64(i64 %group, i32 %lane)
  call void @__falx_barrier()
  store volatile i64 %group, ptr %memory
  store volatile i32 %lane, ptr %memory
  store volatile i32 %size, ptr %memory
  store volatile i64 %moved, ptr %memory
  ret void
}

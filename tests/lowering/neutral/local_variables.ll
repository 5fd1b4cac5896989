; RUN: lower neutral show=resolve-launch | check

declare i32 @__falx_group_scratch_offset()
declare ptr @__falx_root_barrier()

@variable = internal global [16 x i32] undef, align 4 #0
attributes #0 = { "falx.local-variable" }

define internal void @helper(i32 %value) noinline {
  store volatile i32 %value, ptr getelementptr (i8, ptr @variable, i64 8)
  ret void
}

; All the uses in a kernel share one block of local memory, and each runtime value has one place after the captures.
; CHECK-LABEL: define void @kernel
; CHECK: getelementptr inbounds i8, ptr %p, i32 72
; CHECK: getelementptr inbounds i8, ptr %p, i32 64
; CHECK: load i32, {{.*}} !falx.launch_constant
; CHECK-NOT: call
; CHECK: ptr addrspace(3) @falx.local_memory to ptr
; CHECK-NOT: call
; CHECK: ptr addrspace(3) @falx.local_memory to ptr
define void @kernel(ptr %p) #91 {
  %offset = call i32 @__falx_group_scratch_offset()
  %unused = call ptr @__falx_root_barrier()
  call void @helper(i32 %offset)
  store volatile i32 1, ptr @variable
  ret void
}

; Hierarchical kernels get a second form, with a thread for each work-item.
; RUN: lower neutral ptx=1 show=group-variables | check --check-prefix=VARIABLES
; RUN: lower neutral ptx=1 show=group-leader | check --check-prefix=LEADER
; RUN: lower neutral ptx=1 show=group-barriers | check --check-prefix=BARRIERS
; RUN: lower neutral ptx=1 show=item-threads | check --implicit-check-not=@too_large --implicit-check-not=@nested
; RUN: lower neutral ptx=1 show=item-threads disabled=item-threads | check --check-prefix=OFF --allow-empty
; RUN: lower neutral show=item-threads | check --check-prefix=OFF --allow-empty
; RUN: lower neutral ptx=1 | check --check-prefix=SERIAL
; OFF-NOT: define
; SERIAL-NOT: call {{.*}}@__falx

declare void @__falx_item_scope(i8)
declare i64 @__falx_thread_id(i32)

define void @copy(ptr %to, ptr %from) {
  call void @__falx_item_scope(i8 0)
  %id = call i64 @__falx_thread_id(i32 0)
  %place = getelementptr i32, ptr %to, i64 %id
  %value = load i32, ptr %from
  store i32 %value, ptr %place
  ret void
}

; The work-items only read the scalar, so it needs no memory. They write the array, which moves to local memory. Then
; they read it, after a barrier. The last scope touches nothing that the one before it wrote.
; VARIABLES-LABEL: define void @shares(
; VARIABLES-NOT: alloca
; VARIABLES: getelementptr i32, ptr addrspacecast (ptr addrspace(3)
; VARIABLES-NEXT: store i32 7
; BARRIERS-LABEL: define void @shares(
; BARRIERS-NOT: @__falx_barrier
; BARRIERS: store i32 7
; BARRIERS: call void @__falx_barrier()
; BARRIERS-NOT: @__falx_barrier
; BARRIERS: ret void
; CHECK: define void @shares(
define void @shares(ptr %args) #0 {
  %scalar = alloca i32
  %array = alloca [64 x i32]
  %other = alloca [64 x i32]
  store i32 7, ptr %scalar
  call void @copy(ptr %array, ptr %scalar)
  %out = load ptr, ptr %args
  call void @copy(ptr %out, ptr %array)
  call void @copy(ptr %other, ptr %array)
  ret void
}

; The leader makes the atomic update, and passes on its result, which decides whether the work-items run. No other thread
; needs the last store.
; LEADER-LABEL: define void @effects(
; LEADER: call i64 @__falx_local_id(i32 0)
; LEADER: br i1 %{{.*}}, label %leader, label %group
; LEADER: leader:
; LEADER-NEXT: %ticket = atomicrmw add
; LEADER-NEXT: store i32 %ticket, ptr addrspacecast (ptr addrspace(3) @[[SLOT:[a-z_.0-9]*]]
; LEADER: load i32, ptr addrspacecast (ptr addrspace(3) @[[SLOT]]
; BARRIERS-LABEL: define void @effects(
; BARRIERS: atomicrmw add
; BARRIERS: call void @__falx_barrier()
; BARRIERS-NEXT: load i32, ptr addrspacecast
; BARRIERS: call void @__falx_barrier()
; BARRIERS-NEXT: br i1
; BARRIERS: store i32 1
; CHECK: define void @effects(
define void @effects(ptr %args) #0 {
  %out = load ptr, ptr %args
  %ticket = atomicrmw add ptr %out, i32 1 monotonic
  %first = icmp eq i32 %ticket, 0
  br i1 %first, label %work, label %end
work:
  call void @copy(ptr %out, ptr %args)
  br label %end
end:
  store i32 1, ptr %out
  ret void
}

define void @poll(ptr %flag) {
  call void @__falx_item_scope(i8 0)
  %seen = load atomic i32, ptr %flag monotonic, align 4
  ret void
}

; An array that no work-item sees needs no local memory, however large it is.
; CHECK: define void @leaders_own(
; CHECK: alloca [20000 x i32]
define void @leaders_own(ptr %args) #0 {
  %array = alloca [20000 x i32]
  %scalar = alloca i32
  %out = load ptr, ptr %args
  call void @llvm.memcpy.p0.p0.i64(ptr %array, ptr %out, i64 80000, i1 false)
  %index = load i32, ptr %out
  %place = getelementptr i32, ptr %array, i32 %index
  %chosen = load i32, ptr %place
  store i32 %chosen, ptr %scalar
  call void @copy(ptr %out, ptr %scalar)
  ret void
}

; The work-items' atomic loads must not pass the leader's.
; BARRIERS-LABEL: define void @polls(
; BARRIERS: %leaders = load atomic
; BARRIERS: call void @__falx_barrier()
; BARRIERS: load atomic
define void @polls(ptr %args) #0 {
  %flag = load ptr, ptr %args
  %leaders = load atomic i32, ptr %flag monotonic, align 4
  call void @poll(ptr %flag)
  ret void
}

define void @too_large(ptr %args) #0 {
  %array = alloca [20000 x i32]
  %out = load ptr, ptr %args
  call void @copy(ptr %array, ptr %out)
  call void @copy(ptr %out, ptr %array)
  ret void
}

define void @outer_scope(ptr %to, ptr %from) {
  call void @__falx_item_scope(i8 0)
  call void @copy(ptr %to, ptr %from)
  ret void
}

define void @nested(ptr %args) #0 {
  %out = load ptr, ptr %args
  call void @outer_scope(ptr %out, ptr %args)
  ret void
}

attributes #0 = { "falx.kernel"="nd_range" "falx.hierarchical" "falx.arguments"="64,8" }

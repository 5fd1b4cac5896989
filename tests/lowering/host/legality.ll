; Work-items run in lockstep only where none can wait for another.
; RUN: lower host host_levels=3 disabled=choose-scalar show=none disabled=simplify-cpu 2>&1 | check
; RUN: lower host host_levels=3 disabled=choose-scalar show=none disabled=simplify-cpu disabled=vectorize 2>&1 | check --check-prefix=OFF

; CHECK: 'ticket' is not vectorised for the CPU: it has a loop that may wait
define void @ticket(ptr %arguments) #90 {
entry:
  %id = call i64 @__falx_global_id(i32 0)
  %p = load ptr, ptr %arguments
  %at.n = getelementptr i8, ptr %arguments, i64 8
  %n = load i32, ptr %at.n
  %own = getelementptr i32, ptr %p, i64 %id
  br label %top
top:
  %seen = load atomic i32, ptr %p acquire, align 4
  %done = icmp eq i32 %seen, %n
  br i1 %done, label %exit, label %top
exit:
  store i32 1, ptr %own
  ret void
}

; CHECK: 'volatile_flag' is not vectorised for the CPU: it has a loop that may wait
define void @volatile_flag(ptr %arguments) #90 {
entry:
  %id = call i64 @__falx_global_id(i32 0)
  %p = load ptr, ptr %arguments
  %at.n = getelementptr i8, ptr %arguments, i64 8
  %n = load i32, ptr %at.n
  %own = getelementptr i32, ptr %p, i64 %id
  br label %top
top:
  %seen = load volatile i32, ptr %p
  %done = icmp eq i32 %seen, %n
  br i1 %done, label %exit, label %top
exit:
  store i32 1, ptr %own
  ret void
}

; CHECK: 'swap_lock' is not vectorised for the CPU: it has a loop that may wait
define void @swap_lock(ptr %arguments) #90 {
entry:
  %id = call i64 @__falx_global_id(i32 0)
  %p = load ptr, ptr %arguments
  %own = getelementptr i32, ptr %p, i64 %id
  br label %top
top:
  %swap = cmpxchg ptr %p, i32 0, i32 1 acquire monotonic
  %done = extractvalue { i32, i1 } %swap, 1
  br i1 %done, label %exit, label %top
exit:
  store i32 1, ptr %own
  ret void
}

; CHECK: 'swap_as_a_read' is not vectorised for the CPU: it has a loop that may wait
define void @swap_as_a_read(ptr %arguments) #90 {
entry:
  %id = call i64 @__falx_global_id(i32 0)
  %p = load ptr, ptr %arguments
  %at.n = getelementptr i8, ptr %arguments, i64 8
  %n = load i32, ptr %at.n
  %own = getelementptr i32, ptr %p, i64 %id
  br label %top
top:
  %old = phi i32 [ 0, %entry ], [ %seen, %top ]
  %swap = cmpxchg ptr %p, i32 %old, i32 %old acquire monotonic
  %seen = extractvalue { i32, i1 } %swap, 0
  %done = icmp eq i32 %seen, %n
  br i1 %done, label %exit, label %top
exit:
  store i32 1, ptr %own
  ret void
}

; CHECK: 'semaphore' is not vectorised for the CPU: it has a loop that may wait
define void @semaphore(ptr %arguments) #90 {
entry:
  %id = call i64 @__falx_global_id(i32 0)
  %p = load ptr, ptr %arguments
  %own = getelementptr i32, ptr %p, i64 %id
  br label %top
top:
  %seen = atomicrmw add ptr %p, i32 1 acquire
  %back = atomicrmw sub ptr %p, i32 %seen monotonic
  %done = icmp eq i32 %seen, 0
  br i1 %done, label %exit, label %top
exit:
  store i32 1, ptr %own
  ret void
}

; CHECK: 'through_a_branch_and_memory' is not vectorised for the CPU: it has a loop that may wait
define void @through_a_branch_and_memory(ptr %arguments) #90 {
entry:
  %id = call i64 @__falx_global_id(i32 0)
  %p = load ptr, ptr %arguments
  %at.n = getelementptr i8, ptr %arguments, i64 8
  %n = load i32, ptr %at.n
  %own = getelementptr i32, ptr %p, i64 %id
  br label %top
top:
  %seen = load atomic i32, ptr %p acquire, align 4
  %turn = icmp eq i32 %seen, %n
  br i1 %turn, label %note, label %ask
note:
  store i32 7, ptr %own
  br label %ask
ask:
  %noted = load i32, ptr %own
  %done = icmp eq i32 %noted, 7
  br i1 %done, label %exit, label %top
exit:
  store i32 1, ptr %own
  ret void
}

; CHECK: 'retry' is vectorised
define void @retry(ptr %arguments) #90 {
entry:
  %id = call i64 @__falx_global_id(i32 0)
  %p = load ptr, ptr %arguments
  %own = getelementptr i32, ptr %p, i64 %id
  br label %top
top:
  %old = phi i32 [ 0, %entry ], [ %seen, %top ]
  %product = mul i32 %old, 3
  %swap = cmpxchg ptr %p, i32 %old, i32 %product monotonic monotonic
  %seen = extractvalue { i32, i1 } %swap, 0
  %done = extractvalue { i32, i1 } %swap, 1
  br i1 %done, label %exit, label %top
exit:
  store i32 1, ptr %own
  ret void
}

; CHECK: 'work_queue' is vectorised
define void @work_queue(ptr %arguments) #90 {
entry:
  %id = call i64 @__falx_global_id(i32 0)
  %p = load ptr, ptr %arguments
  %at.n = getelementptr i8, ptr %arguments, i64 8
  %n = load i32, ptr %at.n
  %own = getelementptr i32, ptr %p, i64 %id
  br label %top
top:
  %task = atomicrmw add ptr %p, i32 1 monotonic
  %done = icmp uge i32 %task, %n
  br i1 %done, label %exit, label %top
exit:
  store i32 1, ptr %own
  ret void
}

; CHECK: 'counter_is_reset' is not vectorised for the CPU: it has a loop that may wait
define void @counter_is_reset(ptr %arguments) #90 {
entry:
  %id = call i64 @__falx_global_id(i32 0)
  %p = load ptr, ptr %arguments
  %at.n = getelementptr i8, ptr %arguments, i64 8
  %n = load i32, ptr %at.n
  %own = getelementptr i32, ptr %p, i64 %id
  br label %top
top:
  %task = atomicrmw add ptr %p, i32 1 monotonic
  %done = icmp uge i32 %task, %n
  br i1 %done, label %exit, label %top
exit:
  store i32 1, ptr %own
  store atomic i32 0, ptr %p release, align 4
  ret void
}

; CHECK: 'watchdog' is not vectorised for the CPU: it has a loop that may wait
define void @watchdog(ptr %arguments) #90 {
entry:
  %id = call i64 @__falx_global_id(i32 0)
  %p = load ptr, ptr %arguments
  %at.n = getelementptr i8, ptr %arguments, i64 8
  %n = load i32, ptr %at.n
  %own = getelementptr i32, ptr %p, i64 %id
  br label %top
top:
  %try = phi i32 [ 0, %entry ], [ %next, %top ]
  %seen = load atomic i32, ptr %p acquire, align 4
  %next = add i32 %try, 1
  %found = icmp eq i32 %seen, 0
  %tired = icmp eq i32 %next, %n
  %done = or i1 %found, %tired
  br i1 %done, label %exit, label %top
exit:
  store i32 1, ptr %own
  ret void
}

; CHECK: 'bounded' is vectorised
define void @bounded(ptr %arguments) #90 {
entry:
  %id = call i64 @__falx_global_id(i32 0)
  %p = load ptr, ptr %arguments
  %at.n = getelementptr i8, ptr %arguments, i64 8
  %n = load i32, ptr %at.n
  %own = getelementptr i32, ptr %p, i64 %id
  br label %top
top:
  %try = phi i32 [ 0, %entry ], [ %next, %top ]
  %seen = load atomic i32, ptr %p acquire, align 4
  %next = add i32 %try, 1
  %found = icmp eq i32 %seen, 0
  %tired = icmp eq i32 %next, 100
  %done = or i1 %found, %tired
  br i1 %done, label %exit, label %top
exit:
  store i32 1, ptr %own
  ret void
}

; CHECK: 'search' is vectorised
define void @search(ptr %arguments) #90 {
entry:
  %id = call i64 @__falx_global_id(i32 0)
  %p = load ptr, ptr %arguments
  %at.n = getelementptr i8, ptr %arguments, i64 8
  %n = load i32, ptr %at.n
  %own = getelementptr i32, ptr %p, i64 %id
  br label %top
top:
  %try = phi i32 [ 0, %entry ], [ %next, %top ]
  %cell = getelementptr i32, ptr %p, i32 %try
  %seen = load atomic i32, ptr %cell acquire, align 4
  %next = add i32 %try, 1
  %found = icmp eq i32 %seen, 0
  %tired = icmp eq i32 %next, %n
  %done = or i1 %found, %tired
  br i1 %done, label %exit, label %top
exit:
  store i32 1, ptr %own
  ret void
}

; CHECK: 'barrier_between_entries' is not vectorised for the CPU: it has a barrier
define void @barrier_between_entries(ptr %arguments) #91 {
entry:
  %p = load ptr, ptr %arguments
  %id = call i64 @__falx_global_id(i32 0)
  %own = getelementptr i32, ptr %p, i64 %id
  %odd = trunc i64 %id to i1
  br i1 %odd, label %top, label %middle
top:
  store i32 1, ptr %own
  br label %middle
middle:
  call void @__falx_barrier()
  %seen = load i32, ptr %p
  %done = icmp eq i32 %seen, 0
  br i1 %done, label %exit, label %top
exit:
  ret void
}

; OFF-NOT: is vectorised
; OFF: flags rule it out

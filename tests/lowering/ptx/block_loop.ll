; A short kernel whose threads never meet gets the sites that let one block do the work of several.
; RUN: lower ptx disabled=noalias-version | check
; RUN: lower ptx disabled=mark-blocks | check --check-prefix=OFF
; OFF-NOT: {{block_(start|index|end) at}}

; CHECK-LABEL: // records of stores,
; CHECK: block_start at {{[0-9]+}} '// falx-block'
; CHECK: block_index at {{[0-9]+}} '%ctaid.x'
; CHECK: block_end at {{[0-9]+}} 'ret;'
define void @stores(ptr %args) #91 {
  %p = load ptr, ptr %args
  %id = call i64 @__falx_global_id(i32 0)
  %at = getelementptr i32, ptr %p, i64 %id
  store i32 1, ptr %at
  ret void
}

; An atomic update whose result is dropped cannot wait for anything.
; CHECK-LABEL: // records of counts,
; CHECK: block_end
define void @counts(ptr %args) #90 {
  %p = load ptr, ptr %args
  %id = call i64 @__falx_global_id(i32 0)
  %at = getelementptr i32, ptr %p, i64 %id
  %old = atomicrmw add ptr %at, i32 1 monotonic
  ret void
}

; One whose result is used can.
; CHECK-LABEL: // records of takes_ticket,
; CHECK-NOT: block_
define void @takes_ticket(ptr %args) #91 {
  %p = load ptr, ptr %args
  %id = call i64 @__falx_global_id(i32 0)
  %at = getelementptr i32, ptr %p, i64 %id
  %old = atomicrmw add ptr %p, i32 1 monotonic
  store i32 %old, ptr %at
  ret void
}

; So can an atomic load.
; CHECK-LABEL: // records of polls,
; CHECK-NOT: block_
define void @polls(ptr %args) #91 {
  %p = load ptr, ptr %args
  %id = call i64 @__falx_global_id(i32 0)
  %at = getelementptr i32, ptr %p, i64 %id
  %seen = load atomic i32, ptr %p monotonic, align 4
  store i32 %seen, ptr %at
  ret void
}

; And a volatile one.
; CHECK-LABEL: // records of polls_volatile,
; CHECK-NOT: block_
define void @polls_volatile(ptr %args) #91 {
  %p = load ptr, ptr %args
  %id = call i64 @__falx_global_id(i32 0)
  %at = getelementptr i32, ptr %p, i64 %id
  %seen = load volatile i32, ptr %p
  store i32 %seen, ptr %at
  ret void
}

; A fence is there to order something against another block.
; CHECK-LABEL: // records of fences,
; CHECK-NOT: block_
define void @fences(ptr %args) #91 {
  %p = load ptr, ptr %args
  %id = call i64 @__falx_global_id(i32 0)
  %at = getelementptr i32, ptr %p, i64 %id
  store i32 1, ptr %at
  fence seq_cst
  ret void
}

; A barrier does not wait for a thread that has exited, but would for one that has gone on.
; CHECK-LABEL: // records of meets,
; CHECK-NOT: block_
define void @meets(ptr %args) #91 {
  %p = load ptr, ptr %args
  %id = call i64 @__falx_global_id(i32 0)
  %at = getelementptr i32, ptr %p, i64 %id
  call void @__falx_barrier()
  store i32 1, ptr %at
  ret void
}

; Likewise a shuffle.
; CHECK-LABEL: // records of shuffles,
; CHECK-NOT: block_
define void @shuffles(ptr %args) #91 {
  %p = load ptr, ptr %args
  %id = call i64 @__falx_global_id(i32 0)
  %at = getelementptr i32, ptr %p, i64 %id
  %own = load i32, ptr %at
  %first = call i32 @__falx_shuffle_32(i32 %own, i32 0)
  store i32 %first, ptr %at
  ret void
}

; The user's code may read the size of the grid.
; CHECK-LABEL: // records of reads_grid,
; CHECK-NOT: block_
define void @reads_grid(ptr %args) #91 {
  %p = load ptr, ptr %args
  %id = call i64 @__falx_global_id(i32 0)
  %at = getelementptr i32, ptr %p, i64 %id
  %size = call i32 @llvm.nvvm.read.ptx.sreg.nctaid.x()
  store i32 %size, ptr %at
  ret void
}

; Each thread of this one already runs several work-items.
; CHECK-LABEL: // records of is_wide,
; CHECK-NOT: block_
define void @is_wide(ptr %args) #90 {
  %p = load ptr, ptr %args
  %id = call i64 @__falx_global_id(i32 0)
  %at = getelementptr i32, ptr %p, i64 %id
  store i32 1, ptr %at
  ret void
}

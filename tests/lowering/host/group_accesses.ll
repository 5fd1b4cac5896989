; Stores to neighbouring fields are joined.
; RUN: lower host host_levels=3 disabled=double-gangs show=vectorize disabled=simplify-cpu | check
; RUN: lower host host_levels=3 disabled=double-gangs show=vectorize disabled=simplify-cpu disabled=group-accesses | check --check-prefix=OFF

; CHECK-LABEL: falx::fields
; CHECK: store <16 x i32>
; OFF-NOT: store <16 x i32>
; OFF: falx::read_between
define void @fields(ptr %arguments) #90 {
entry:
  %p = load ptr, ptr %arguments
  %id = call i64 @__falx_global_id(i32 0)
  %record = getelementptr [2 x i32], ptr %p, i64 %id
  %field = getelementptr i8, ptr %record, i64 4
  store i32 1, ptr %record
  store i32 2, ptr %field
  ret void
}

; CHECK-LABEL: falx::read_between
; CHECK-NOT: store <16 x i32>
define void @read_between(ptr %arguments) #90 {
entry:
  %p = load ptr, ptr %arguments
  %id = call i64 @__falx_global_id(i32 0)
  %own = getelementptr i32, ptr %p, i64 %id
  %record = getelementptr [2 x i32], ptr %p, i64 %id
  %field = getelementptr i8, ptr %record, i64 4
  store i32 1, ptr %record
  %x = load i32, ptr %own
  store i32 %x, ptr %field
  ret void
}

; The last of the group is the same in all lanes. Both must still be stored.
; CHECK-LABEL: falx::varying_then_uniform
; CHECK: store i64
; CHECK: store i32
define void @varying_then_uniform(ptr %arguments) #90 {
entry:
  %p = load ptr, ptr %arguments
  %at.n = getelementptr i8, ptr %arguments, i64 8
  %n = load i32, ptr %at.n
  %id = call i64 @__falx_global_id(i32 0)
  %field = getelementptr i8, ptr %p, i64 8
  store i64 %id, ptr %p
  store i32 %n, ptr %field
  ret void
}

; The lane whose value is stored has an index that stays in range if LLVM hoists it to where no lane is active.
; CHECK-LABEL: falx::last_lane
; CHECK: %[[FROZEN:.*]] = freeze i8
; CHECK: %[[LANE:.*]] = and i8 %[[FROZEN]], 7
; CHECK: extractelement <8 x i64> %{{.*}}, i8 %[[LANE]]
define void @last_lane(ptr %arguments) #90 {
  %p = load ptr, ptr %arguments
  %id = call i64 @__falx_global_id(i32 0)
  store i64 %id, ptr %p
  ret void
}

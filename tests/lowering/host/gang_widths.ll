; The cost model chooses scalar code, or gangs of two registers.
; RUN: lower host host_levels=3 | check
; RUN: lower host host_levels=3 disabled=choose-scalar disabled=double-gangs | check --check-prefix=OFF

; CHECK: define {{.*}}falx::ragged [AVX2]
; OFF: define {{.*}}falx::ragged [AVX2 x8]
define void @ragged(ptr %arguments) #90 {
entry:
  %p = load ptr, ptr %arguments
  %id = call i64 @__falx_global_id(i32 0)
  %own = getelementptr i64, ptr %p, i64 %id
  %length = load i64, ptr %own
  br label %loop
loop:
  %at = phi i64 [0, %entry], [%next, %loop]
  %old = phi i64 [%id, %entry], [%new, %loop]
  %from = getelementptr i64, ptr %p, i64 %old
  %x = load i64, ptr %from
  %new = mul i64 %x, %old
  %next = add i64 %at, 1
  %more = icmp ult i64 %next, %length
  br i1 %more, label %loop, label %done
done:
  store i64 %new, ptr %own
  ret void
}

; Its work-items may rely on running in step.
; CHECK: define {{.*}}falx::with_barrier [AVX2 x8]
define void @with_barrier(ptr %arguments) #91 {
entry:
  %p = load ptr, ptr %arguments
  %id = call i64 @__falx_global_id(i32 0)
  %own = getelementptr i64, ptr %p, i64 %id
  %length = load i64, ptr %own
  call void @__falx_barrier()
  br label %loop
loop:
  %at = phi i64 [0, %entry], [%next, %loop]
  %old = phi i64 [%id, %entry], [%new, %loop]
  %from = getelementptr i64, ptr %p, i64 %old
  %x = load i64, ptr %from
  %new = mul i64 %x, %old
  %next = add i64 %at, 1
  %more = icmp ult i64 %next, %length
  br i1 %more, label %loop, label %done
done:
  store i64 %new, ptr %own
  ret void
}

; CHECK: define {{.*}}falx::sum [AVX2 x16]
; OFF: define {{.*}}falx::sum [AVX2 x8]
define void @sum(ptr %arguments) #90 {
entry:
  %p = load ptr, ptr %arguments
  %id = call i64 @__falx_global_id(i32 0)
  %own = getelementptr i64, ptr %p, i64 %id
  %length = load i64, ptr %p
  br label %loop
loop:
  %at = phi i64 [0, %entry], [%next, %loop]
  %old = phi float [0.0, %entry], [%new, %loop]
  %from = getelementptr float, ptr %own, i64 %at
  %x = load float, ptr %from
  %new = fadd float %old, %x
  %next = add i64 %at, 1
  %more = icmp ult i64 %next, %length
  br i1 %more, label %loop, label %done
done:
  store float %new, ptr %own
  ret void
}

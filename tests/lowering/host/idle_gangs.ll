; A gang says that it was busy, so that the loop over a row may stop at the first that was not.
; RUN: lower host host_levels=3 show=skip-idle-gangs disabled=simplify-cpu | check
; RUN: lower host host_levels=3 show=skip-idle-gangs disabled=simplify-cpu disabled=skip-idle-gangs | check --check-prefix=OFF
; OFF-NOT: store i1

; CHECK-LABEL: falx::first_ones
; CHECK: or i1
; CHECK: store i1 true
define void @first_ones(ptr %arguments) #91 {
entry:
  %p = load ptr, ptr %arguments
  %at.n = getelementptr i8, ptr %arguments, i64 8
  %n = load i64, ptr %at.n
  %id = call i64 @__falx_local_id(i32 0)
  %own = getelementptr i32, ptr %p, i64 %id
  call void @__falx_barrier()
  %works = icmp ult i64 %id, %n
  br i1 %works, label %work, label %done
work:
  store i32 1, ptr %own
  br label %done
done:
  ret void
}

; CHECK-LABEL: falx::leader
; CHECK: store i1 true
define void @leader(ptr %arguments) #91 {
entry:
  %p = load ptr, ptr %arguments
  %at.n = getelementptr i8, ptr %arguments, i64 8
  %n = load i64, ptr %at.n
  %id = call i64 @__falx_local_id(i32 0)
  %own = getelementptr i32, ptr %p, i64 %id
  call void @__falx_barrier()
  %works = icmp eq i64 %id, 0
  br i1 %works, label %work, label %done
work:
  store i32 1, ptr %own
  br label %done
done:
  ret void
}

; A later gang may hold the one that works.
; CHECK-LABEL: falx::any_one
; CHECK-NOT: store i1
define void @any_one(ptr %arguments) #91 {
entry:
  %p = load ptr, ptr %arguments
  %at.n = getelementptr i8, ptr %arguments, i64 8
  %n = load i64, ptr %at.n
  %id = call i64 @__falx_local_id(i32 0)
  %own = getelementptr i32, ptr %p, i64 %id
  call void @__falx_barrier()
  %works = icmp eq i64 %id, %n
  br i1 %works, label %work, label %done
work:
  store i32 1, ptr %own
  br label %done
done:
  ret void
}

; CHECK-LABEL: falx::wraps
; CHECK-NOT: store i1
define void @wraps(ptr %arguments) #91 {
entry:
  %p = load ptr, ptr %arguments
  %at.n = getelementptr i8, ptr %arguments, i64 8
  %n = load i64, ptr %at.n
  %id = call i64 @__falx_local_id(i32 0)
  %own = getelementptr i32, ptr %p, i64 %id
  call void @__falx_barrier()
  %low = and i64 %id, 63
  %works = icmp ult i64 %low, %n
  br i1 %works, label %work, label %done
work:
  store i32 1, ptr %own
  br label %done
done:
  ret void
}

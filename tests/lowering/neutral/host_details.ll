; RUN: lower neutral show=remove-host-details | check

@limit = thread_local constant i32 4
; CHECK: @limit = constant

declare i1 @__falx_is_device()
declare void @host_only()
declare void @__ubsan_handle_add_overflow_abort(ptr) noreturn
declare i32 @personality(...)

; Unsigned addition may wrap, so the check must go with its handler and leave no `unreachable`.
; CHECK-LABEL: define void @sanitized
; CHECK-NOT: unreachable
; CHECK: store i32
; CHECK-NOT: unreachable
define void @sanitized(ptr %p) #90 {
  %x = load i32, ptr %p
  %wraps = icmp eq i32 %x, -1
  br i1 %wraps, label %handler, label %on
handler:
  call void @__ubsan_handle_add_overflow_abort(ptr null)
  unreachable
on:
  store i32 %x, ptr %p
  ret void
}

; CHECK-LABEL: define void @hosted(
; CHECK-NOT: personality
; CHECK: call void @helper
; CHECK-NOT: host_only
; CHECK: fence syncscope("singlethread") seq_cst
; CHECK-NEXT: load i32, ptr @limit
; CHECK-NOT: landingpad
define void @hosted(ptr %p) #90 personality ptr @personality {
  invoke void @helper(ptr %p) to label %next unwind label %cleanup
next:
  %device = call i1 @__falx_is_device()
  br i1 %device, label %done, label %host
host:
  call void @host_only()
  br label %done
done:
  call void asm sideeffect "", "~{memory}"()
  %own = call ptr @llvm.threadlocal.address(ptr @limit)
  %x = load i32, ptr %own
  ret void
cleanup:
  %caught = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %caught
}

; Real assembly and the program's own `unreachable` are left alone.
; CHECK-LABEL: define internal void @helper
; CHECK: asm sideeffect "pause"
; CHECK: unreachable
define internal void @helper(ptr %p) {
  call void asm sideeffect "pause", ""()
  %bad = load i1, ptr %p
  br i1 %bad, label %never, label %on
never:
  unreachable
on:
  ret void
}

; Under ASan with UBSan, Clang announces each call that does not return. The announcement goes, and the call stays.
; CHECK-LABEL: define void @stopping(
; CHECK-NOT: __asan_handle_no_return
; CHECK: call void @llvm.trap()
define void @stopping(ptr %p) #90 {
  call void @__asan_handle_no_return()
  call void @llvm.trap()
  unreachable
}
declare void @__asan_handle_no_return()

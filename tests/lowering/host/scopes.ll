; Atomics that no other thread can race with become ordinary accesses.
; RUN: lower host show=scopes | check
; RUN: lower host show=scopes disabled=plain-atomics | check --check-prefix=OFF

@tile = internal addrspace(3) global [64 x i32] undef

; CHECK-NOT: atomicrmw add
; CHECK-NOT: atomicrmw sub
; CHECK: atomicrmw xor ptr %p, i32 3 monotonic
; OFF: atomicrmw add
; OFF: atomicrmw sub
define void @scopes(ptr %arguments) #91 {
entry:
  %p = load ptr, ptr %arguments
  atomicrmw add ptr %p, i32 1 syncscope("workgroup") monotonic
  atomicrmw sub ptr addrspacecast (ptr addrspace(3) @tile to ptr), i32 2 syncscope("device") monotonic
  atomicrmw xor ptr %p, i32 3 syncscope("device") monotonic
  ret void
}

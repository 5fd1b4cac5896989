; A pointer of one space is answered at once. One that was in memory is generic, and its address is compared.
; RUN: lower spirv show=space-queries | check

@tile = internal addrspace(3) global [64 x i32] undef
declare i1 @__falx_is_local(ptr) #99

; CHECK: store volatile i1 false
; CHECK: icmp ule i64 %{{.*}}, 256
define void @asks(ptr %args) #91 {
  %p = load ptr, ptr %args
  store i32 0, ptr addrspace(3) @tile
  %hidden = load ptr, ptr %p
  %a = call i1 @__falx_is_local(ptr %p)
  store volatile i1 %a, ptr %p
  %b = call i1 @__falx_is_local(ptr %hidden)
  store i1 %b, ptr %hidden
  ret void
}

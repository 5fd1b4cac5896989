; A private array is updated by a blend, which must not become a masked store with AVX2.
; RUN: lower host host_levels=3 show=keep-blends | check
; RUN: lower host host_levels=3 show=keep-blends disabled=keep-blends | check --check-prefix=OFF
; RUN: lower host host_levels=4 show=keep-blends | check --check-prefix=OFF

; CHECK: load volatile <{{[0-9]+}} x i32>
; OFF-NOT: volatile
define void @table(ptr %arguments) #90 {
entry:
  %table = alloca [64 x i32]
  %p = load ptr, ptr %arguments
  %id = call i64 @__falx_global_id(i32 0)
  %own = getelementptr i32, ptr %p, i64 %id
  %x = load i32, ptr %own
  %which = load i64, ptr %p
  %wanted = icmp sgt i32 %x, 0
  br i1 %wanted, label %write, label %read
write:
  %to = getelementptr i32, ptr %table, i64 %which
  store i32 %x, ptr %to
  br label %read
read:
  %from = getelementptr i32, ptr %table, i32 %x
  %y = load i32, ptr %from
  store i32 %y, ptr %own
  ret void
}

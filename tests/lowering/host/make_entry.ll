; An entry tests all that its body assumes, and falls back to another version for other launches.
; RUN: lower host host_levels=3 disabled=double-gangs show=entry | check

; CHECK: define {{.*}}[x86-64]
; CHECK: define {{.*}}[AVX2 x8]
; CHECK: icmp ult i64 %{{.*}}, 2147483648
; CHECK: getelementptr i8, ptr %0, i64 56
; CHECK: unsuited:
; CHECK-NEXT: call void {{.*}}[x86-64]
define void @assumes(ptr %arguments) #91 {
entry:
  %p = load ptr, ptr %arguments
  %id = call i64 @__falx_global_id(i32 0)
  %at = getelementptr i8, ptr %arguments, i64 56
  %offset = load i64, ptr %at
  %moved = add i64 %id, %offset
  %narrow = trunc i64 %moved to i32
  %to = getelementptr i32, ptr %p, i32 %narrow
  store i32 1, ptr %to
  ret void
}

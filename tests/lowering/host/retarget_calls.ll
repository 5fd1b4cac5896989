; Each version calls copies of functions that are compiled for its own processor, at any depth.
; RUN: lower host host_levels=3 disabled=vectorize disabled=simplify-cpu | check

define internal void @inner(ptr %p, i64 %id) {
  %own = getelementptr i32, ptr %p, i64 %id
  store i32 7, ptr %own
  ret void
}

define internal void @outer(ptr %p, i64 %id) {
  call void @inner(ptr %p, i64 %id)
  ret void
}

; CHECK: define {{.*}}[x86-64]
; CHECK: call void @[[OUTER:outer[.0-9]*]](
; CHECK: define internal void @[[OUTER]]({{.*}} #[[BASELINE:[0-9]+]]
; CHECK: call void @[[INNER:inner[.0-9]*]](
; CHECK: define internal void @[[INNER]]({{.*}} #[[BASELINE]]
; CHECK: define {{.*}}[AVX2]
; CHECK: call void @[[OUTER:outer[.0-9]*]](
; CHECK: define internal void @[[OUTER]]({{.*}} #[[AVX2:[0-9]+]]
; CHECK: call void @[[INNER:inner[.0-9]*]](
; CHECK: define internal void @[[INNER]]({{.*}} #[[AVX2]]
; CHECK-DAG: attributes #[[BASELINE]] = {{.*}}"target-cpu"="x86-64"
; CHECK-DAG: attributes #[[AVX2]] = {{.*}}"target-cpu"="x86-64-v3"
define void @calls(ptr %arguments) #91 {
  %p = load ptr, ptr %arguments
  %id = call i64 @__falx_global_id(i32 0)
  call void @outer(ptr %p, i64 %id)
  ret void
}

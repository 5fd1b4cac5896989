; Only a range kernel checks its bounds. A global id is computed in 64 bits, unless a switch says that the driver's will do.
; RUN: lower spirv show=entry | check

; CHECK-LABEL: define void @entry(
; CHECK: icmp ult
; CHECK: br i1
define void @range(ptr %args) #90 {
  %p = load ptr, ptr %args
  %i = call i64 @__falx_global_id(i32 0)
  store i64 %i, ptr %p
  ret void
}

; CHECK-LABEL: define void @entry(
; CHECK-NOT: br
; CHECK: [[GIVEN:%.*]] = call {{.*}}__spirv_BuiltInGlobalInvocationId
; CHECK: [[GROUP:%.*]] = call {{.*}}__spirv_BuiltInWorkgroupId
; CHECK: [[FIRST:%.*]] = mul i64 [[GROUP]]
; CHECK: [[COMPUTED:%.*]] = add i64 [[FIRST]]
; CHECK: select i1 {{.*}}, i64 [[GIVEN]], i64 [[COMPUTED]]
define void @groups(ptr %args) #91 {
  %p = load ptr, ptr %args
  %i = call i64 @__falx_global_id(i32 0)
  store i64 %i, ptr %p
  ret void
}

; An index that neighbours probably share is tested at run time.
; RUN: lower host host_levels=3 disabled=double-gangs show=vectorize disabled=simplify-cpu | check
; RUN: lower host host_levels=3 disabled=double-gangs show=vectorize disabled=simplify-cpu disabled=guess-strides | check --check-prefix=OFF

; CHECK-LABEL: falx::whole_word
; CHECK: load double, ptr
; CHECK: masked.gather.v8f64
; OFF-NOT: load double, ptr
; OFF: masked.gather.v8f64
define void @whole_word(ptr %arguments) #90 {
entry:
  %p = load ptr, ptr %arguments
  %id = call i64 @__falx_global_id(i32 0)
  %own = getelementptr i32, ptr %p, i64 %id
  %row = udiv i64 %id, 100
  %from = getelementptr i8, ptr %p, i64 %row
  %index = load i32, ptr %from, align 1
  %wide = zext i32 %index to i64
  %at = getelementptr double, ptr %p, i64 %wide
  %x = load double, ptr %at
  store double %x, ptr %own
  ret void
}

; This is loaded lane by lane, so its first lane may be unset.
; CHECK-LABEL: falx::three_bytes
; CHECK-NOT: load double, ptr
; CHECK: masked.gather.v8f64
define void @three_bytes(ptr %arguments) #90 {
entry:
  %p = load ptr, ptr %arguments
  %id = call i64 @__falx_global_id(i32 0)
  %own = getelementptr i32, ptr %p, i64 %id
  %row = udiv i64 %id, 100
  %from = getelementptr i8, ptr %p, i64 %row
  %index = load i24, ptr %from, align 1
  %wide = zext i24 %index to i64
  %at = getelementptr double, ptr %p, i64 %wide
  %x = load double, ptr %at
  store double %x, ptr %own
  ret void
}

; A run-time stride is probably 1.
; CHECK-LABEL: falx::run_time_stride
; CHECK: icmp eq i64 %{{.*}}, 1
; CHECK: store <8 x i32>
define void @run_time_stride(ptr %arguments) #90 {
  %p = load ptr, ptr %arguments
  %at.stride = getelementptr i8, ptr %arguments, i64 8
  %stride = load i64, ptr %at.stride
  %id = call i64 @__falx_global_id(i32 0)
  %index = mul i64 %id, %stride
  %own = getelementptr i32, ptr %p, i64 %index
  store i32 1, ptr %own
  ret void
}

; An index that is mirrored at an edge is consecutive elsewhere.
; CHECK-LABEL: falx::mirrored
; CHECK: load <8 x float>
define void @mirrored(ptr %arguments) #90 {
entry:
  %p = load ptr, ptr %arguments
  %id = call i64 @__falx_global_id(i32 0)
  %left = sub i64 %id, 3
  %index = call i64 @llvm.abs.i64(i64 %left, i1 false)
  %at = getelementptr float, ptr %p, i64 %index
  %x = load float, ptr %at
  store float %x, ptr %p
  ret void
}

; So is one that a branch replaces.
; CHECK-LABEL: falx::replaced
; CHECK: load <8 x float>
define void @replaced(ptr %arguments) #90 {
entry:
  %p = load ptr, ptr %arguments
  %id = call i64 @__falx_global_id(i32 0)
  %beyond = icmp ugt i64 %id, 1001
  br i1 %beyond, label %edge, label %read
edge:
  %other = load i64, ptr %p
  br label %read
read:
  %index = phi i64 [%other, %edge], [%id, %entry]
  %at = getelementptr float, ptr %p, i64 %index
  %x = load float, ptr %at
  store float %x, ptr %p
  ret void
}

; This is how LLVM writes `3 * i` for a 32-bit index.
; CHECK-LABEL: falx::tripled
; CHECK: load <22 x float>
define void @tripled(ptr %arguments) #90 {
entry:
  %p = load ptr, ptr %arguments
  %id = call i64 @__falx_global_id(i32 0)
  %raised = mul i64 %id, 12884901888
  %index = ashr i64 %raised, 32
  %at = getelementptr float, ptr %p, i64 %index
  %x = load float, ptr %at
  store float %x, ptr %p
  ret void
}

; Nothing is known about the low bits of such an index, so clearing them is only a guess.
; CHECK-LABEL: falx::not_aligned
; CHECK: xor i64
define void @not_aligned(ptr %arguments) #91 {
entry:
  %p = load ptr, ptr %arguments
  %id = call i64 @__falx_local_id(i32 0)
  %beyond = icmp ugt i64 %id, 1001
  br i1 %beyond, label %edge, label %read
edge:
  store i8 0, ptr %p
  br label %read
read:
  %index = phi i64 [8, %edge], [%id, %entry]
  %block = and i64 %index, -8
  %small = icmp ult i64 %block, 64
  %x = zext i1 %small to i32
  %at = getelementptr i32, ptr %p, i64 %id
  store i32 %x, ptr %at
  ret void
}

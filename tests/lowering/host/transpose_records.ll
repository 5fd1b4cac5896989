; Fields that follow each other are moved lane by lane and transposed, wherever the records lie.
; RUN: lower host host_levels=3 show=vectorize disabled=simplify-cpu | check
; RUN: lower host host_levels=3 show=vectorize disabled=simplify-cpu disabled=transpose-records | check --check-prefix=OFF

; CHECK-LABEL: falx::copy
; CHECK: select <8 x i1> {{.*}} <8 x ptr>
; CHECK-COUNT-8: load <4 x float>
; CHECK-COUNT-8: store <4 x float>
; OFF-NOT: load <4 x float>
; OFF-COUNT-4: masked.gather.v8f32
; OFF: falx::bytes
define void @copy(ptr %arguments) #90 {
  %p = load ptr, ptr %arguments
  %id = call i64 @__falx_global_id(i32 0)
  %index = mul i64 %id, %id
  %record = getelementptr <4 x float>, ptr %p, i64 %index
  %x = load <4 x float>, ptr %record, align 4
  %y = fneg <4 x float> %x
  store <4 x float> %y, ptr %record, align 4
  ret void
}

; Four bytes are one word.
; CHECK-LABEL: falx::bytes
; CHECK: masked.gather.v8i32
; CHECK-NOT: masked.gather
define void @bytes(ptr %arguments) #90 {
  %p = load ptr, ptr %arguments
  %id = call i64 @__falx_global_id(i32 0)
  %index = mul i64 %id, %id
  %record = getelementptr i8, ptr %p, i64 %index
  %x = load <4 x i8>, ptr %record, align 1
  %y = extractelement <4 x i8> %x, i32 3
  store i8 %y, ptr %p
  ret void
}

; The gap belongs to someone else.
; CHECK-LABEL: falx::gap
; CHECK-NOT: store <{{[234]}} x i32>
define void @gap(ptr %arguments) #90 {
  %p = load ptr, ptr %arguments
  %id = call i64 @__falx_global_id(i32 0)
  %index = mul i64 %id, %id
  %first = getelementptr [3 x i32], ptr %p, i64 %index
  %third = getelementptr i8, ptr %first, i64 8
  store i32 1, ptr %first
  store i32 2, ptr %third
  ret void
}

; A kernel is built for the levels that it needs, and for those that have quicker instructions for it.
; RUN: lower ptx 2>/dev/null | grep '^// records' | check --match-full-lines --implicit-check-not=records
; RUN: lower ptx disabled=newer-levels 2>/dev/null | grep '^// records' | check --check-prefix=OFF --implicit-check-not=records
; RUN: lower ptx ptx_levels=70 ptx_levels=75 ptx_levels=90 disabled=machine-code 2>/dev/null | grep '^// records' | check --check-prefix=NAMED --implicit-check-not=records
; RUN: lower ptx 2>&1 >/dev/null | check --check-prefix=WHY

declare void @__falx_matrix_declare(i32, i32, i32, i32) convergent nounwind
declare void @__falx_matrix_mad(ptr, ptr, ptr, ptr, i32, i32, i32, i32, i32, i32, i32) convergent nounwind
declare i16 @__falx_rounded_bfloat16(i16, float) nounwind memory(none)
attributes #0 = { convergent nounwind "falx.kernel"="nd_range" "falx.dimensions"="1" "falx.arguments"="64,8" "falx.sub-group-size"="32" }
attributes #1 = { convergent nounwind "falx.kernel"="nd_range" "falx.dimensions"="1" "falx.arguments"="64,8" "falx.sub-group-size"="16" }

; CHECK: // records of halves, level 70, ISA 77
; CHECK: // records of halves, level 75, ISA 77
; CHECK: // records of halves, level 80, ISA 77
; OFF: records of halves, level 70
; NAMED: records of halves, level 70
; NAMED: records of halves, level 75
; NAMED: records of halves, level 80
; NAMED: records of halves, level 90
define void @halves(ptr %args) #0 {
  %p = load ptr, ptr %args
  call void @__falx_matrix_mad(ptr %p, ptr %p, ptr %p, ptr %p, i32 1, i32 1, i32 3, i32 3, i32 16, i32 16, i32 16)
  ret void
}

; CHECK: // records of doubles, level 80, ISA 77
; OFF: records of doubles, level 80
; NAMED: records of doubles, level 80
; NAMED: records of doubles, level 90
; WHY: joint_matrix of double, which needs compute capability 8.0; use half on older GPUs
define void @doubles(ptr %args) #0 {
  call void @__falx_matrix_declare(i32 4, i32 2, i32 8, i32 8)
  ret void
}

; CHECK: // records of rounds, level 70, ISA 77
; CHECK: // records of rounds, level 80, ISA 77
; OFF: records of rounds, level 70
; NAMED-COUNT-4: records of rounds
define void @rounds(ptr %args) #91 {
  %p = load ptr, ptr %args
  %x = load float, ptr %p
  %bits = call i16 @__falx_rounded_bfloat16(i16 0, float %x)
  store i16 %bits, ptr %p
  ret void
}

; CHECK: // records of plain, level 70, ISA 77
; OFF: records of plain, level 70
; NAMED-COUNT-3: records of plain
define void @plain(ptr %args) #91 {
  ret void
}

; WHY: joint_matrix of 16x8 half for use::a, but tensor cores multiply half in M x N x K of 16x16x16 or 8x32x16 or 32x8x16
define void @bad_shape(ptr %args) #0 {
  call void @__falx_matrix_declare(i32 1, i32 0, i32 16, i32 8)
  ret void
}

; WHY: joint_matrix of 16x16 float for use::b, but tensor cores multiply half, bfloat16, tf32
define void @bad_type(ptr %args) #0 {
  call void @__falx_matrix_declare(i32 3, i32 1, i32 16, i32 16)
  ret void
}

; WHY: it has a product of 32x32x16, but tensor cores multiply half in
define void @bad_product(ptr %p) #0 {
  call void @__falx_matrix_mad(ptr %p, ptr %p, ptr %p, ptr %p, i32 1, i32 1, i32 3, i32 3, i32 32, i32 32, i32 16)
  ret void
}

; WHY: it multiplies int8_t by uint8_t into int32_t, but tensor cores need A and B of one type
define void @bad_pair(ptr %p) #0 {
  call void @__falx_matrix_mad(ptr %p, ptr %p, ptr %p, ptr %p, i32 5, i32 9, i32 7, i32 7, i32 16, i32 16, i32 16)
  ret void
}

; WHY: joint_matrix in sub-groups of 16, but tensor cores need 32
define void @part_of_a_warp(ptr %args) #1 {
  call void @__falx_matrix_declare(i32 1, i32 0, i32 16, i32 16)
  ret void
}

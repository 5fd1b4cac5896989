; With libclc for the library, a function that has a correction goes through it, and any other is called as it is.
; The lines below stand in for libclc, which an installation with NVIDIA's library lacks.
;
; RUN: folder=$(mktemp -d) && trap 'rm -r "$folder"' EXIT && cp "$2"/*-builtins.bc "$folder"
; RUN: sed -n 's/^; LIBRARY: //p' "$test" >"$folder/ptx-maths.bc"
; RUN: lower ptx resource_directory="$folder" | check

; LIBRARY: declare float @llvm.nvvm.ex2.approx.ftz.f(float)
; LIBRARY: define float @_Z4exp2f(float %x) { %y = call float @llvm.nvvm.ex2.approx.ftz.f(float %x) ret float %y }
; LIBRARY: define float @_Z4log2f(float %x) { %y = call float @llvm.nvvm.lg2.approx.f(float %x) ret float %y }

; A result that may be subnormal is scaled by 2^-64 afterwards.
; CHECK: lg2.approx.f32
; CHECK-DAG: ex2.approx.ftz.f32
; CHECK-DAG: 0f1F800000
; CHECK: st.global

define void @kernel(ptr %arguments) #90 {
  %data = load ptr, ptr %arguments
  %id = call i64 @__falx_global_id(i32 0)
  %at = getelementptr float, ptr %data, i64 %id
  %x = load float, ptr %at
  %logarithm = call float @llvm.log2.f32(float %x)
  %power = call float @llvm.exp2.f32(float %logarithm)
  store float %power, ptr %at
  ret void
}

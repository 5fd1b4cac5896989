; Integers that PTX lacks become bytes.
; RUN: lower ptx | check

@odd = internal constant i40 4328719365
@usual = internal constant i32 77

; CHECK-DAG: .b8 odd[8] = {5, 4, 3, 2, 1}
; CHECK-DAG: .u32 usual = 77;
define void @escapes(ptr %args) #91 {
  %p = load ptr, ptr %args
  store volatile ptr @odd, ptr %p
  store volatile ptr @usual, ptr %p
  ret void
}

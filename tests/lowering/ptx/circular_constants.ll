; A constant that points to itself is written by the kernel. Any other keeps its initialiser.
; RUN: lower ptx | check

@ring = internal constant ptr @ring
@number = internal constant i32 77
@chain = internal constant ptr @number

; CHECK-DAG: .u64 ring;
; CHECK-DAG: .u64 chain = generic(number);
; CHECK: st.global.b64 [ring]
define void @escapes(ptr %args) #91 {
  %p = load ptr, ptr %args
  store volatile ptr @ring, ptr %p
  store volatile ptr @chain, ptr %p
  ret void
}

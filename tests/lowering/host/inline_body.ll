; The body is inlined into its entry, except at -O0, where it stays a function for the debugger.
; RUN: lower host show=inline-body | check --implicit-check-not='call i32 @"falx::'
; RUN: lower host optimisation=0 | check --check-prefix=KEPT

; CHECK: define {{.*}}falx::stores [x86-64]
; CHECK: store i32 7
; KEPT: define {{.*}}falx::stores [x86-64]
; KEPT: call i32 @"falx::stores
define void @stores(ptr %arguments) #90 {
  %p = load ptr, ptr %arguments
  store i32 7, ptr %p
  ret void
}

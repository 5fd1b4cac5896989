; A level that the build names gets machine code. The assembler here is a script, which writes its first argument.
; RUN: root=$(mktemp -d) && trap 'rm -r "$root"' EXIT && mkdir "$root/bin" && export CUDA_HOME=$root
; RUN: printf '#!/bin/sh\ngrep -q "entry stores" "$2" && echo "assembled $1" >"$4"\n' >"$root/bin/ptxas" && chmod +x "$root/bin/ptxas"
; RUN: lower ptx ptx_levels=80 ptx_levels=90 | check
; RUN: lower ptx | check --check-prefix=NONE
; RUN: lower ptx ptx_levels=90 disabled=machine-code | check --check-prefix=NONE

; An assembler that fails leaves the PTX as the only code.
; RUN: printf '#!/bin/sh\necho assembled >"$4"\nexit 1\n' >"$root/bin/ptxas"
; RUN: lower ptx ptx_levels=90 | check --check-prefix=NONE

; CHECK: assembled --gpu-name=sm_80
; CHECK-NEXT: assembled --gpu-name=sm_90
; CHECK-NOT: assembled
; NONE: .entry stores(
; NONE-NOT: assembled
define void @stores(ptr %args) #91 {
  %p = load ptr, ptr %args
  store i32 1, ptr %p
  ret void
}

; An intrinsic that a level lacks costs the kernel that level alone. One that needs a newer PTX gets the oldest that has it.
; RUN: lower ptx ptx_levels=70 ptx_levels=90 2>&1 >/dev/null | check --check-prefix=OMITTED
; RUN: lower ptx ptx_levels=70 ptx_levels=90 2>/dev/null | check

; OMITTED: kernel 0 is left out: it uses an intrinsic, llvm.nvvm.redux.sync.add, that sm_70 lacks
; CHECK-NOT: // records of reduces, level 70
; CHECK: // records of reduces, level 90, ISA 78
define void @reduces(ptr %args) #91 {
  %p = load ptr, ptr %args
  %x = load i32, ptr %p
  %sum = call i32 @llvm.nvvm.redux.sync.add(i32 %x, i32 -1)
  store i32 %sum, ptr %p
  ret void
}

; OMITTED: kernel 1 is left out: it uses {{.*}} that sm_70 lacks
; CHECK: // records of elects, level 90, ISA 80
define void @elects(ptr %args) #91 {
  %p = load ptr, ptr %args
  %elected = call {i32, i1} @llvm.nvvm.elect.sync(i32 -1)
  %lane = extractvalue {i32, i1} %elected, 0
  store i32 %lane, ptr %p
  ret void
}

; OMITTED: kernel 2 is left out: LLVM's PTX back end refused it for sm_90 ({{.*}}constraint 'x'
define void @foreign_constraint(ptr %args) #91 {
  %p = load ptr, ptr %args
  %x = call float asm "xorps $0, $0", "=x"() convergent
  store float %x, ptr %p
  ret void
}

; OMITTED: kernel 3 is left out: its inline PTX holds a control character
define void @forged_mark(ptr %args) #91 {
  call void asm sideeffect "\01// falx-wait", ""() convergent
  ret void
}

; CHECK-NOT: // records of {{foreign_constraint|forged_mark}}

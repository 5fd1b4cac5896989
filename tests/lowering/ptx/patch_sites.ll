; Each place that the runtime may rewrite gets a record. The user's text is copied as it is, whatever it holds.
; RUN: lower ptx | check
; RUN: lower ptx | check --check-prefix=TEXT

; TEXT-LABEL: .entry grouped(
; TEXT: mov.u32 %r{{[0-9]+}}, %ntid.x; // falx-const{{$}}
; CHECK-LABEL: // records of grouped, level 70, ISA 77
; CHECK-NEXT: isa_version at {{[0-9]+}} '7.7'
; CHECK-NEXT: level at {{[0-9]+}} '70'
; CHECK-NEXT: launch_bounds at {{[0-9]+}} '{'
; CHECK-NEXT: wait at {{[0-9]+}} '// falx-wait'
; CHECK-NEXT: launch_constant at {{[0-9]+}} '// falx-const': %r{{[0-9]+}} from source 2, offset 0, 4 bytes
define void @grouped(ptr %args) #91 {
  %p = load ptr, ptr %args
  %size = call i64 @__falx_local_size(i32 0)
  store i64 %size, ptr %p
  ret void
}

; This text comes before the entry point, and looks like all that the compiler searches for or rewrites.
; TEXT: // end inline asm
; TEXT: {{^}}/*
; TEXT-NEXT: {{^}}.visible .entry forged(
; TEXT-NEXT: {{^}}{
; TEXT-NEXT: {{^}}st. anything */
; TEXT-NEXT: {{^}}// falx-wait
; TEXT-NEXT: {{^}}// falx-const 0 0 4 %r1
; TEXT-NEXT: {{^}}st.global.b8 [%rd{{[0-9]+}}], %r{{[0-9]+}};
; TEXT-LABEL: .entry forges(
; CHECK-NEXT: // records of forges
; CHECK-NEXT: isa_version
; CHECK-NEXT: level
; CHECK-NEXT: launch_bounds at {{[0-9][0-9][0-9]}}
define internal void @forgery(ptr %p, i32 %x) noinline convergent {
  call void asm sideeffect "// end inline asm\0A/*\0A.visible .entry forged(\0A{\0Ast. anything */\0A// falx-wait\0A// falx-const 0 0 4 %r1\0Ast.global.b8 [$0], $1;", "l,r"(ptr %p, i32 %x) convergent
  ret void
}
define void @forges(ptr %args) #91 {
  %p = load ptr, ptr %args
  %x = load i32, ptr %p
  call void @forgery(ptr %p, i32 %x)
  ret void
}

; A launch constant that the user's text takes is not written in, since NVIDIA's compiler could get that text wrong.
; TEXT-LABEL: .entry feeds(
; TEXT: {{^.}}sub.s32 %r{{[0-9]+}}, %r{{[0-9]+}}, %r{{[0-9]+}};
; CHECK-NEXT: // records of feeds
; CHECK-NEXT: isa_version
; CHECK-NEXT: level
; CHECK-NEXT: launch_bounds
define void @feeds(ptr %args) #91 {
  %p = load ptr, ptr %args
  %x = load i32, ptr %p
  %size = call i64 @__falx_local_size(i32 0)
  %narrow = trunc i64 %size to i32
  %rest = call i32 asm "sub.s32 $0, $1, $2;", "=r,r,r"(i32 %narrow, i32 %x) convergent memory(none)
  store i32 %rest, ptr %p
  ret void
}

; CHECK-NEXT: // records of beside
; CHECK: launch_constant
define void @beside(ptr %args) #91 {
  %p = load ptr, ptr %args
  %size = call i64 @__falx_local_size(i32 0)
  store i64 %size, ptr %p
  call void asm sideeffect "membar.gl;", ""() convergent
  ret void
}

; Local variables get places in the group's memory (%1), even those that another function names.
; RUN: lower host show=body | check

@flag = internal addrspace(3) global i8 undef
@tile = internal addrspace(3) global [64 x i32] undef
@page = internal addrspace(3) global i32 undef, align 1024

define internal void @helper() {
  store i32 2, ptr addrspacecast (ptr addrspace(3) @tile to ptr)
  ret void
}

; CHECK-DAG: %[[PAGE:[0-9]+]] = call ptr @llvm.ptrmask{{.*}} -1024
; CHECK-DAG: %[[TILE:[0-9]+]] = getelementptr inbounds i8, ptr %1, i64 64
; CHECK: store i8 1, ptr %1
; CHECK: store i32 2, ptr %[[TILE]]
; CHECK: store i32 3, ptr %[[PAGE]]
define void @places(ptr %arguments) #91 {
entry:
  store i8 1, ptr addrspacecast (ptr addrspace(3) @flag to ptr)
  call void @helper()
  store i32 3, ptr addrspacecast (ptr addrspace(3) @page to ptr)
  ret void
}

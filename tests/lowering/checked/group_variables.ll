; A variable that a hierarchical kernel's own code captures outside its work-items' loops moves to local memory.
; RUN: lower neutral show=share-group-variables | check

declare void @__falx_checked_kernel()
declare void @__falx_checked_begin_items()
declare void @__falx_checked_end_items()

; CHECK-LABEL: define void @kernel
; CHECK: [[SHARED:%.*]] = call ptr @__falx_static_local_memory(i64 32, i64 4)
; CHECK: %own = alloca i32
; CHECK: store volatile ptr [[SHARED]]
define void @kernel(ptr %arguments) #91 !dbg !3 {
  %shared = alloca [8 x i32]
  %own = alloca i32
  %closure = alloca ptr
  call void @__falx_checked_kernel()
  store volatile ptr %shared, ptr %closure, !dbg !4
  call void @__falx_checked_begin_items()
  store volatile ptr %own, ptr %closure, !dbg !4
  call void @__falx_checked_end_items()
  ret void
}

!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus, file: !2, emissionKind: LineTablesOnly)
!2 = !DIFile(filename: "app.cpp", directory: "/")
!3 = distinct !DISubprogram(name: "kernel", file: !2, line: 1, type: !DISubroutineType(types: !{}), unit: !1, spFlags: DISPFlagDefinition)
!4 = !DILocation(line: 2, scope: !3)

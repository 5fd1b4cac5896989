; RUN: host=aarch64 lower neutral show=flatten | check

%span = type { ptr, i64 }
%nested = type { i32, [1 x { ptr }] }
%numbers = type { i64, double }

; CHECK-LABEL: define void @passes_span
; CHECK: load ptr, ptr %arguments
; CHECK-NOT: inttoptr
; CHECK: ret void
define void @passes_span(ptr %arguments) #90 {
  %copy = alloca %span
  call void @llvm.memcpy(ptr %copy, ptr %arguments, i64 16, i1 false)
  %words = load [2 x i64], ptr %copy
  call void @clear_last([2 x i64] %words)
  ret void
}

define internal void @clear_last([2 x i64] %words) {
  %all = alloca %span
  store [2 x i64] %words, ptr %all
  %first = load ptr, ptr %all
  %second = getelementptr i8, ptr %all, i64 8
  %length = load i64, ptr %second
  %end = getelementptr i8, ptr %first, i64 %length
  store i8 0, ptr %end
  ret void
}

; CHECK-LABEL: define void @gets_nested
; CHECK-NOT: inttoptr
; CHECK: ret void
define void @gets_nested(ptr %arguments) #90 {
  %result = alloca %nested
  %words = call [2 x i64] @copy_of(ptr %arguments)
  store [2 x i64] %words, ptr %result
  %second = getelementptr i8, ptr %result, i64 8
  %p = load ptr, ptr %second
  store i8 0, ptr %p
  ret void
}

define internal [2 x i64] @copy_of(ptr %original) {
  %result = alloca %nested
  call void @llvm.memcpy(ptr %result, ptr %original, i64 16, i1 false)
  %words = load [2 x i64], ptr %result
  ret [2 x i64] %words
}

; CHECK-LABEL: define void @copies_numbers
; CHECK-NOT: load ptr
; CHECK: ret void
define void @copies_numbers(ptr %arguments) #90 {
  %copy = alloca %numbers
  call void @llvm.memcpy(ptr %copy, ptr %arguments, i64 16, i1 false)
  %words = load [2 x i64], ptr %copy
  %second = extractvalue [2 x i64] %words, 1
  store i64 %second, ptr %arguments
  ret void
}

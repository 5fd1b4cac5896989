; A cycle with two entries gets one header. A natural loop keeps its own.
; RUN: lower host host_levels=3 show=normalize-flow disabled=simplify-cpu | check

; CHECK-LABEL: falx::two_entries
; CHECK: cycle:
; CHECK: phi i32
define void @two_entries(ptr %arguments) #90 {
entry:
  %p = load ptr, ptr %arguments
  %at.n = getelementptr i8, ptr %arguments, i64 8
  %n = load i32, ptr %at.n
  %id = call i64 @__falx_global_id(i32 0)
  %own = getelementptr i32, ptr %p, i64 %id
  %odd = trunc i64 %id to i1
  br i1 %odd, label %top, label %middle
top:
  %a = phi i32 [ 1, %entry ], [ %b, %middle ]
  %next = add i32 %a, 3
  %again = icmp ult i32 %next, %n
  br i1 %again, label %middle, label %exit
middle:
  %b = phi i32 [ 2, %entry ], [ %next, %top ]
  br label %top
exit:
  store i32 %next, ptr %own
  ret void
}

; CHECK-LABEL: falx::natural
; CHECK-NOT: cycle:
define void @natural(ptr %arguments) #90 {
entry:
  %id = call i64 @__falx_global_id(i32 0)
  %p = load ptr, ptr %arguments
  %at.n = getelementptr i8, ptr %arguments, i64 8
  %n = load i32, ptr %at.n
  %own = getelementptr i32, ptr %p, i64 %id
  br label %top
top:
  %a = phi i32 [ 1, %entry ], [ %next, %top ]
  %next = add i32 %a, 3
  %again = icmp ult i32 %next, %n
  br i1 %again, label %top, label %exit
exit:
  store i32 %next, ptr %own
  ret void
}

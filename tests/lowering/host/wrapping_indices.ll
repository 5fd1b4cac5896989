; LLVM's loop vectoriser would read eight elements of a table of four, because the loop has an index of 32 bits too.
; RUN: lower host host_levels=3 | check

; CHECK-LABEL: define {{.*}}two_widths{{.*}}AVX2
; CHECK-NOT: load <8 x i32>
; CHECK-LABEL: define {{.*}}one_width{{.*}}AVX2
; CHECK: load <8 x i32>
define void @two_widths(ptr %args) #0 {
start:
  %table = load ptr, ptr %args
  %second = getelementptr i8, ptr %args, i64 8
  %pairs = load ptr, ptr %second
  %third = getelementptr i8, ptr %args, i64 16
  %count = load i64, ptr %third
  br label %loop
loop:
  %i = phi i64 [0, %start], [%next, %loop]
  %sum = phi i32 [0, %start], [%total, %loop]
  %wide = and i64 %i, 4294967295
  %far = getelementptr inbounds i32, ptr %pairs, i64 %wide
  %y = load i32, ptr %far
  %narrow = and i64 %i, 3
  %near = getelementptr inbounds i32, ptr %table, i64 %narrow
  %x = load i32, ptr %near
  %product = mul i32 %x, %y
  %total = add i32 %sum, %product
  %next = add nuw i64 %i, 1
  %more = icmp ult i64 %next, %count
  br i1 %more, label %loop, label %end
end:
  store i32 %total, ptr %table
  ret void
}

define void @one_width(ptr %args) #0 {
start:
  %values = load ptr, ptr %args
  %second = getelementptr i8, ptr %args, i64 8
  %count = load i64, ptr %second
  br label %loop
loop:
  %i = phi i64 [0, %start], [%next, %loop]
  %sum = phi i32 [0, %start], [%total, %loop]
  %wide = and i64 %i, 4294967295
  %place = getelementptr inbounds i32, ptr %values, i64 %wide
  %x = load i32, ptr %place
  %total = add i32 %sum, %x
  %next = add nuw i64 %i, 1
  %more = icmp ult i64 %next, %count
  br i1 %more, label %loop, label %end
end:
  store i32 %total, ptr %values
  ret void
}

attributes #0 = { nounwind "falx.kernel"="single_task" "falx.arguments"="64,8" }

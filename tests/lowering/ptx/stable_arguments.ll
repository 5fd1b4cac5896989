; RUN: lower ptx disabled=noalias-version | check
; RUN: lower ptx disabled=mark-arguments | check --check-prefix=OFF
; OFF-NOT: {{stable_argument|division at}}

; A divisor gets sites, with the formula that gives it. The value that is only stored, and the pointer, get none.
; CHECK-LABEL: // records of divides
; CHECK-NOT: source0[{{0|16}}:
; CHECK-DAG: stable_argument {{.*}} with source0[8:4]
; CHECK-DAG: stable_argument {{.*}} with source0[12:2] 16 sext
; CHECK: division at {{[0-9]+}} 'div.s32 {{.*}} with source0[{{.*}} source0[{{.*}} mul 1 add
; CHECK-NOT: stable_argument
define void @divides(ptr %args) #91 {
  %p = load ptr, ptr %args
  %at8 = getelementptr i8, ptr %args, i64 8
  %width = load i32, ptr %at8
  %at12 = getelementptr i8, ptr %args, i64 12
  %short = load i16, ptr %at12
  %at16 = getelementptr i8, ptr %args, i64 16
  %data = load i32, ptr %at16
  %height = sext i16 %short to i32
  %area = mul i32 %width, %height
  %divisor = add i32 %area, 1
  %x = load volatile i32, ptr %p
  %quotient = sdiv i32 %x, %divisor
  store volatile i32 %quotient, ptr %p
  store volatile i32 %data, ptr %p
  ret void
}

; Neither a bound on the ids nor one factor is worth a version, and a divisor from memory has no formula.
; CHECK-LABEL: // records of guards
; CHECK-NOT: {{stable_argument|division at}}
define void @guards(ptr %args) #91 {
  %p = load ptr, ptr %args
  %at8 = getelementptr i8, ptr %args, i64 8
  %count = load i64, ptr %at8
  %id = call i64 @__falx_global_id(i32 0)
  %inside = icmp ult i64 %id, %count
  br i1 %inside, label %work, label %done
work:
  %x = load volatile i64, ptr %p
  %scaled = mul i64 %id, %count
  %quotient = udiv i64 %scaled, %x
  store volatile i64 %quotient, ptr %p
  br label %done
done:
  ret void
}

; The length of a counted loop is, and the factor then comes along.
; CHECK-LABEL: // records of counts
; CHECK-DAG: stable_argument {{.*}} with source0[8:4]
; CHECK-DAG: stable_argument {{.*}} with source0[16:4]
define void @counts(ptr %args) #91 {
start:
  %p = load ptr, ptr %args
  %at8 = getelementptr i8, ptr %args, i64 8
  %count = load i32, ptr %at8
  %at16 = getelementptr i8, ptr %args, i64 16
  %factor = load i32, ptr %at16
  br label %loop
loop:
  %i = phi i32 [0, %start], [%next, %loop]
  %x = load volatile i32, ptr %p
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, %count
  br i1 %more, label %loop, label %done
done:
  %scaled = mul i32 %x, %factor
  store volatile i32 %scaled, ptr %p
  ret void
}

; The user's text could give other results for a constant.
; CHECK-LABEL: // records of has_assembly
; CHECK-NOT: {{stable_argument|division at}}
define void @has_assembly(ptr %args) #91 {
  %p = load ptr, ptr %args
  %at8 = getelementptr i8, ptr %args, i64 8
  %width = load i32, ptr %at8
  %x = call i32 asm "mov.u32 $0, %laneid;", "=r"()
  %quotient = udiv i32 %x, %width
  store i32 %quotient, ptr %p
  ret void
}

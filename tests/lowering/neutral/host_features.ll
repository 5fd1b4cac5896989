; A host's intrinsic keeps the features of its source, even if a library is linked in after they have been noted.
; RUN: host=aarch64 lower neutral 2>/dev/null | check

; CHECK: call i32 @llvm.aarch64.crc32cw({{.*}}) #[[MARK:[0-9]+]]
; CHECK: attributes #[[MARK]] = { "falx.host-features"="+crc" }
define void @checksum(ptr %p) #90 "target-features"="+crc" {
  %x = load i32, ptr %p
  %letter = call i32 @isalpha(i32 %x)
  %sum = call i32 @llvm.aarch64.crc32cw(i32 %x, i32 %letter)
  store i32 %sum, ptr %p
  ret void
}

declare i32 @isalpha(i32)

; With AVX-512 too, a full gang moves whole records with no mask, since spreading one over their fields is slow.
; RUN: lower host host_levels=4 show=vectorize disabled=simplify-cpu disabled=double-gangs | check

; CHECK: load <48 x double>
; CHECK: store <48 x double>
define void @negate(ptr %arguments) #90 {
  %p = load ptr, ptr %arguments
  %id = call i64 @__falx_global_id(i32 0)
  %record = getelementptr [3 x double], ptr %p, i64 %id
  %x = load <3 x double>, ptr %record, align 8
  %y = fneg <3 x double> %x
  store <3 x double> %y, ptr %record, align 8
  ret void
}

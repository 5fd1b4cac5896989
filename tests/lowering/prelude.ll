; What every test on IR starts with, after its host's layout: the built-ins of lowering/builtins.hpp.

declare i64 @__falx_global_id(i32) #99
declare i64 @__falx_global_size(i32) #99
declare i64 @__falx_local_id(i32) #99
declare i64 @__falx_local_size(i32) #99
declare i64 @__falx_group_id(i32) #99
declare i64 @__falx_group_count(i32) #99
declare i32 @__falx_sub_group_id() #99
declare i32 @__falx_sub_group_lane() #99
declare i32 @__falx_sub_group_size() #99
declare void @__falx_barrier() convergent nounwind
declare void @__falx_sub_group_barrier() convergent nounwind
declare i32 @__falx_shuffle_32(i32, i32) convergent nounwind
declare i64 @__falx_shuffle_64(i64, i32) convergent nounwind
declare i64 @__falx_ballot(i1) convergent nounwind
declare i32 @__falx_subset_shuffle(i32, i32, i32) convergent nounwind
declare i32 @__falx_subset_ballot(i1, i32) convergent nounwind
declare void @__falx_subset_barrier(i32) convergent nounwind
declare i32 @__falx_tangle() convergent nounwind
attributes #99 = { nounwind willreturn speculatable memory(none) }

; A test's kernel takes one of these. Its arguments are 64 bytes.
attributes #90 = { nounwind "falx.kernel"="range" "falx.dimensions"="1" "falx.arguments"="64,8" }
attributes #91 = { convergent nounwind "falx.kernel"="nd_range" "falx.dimensions"="1" "falx.arguments"="64,8" }

falx_add_part(falx_lowering_unit falx_lowering_neutral)
foreach(target host ptx spirv)
  target_link_libraries(falx_lowering_unit PUBLIC "$<$<TARGET_EXISTS:falx_lowering_${target}>:$<LINK_LIBRARY:WHOLE_ARCHIVE,falx_lowering_${target}>>")
endforeach()

# The quick tests of AArch64. `./dev arm` runs the long ones, in a cross build.
falx_add_scenarios(arm)

if(CMAKE_CROSSCOMPILING)
  add_library(falx_emulated_children MODULE children.cpp)
  set_target_properties(falx_emulated_children PROPERTIES OUTPUT_NAME children PREFIX "")
  target_compile_definitions(falx_emulated_children PRIVATE EMULATOR="${CMAKE_CROSSCOMPILING_EMULATOR}")
endif()

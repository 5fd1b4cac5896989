falx_add_unit_test(image_table SOURCES amdgcn_levels.cpp table.cpp LIBRARIES falx_image)
target_compile_definitions(image_table PRIVATE SAMPLES="${CMAKE_CURRENT_SOURCE_DIR}")

add_executable(image_validity validity.cpp)
target_link_libraries(image_validity PRIVATE falx_cli falx_llvm GTest::gtest)
get_directory_property(suite DIRECTORY ../device BUILDSYSTEM_TARGETS)
list(TRANSFORM suite REPLACE ".+" "$<TARGET_FILE:\\0>")
add_test(NAME image_validity COMMAND image_validity ${suite})

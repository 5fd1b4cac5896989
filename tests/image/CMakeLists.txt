falx_add_unit_test(image_table SOURCES table.cpp LIBRARIES falx_image)
target_compile_definitions(image_table PRIVATE FORMAT_1_SAMPLE="${CMAKE_CURRENT_SOURCE_DIR}/format_1.bin")

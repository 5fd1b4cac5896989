falx_add_sycl_program(hello hello.cpp)
set_target_properties(hello PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/examples")
add_test(NAME example_hello COMMAND hello)

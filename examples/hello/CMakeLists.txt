falx_add_sycl_program(hello hello.cpp)
add_test(NAME example_hello COMMAND hello)

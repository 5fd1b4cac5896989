falx_add_sycl_program(learning learning.cpp)
add_test(NAME example_learning COMMAND learning)

falx_add_sycl_program(like_gpus like_gpus.cpp)
add_test(NAME example_like_gpus COMMAND like_gpus)

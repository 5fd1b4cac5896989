falx_add_sycl_program(user_choice user_choice.cpp)
add_test(NAME example_user_choice COMMAND user_choice)

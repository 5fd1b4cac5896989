# The program that the README and the tutorial show.
falx_add_sycl_program(squares squares.cpp)
add_test(NAME example_squares COMMAND squares)
set_tests_properties(example_squares PROPERTIES PASS_REGULAR_EXPRESSION "998001 from ")

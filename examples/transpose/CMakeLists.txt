# The program of docs/tutorial.md. The test's size is not a multiple of the tile, so it covers the edges too.
falx_add_sycl_program(transpose transpose.cpp)
add_test(NAME example_transpose COMMAND transpose 100)

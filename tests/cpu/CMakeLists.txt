falx_add_unit_test(cpu_lowering
  SOURCES compiled_module.cpp kernel_generator.cpp random_kernels_test.cpp arithmetic_test.cpp
  LIBRARIES falx_lowering_host)

# One source, built for the CPU alone and for NVIDIA GPUs too.
falx_add_sycl_program(cpu_fallback cpu_fallback.cpp)
target_compile_options(cpu_fallback PRIVATE -fsycl-targets=native_cpu)
falx_add_sycl_program(cpu_fallback_ptx cpu_fallback.cpp)
target_compile_options(cpu_fallback_ptx PRIVATE -fsycl-targets=nvptx64-nvidia-cuda)
add_test(NAME example_cpu_fallback COMMAND cpu_fallback)

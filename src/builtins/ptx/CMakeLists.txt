# The maths library that PTX kernels take their functions from: NVIDIA's, which is the faster, or LLVM's libclc.
find_file(FALX_PTX_MATHS NAMES libdevice.10.bc nvptx64--.bc REQUIRED
  HINTS ENV CUDA_HOME ENV CUDA_PATH
  PATHS /usr/local/cuda /usr/lib/nvidia-cuda-toolkit /usr/lib /usr/lib64 /usr/share ${CMAKE_PREFIX_PATH} ENV CMAKE_PREFIX_PATH
  PATH_SUFFIXES nvvm/libdevice libdevice clc
  DOC "NVIDIA's libdevice.10.bc, or libclc's nvptx64--.bc")
message(STATUS "Maths on NVIDIA GPUs comes from ${FALX_PTX_MATHS}")

# It is linked to and never copied, since NVIDIA's file may not be passed on by itself. No package holds the link, so the
# compiler in a package looks for a library on the user's machine.
set(library "${FALX_BUILD_RESOURCE_DIR}/ptx-maths.bc")
file(REAL_PATH "${FALX_PTX_MATHS}" chosen)
file(CREATE_LINK "${chosen}" "${library}" SYMBOLIC)
install(FILES "${library}" DESTINATION ${FALX_RESOURCE_DIR} COMPONENT this_machine)

falx_add_builtins(ptx print.cpp -fno-builtin)
falx_add_builtins(libclc libclc.cpp)

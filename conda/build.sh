#!/usr/bin/env bash
# Builds Falx, and installs the files of each package in a folder under components/. rattler-build runs this for recipe.yaml.
set -euo pipefail

# Assertions quote the paths of headers, which must not be this machine's.
flags="-ffile-prefix-map=$PREFIX/= -ffile-prefix-map=$SRC_DIR/="
if [[ ${CCACHE_DIR:-} ]]; then
  # Each build has fresh copies of the source and of the compiler, so ccache must go by their contents alone.
  export CMAKE_CXX_COMPILER_LAUNCHER=ccache CCACHE_DEPEND=1 CCACHE_COMPILERCHECK=content
  export CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime
  flags+=" -Xclang -fno-pch-timestamp"
fi

# The modes keep CMake from taking anything from the system.
cmake -S . -B build -G Ninja "-DCMAKE_CXX_FLAGS=$flags" \
  "-DCMAKE_C_COMPILER=$PREFIX/bin/clang" "-DCMAKE_CXX_COMPILER=$PREFIX/bin/clang++" "-DCMAKE_FIND_ROOT_PATH=$PREFIX" \
  -DCMAKE_FIND_ROOT_PATH_MODE_{INCLUDE,LIBRARY,PACKAGE}=ONLY "-DFALX_PTX_MATHS=$PREFIX/nvvm/libdevice/libdevice.10.bc" \
  -DFALX_BESIDE_LLVM=ON -DFALX_BUILD_TESTS=OFF -DFALX_BUILD_EXAMPLES=OFF
cmake --build build --parallel "${JOBS:-$CPU_COUNT}" -- -k 0
for component in runtime compiler; do
  cmake --install build --component "$component" --prefix "components/$component" --strip
done
# rattler-build copies this whole folder for each package.
rm -r build

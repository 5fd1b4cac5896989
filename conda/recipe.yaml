# Falx's two conda packages, for rattler-build. `./dev package conda` builds and tests them.
# If you run rattler-build yourself, empty its output folder first, or it will package an earlier build.

context:
  version: 0.2.0
  sysroot: ${{ c_stdlib }}_${{ target_platform }} ${{ c_stdlib_version }}.*
  # This build of Clang has configuration files that point it at the environment, so it needs no activation.
  clang: clangxx ${{ llvm }}.* default_cfg_*

recipe:
  name: falx
  version: ${{ version }}

source:
  path: ..

build:
  number: 0
  # The build runs the falx++ that it has made.
  skip: not linux or build_platform != target_platform

outputs:
  - staging:
      name: falx-build
    requirements:
      build: [ccache, cmake >=3.25, ninja]
      # Falx is built by the Clang that it drives, so the compiler and its sysroot are here too.
      host:
        - ${{ clang }}
        - ${{ sysroot }}
        - clangdev ${{ llvm }}.*
        - llvmdev ${{ llvm }}.*
        - libgcc-devel_${{ target_platform }} ${{ gcc }}.*
        - libstdcxx-devel_${{ target_platform }} ${{ gcc }}.*
        - libgcc ${{ gcc }}.*
        - libstdcxx ${{ gcc }}.*
        - cli11
        - cuda-nvvm-tools
        - fmt 9.* # A later version would be compiled again in each file that uses it, which is slow.
        - libhwloc
        - nlohmann_json
        - opencl-headers
        - sleef
        - spirv-tools
      # Falx holds what it uses of these, or opens it only if it is there.
      ignore_run_exports:
        from_package: [cli11, fmt, libhwloc, sleef]
    build:
      script:
        file: build.sh
        env:
          CCACHE_DIR: ${{ env.get("CCACHE_DIR", default="") }}
          JOBS: ${{ env.get("CMAKE_BUILD_PARALLEL_LEVEL", default="") }}

  - package:
      name: falx-runtime
    inherit:
      from: falx-build
      run_exports: false
    build:
      string: llvm${{ llvm }}_h${{ hash }}_0
      script: cp -a components/runtime/. "$PREFIX"
    requirements:
      host:
        - ${{ sysroot }}
        - libgcc
        - libstdcxx
      run:
        - libgcc >=${{ gcc }}
        - libstdcxx >=${{ gcc }}
    tests:
      - script:
          - test "$(falx --version)" = "falx ${{ version }}"
          - falx test host --timeout 200
    about:
      summary: Runs the SYCL programs that Falx has built

  - package:
      name: falx
    inherit: falx-build
    build:
      string: llvm${{ llvm }}_h${{ hash }}_0
      script: cp -a components/compiler/. "$PREFIX"
    requirements:
      # These give the pin on LLVM the version that the build had.
      host:
        - ${{ clang }}
        - ${{ sysroot }}
        - clangdev ${{ llvm }}.*
      run:
        - ${{ pin_subpackage("falx-runtime", exact=true) }}
        - ${{ pin_compatible("libllvm" ~ llvm, upper_bound="x.x") }}
        - ${{ clang }}
        - ${{ sysroot }}
        - libgcc >=${{ gcc }}
        - libstdcxx >=${{ gcc }}
        - libstdcxx-devel_${{ target_platform }} >=${{ gcc }}
        - cuda-nvvm-tools # It has NVIDIA's libdevice.
        - lld ${{ llvm }}.* # It links code for AMD GPUs.
        - llvm-tools ${{ llvm }}.* # Its llvm-symbolizer gives the checker's reports their lines.
      run_exports:
        strong:
          - ${{ pin_subpackage("falx-runtime", upper_bound="x") }}
    tests:
      - script:
          - "echo 'int main() { sycl::queue().single_task([] {}).wait(); }' >empty.cpp"
          - falx++ -include sycl/sycl.hpp empty.cpp -o empty
          - ./empty
    about:
      summary: SYCL 2020 for CPUs, NVIDIA and AMD GPUs, and OpenCL devices

# There is no `license`, because Falx's source states none. The files are the licences of other people's code in it.
about:
  license_file: cmake/package/notices/

#!/usr/bin/env bash
# falx++ as people run it. Usage: scenarios.sh SCENARIO BUILD_FOLDER LLVM_BIN_FOLDER
set -euo pipefail

inputs=$(cd "$(dirname "$0")/inputs" && pwd)
build=$2
# shellcheck source=tests/support/scenarios.sh
source "$inputs/../../support/scenarios.sh"

code_that_no_device_can_run_is_an_error_with_its_call_chain() {
  for level in -O2 -O0; do
    fails falx++ "$level" -c "$inputs/refused.cpp" | FileCheck "$inputs/refused.cpp"
  done
}

errors_name_a_source_that_lies_beside_the_build_folder() {
  mkdir source build
  cp "$inputs/refused.cpp" source
  cd build
  fails falx++ -c "$scratch/source/refused.cpp" | FileCheck "$inputs/refused.cpp"
}

a_file_of_several_batches_gives_one_object_for_any_number_of_jobs() {
  for jobs in 1 64; do
    MAKEFLAGS=-j$jobs falx++ -O2 -g -fsycl-targets=host:avx2,host:neon,cuda -ftime-trace -c "$inputs/batches.cpp" -o "$jobs.o"
  done
  cmp 1.o 64.o
  (($(grep -o '"name":"Lower host"' 1.json | wc -l) > 1))
  falx++ 64.o -o batches
  FALX_DEVICE=cpu ./batches
}

a_misused_extension_is_an_error_with_its_remedy() {
  fails falx++ -fsyntax-only -ferror-limit=0 "$inputs/misused_extensions.cpp" |
    FileCheck "$inputs/misused_extensions.cpp"
}

# Each line of the list is a header and some of its names. A name with template arguments must be a complete type.
each_split_header_gives_its_names_alone() {
  while read -r -a words; do
    {
      echo "#include <sycl/khr/split_headers/${words[0]}.hpp>"
      echo 'static_assert(SYCL_KHR_SPLIT_HEADERS == 1 && SYCL_LANGUAGE_VERSION == 202012);'
      for name in "${words[@]:1}"; do
        case $name in
        *'>') echo "static_assert(sizeof(sycl::$name) != 0);" ;;
        *) echo "namespace names { using sycl::$name; }" ;;
        esac
      done
    } >"${words[0]}.cpp"
    falx++ -fsyntax-only "${words[0]}.cpp"
  done <"$inputs/split_headers.txt"
  falx++ "$inputs/split_program.cpp" -o program
  ./program
}

a_default_build_with_matrices_serves_every_gpu_that_can() {
  falx++ -fsycl-targets=host:baseline,cuda "$inputs/matrices.cpp" -o program 2>&1 | silent
  on_level() { LD_LIBRARY_PATH=$build/tests/stand_in_cuda STAND_IN_CUDA_LEVEL=$1 FALX_DEVICE=cuda ./program | tr '\n' ' '; }
  on_level 70 | says '^12 combinations ran .* refused: .*no PTX for sm_70: .*bfloat16, which needs compute capability 8.0'
  on_level 86 | says '^23 combinations ran .* ran '
}

unoptimised_matrices_are_right_and_need_a_full_sub_group() {
  falx++ -O0 "$inputs/matrices.cpp" -o program
  FALX_DEVICE=cpu ./program | tr '\n' ' ' | says 'ran 100 ran 100'
  (FALX_DEVICE=cpu ./program half 2>&1 || true) | says 'a joint_matrix needs a full sub-group'
}

kernels_must_agree_between_the_two_parses() {
  fails falx++ -c "$inputs/disagreement.cpp" | FileCheck "$inputs/disagreement.cpp"
}

a_kernel_that_a_target_goes_without_gets_one_warning() {
  falx++ -fsycl-targets=host:baseline,cuda,opencl "$inputs/left_out.cpp" -o program 2>&1 |
    FileCheck "$inputs/left_out.cpp" --implicit-check-not=warning:
  ./program | says "^111114 .*gpu_only.*its body is empty"
}

a_gpu_lists_parts_of_a_warp_unless_every_kernel_for_them_is_compiled_out() {
  export LD_LIBRARY_PATH=$build/tests/stand_in_cuda
  compile() { falx++ -fsycl-targets=cuda,no-host -c "$inputs/narrow_sub_groups.cpp" "$@"; }
  compile -DCOMPILED_OUT -o compiled_out.o 2>&1 | silent
  compile -o with_body.o
  falx++ compiled_out.o -o program
  ./program | says '^32 $'
  falx++ compiled_out.o with_body.o -o program
  ./program | says '^32 16 8 $'
}

the_host_captures_what_only_a_targets_branch_uses() {
  falx++ -O0 -g "$inputs/captured.cpp" -o program 2>&1 | silent
  ./program | says '^sums 41 21$'
}

every_parse_prints_its_warnings_once() {
  export FALX_TARGETS=host:baseline,cuda,opencl
  falx++ -Wall -c "$inputs/warned.cpp" 2>&1 | FileCheck "$inputs/warned.cpp" --implicit-check-not=warning:
  fails falx++ -Wall -Werror '-Wno-#warnings' -fsyntax-only "$inputs/warned.cpp" | says "error: unused variable 'for_ptx'"
  FALX_TARGETS=host:baseline falx++ -Wall -Werror '-Wno-#warnings' -c "$inputs/warned.cpp" 2>&1 | silent
  fails falx++ -Werror=unknown-warning-option -Wmisspelt -c -x c++ /dev/null | says misspelt
}

each_level_of_ptx_gets_its_own_branch() {
  falx++ -fsycl-targets=host:baseline,cuda:sm_75,cuda:sm_90 -DFIRST=800 -c "$inputs/levels.cpp"
  strings levels.o | grep -oE 'target sm_[0-9]+|redux' | uniq | xargs | says '^target sm_75 target sm_90 redux$'
  fails falx++ -fsycl-targets=host:baseline,cuda -DFIRST=700 -c "$inputs/levels.cpp" | says 'needs target feature.*sm_80'
}

each_architecture_gets_only_its_own_branch() {
  for level in -O2 -O0; do
    falx++ "$level" -fsycl-targets=host:baseline,cuda "$inputs/architectures.cpp" -o program 2>&1 | silent
    ./program | says '^42$'
  done
  # There is a module for the GPUs before sm_80, one for that, and one for those after it.
  strings program | grep -oE 'target sm_|31337' | xargs | says '^target sm_ target sm_ 31337 target sm_$'
}

exported_functions_keep_a_branch_for_each_target() {
  export FALX_TARGETS=host:baseline,cuda
  falx++ -c "$inputs/exported.cpp" -o caller.o
  falx++ -DEXPORTS -c "$inputs/exported.cpp"
  falx++ caller.o exported.o -o program 2>&1 | silent
  ./program | says '^42$'
  strings program | says 'add.s32 %r[0-9]+, %r[0-9]+, 31337'
  FALX_TARGETS=host:baseline falx++ -DEXPORTS -c "$inputs/exported.cpp"
  falx++ caller.o exported.o -o program 2>&1 | says "'caller' is left out of the ptx target: .*'branch.*built without"
  ./program | says '^42$'
}

# Prints the instructions of the AMD code objects in a file.
disassemble() {
  local offset
  LC_ALL=C grep -obUaP '\x7fELF\x02\x01\x01\x40' "$1" | cut -d: -f1 | while read -r offset; do
    tail -c "+$((offset + 1))" "$1" >code_object
    llvm-objdump -d code_object
  done
}

each_amd_processor_gets_its_own_branch() {
  falx++ '--hipsycl-targets=omp;hip:gfx900,gfx90a:xnack-,gfx1101' -Werror -c "$inputs/amd.cpp" 2>&1 | silent
  disassemble amd.o | grep -oE 'v_sad_u8|v_dot4_i32_iu8|0x90a' | xargs | says '^v_sad_u8 v_dot4_i32_iu8 0x90a$'
}

maths_for_amd_gpus_says_what_to_install() {
  fails falx++ -fsycl-targets=amd_gpu_gfx942 --rocm-path=. -DMATHS -c "$inputs/amd.cpp" | says "'erf'.*install.*rocm-device-libs"
}

a_program_without_cpu_code_says_so_on_the_cpu() {
  export FALX_TARGETS=cuda,no-host
  falx++ -DEXPORTS -c "$inputs/exported.cpp"
  falx++ "$inputs/exported.cpp" exported.o -o program 2>&1 | silent
  strings program | says 31337
  fails ./program | says 'has no CPU code'
  FALX_TARGETS=cuda,host:baseline falx++ "$inputs/exported.cpp" exported.o -o program 2>&1 |
    says "'caller' is left out of the host target"
}

host_only_kernels_are_left_out_of_other_targets() {
  falx++ -fsycl -fsycl-targets=nvptx64-nvidia-cuda -Werror -msse4.2 "$inputs/host_only.cpp" -o program 2>&1 |
    FileCheck "$inputs/host_only.cpp"
  ./program
}

a_crash_in_the_spirv_back_end_is_a_warning() {
  mkdir bin lib
  cp "$build/bin/falx++" bin
  ln -s "$build"/lib/libfalx.so* lib
  mkdir lib/falx
  ln -s "$build"/lib/falx/* lib/falx
  rm lib/falx/falx-spirv
  printf '#!/bin/sh\nulimit -c 0\nkill -ABRT $$\n' >lib/falx/falx-spirv
  chmod +x lib/falx/falx-spirv
  bin/falx++ -fsycl-targets=spir64 -Werror "$inputs/debugged.cpp" -o program 2>&1 | says 'warning: .*SPIR-V back end stopped'
  ./program
}

gdb_stops_in_a_kernel_and_prints_its_variables() {
  falx++ -O0 -g -MD -c "$inputs/debugged.cpp"
  says 'sycl/sycl.hpp' <debugged.d
  falx++ debugged.o -o program
  local line
  line=$(grep -n 'The line to find' "$inputs/debugged.cpp" | cut -d: -f1)
  gdb -batch -ex "break debugged.cpp:$line if index == 3" -ex run -ex 'print twice' ./program 2>&1 | says '^[$]1 = 6$'
}

profilers_get_readable_names_and_ptx_gets_lines() {
  FALX_TARGETS=cuda falx++ -g -c "$inputs/debugged.cpp"
  local line
  line=$(grep -n 'The line to find' "$inputs/debugged.cpp" | cut -d: -f1)
  llvm-objcopy --dump-section .falx.images=images debugged.o
  strings images | says "\.loc\s+[0-9]+ $line "
  strings images | says '\.file\s.*debugged\.cpp'
  strings images | says '\.entry .*main.*debugged'
  llvm-nm --demangle debugged.o | says ' t .*main.*debugged'
}

ptx_fuses_across_statements_unless_a_flag_or_a_pragma_forbids_it() {
  sum_in_ptx() {
    FALX_TARGETS=cuda falx++ -c "$inputs/fused.cpp" "$@"
    llvm-objcopy --dump-section .falx.images=images fused.o
    strings images
  }
  sum_in_ptx | says 'fma\.rn\.f32'
  sum_in_ptx -ffp-contract=on | says 'add\.rn\.f32'
  sum_in_ptx -DWITH_PRAGMA | says 'add\.rn\.f32'
}

ptx_is_marked_for_overlap_and_distinct_pointers_and_divides_in_32_bits() {
  FALX_TARGETS=cuda falx++ -O2 -c "$inputs/tuned.cpp"
  llvm-objcopy --dump-section .falx.images=images tuned.o
  strings images | says '// falx-trigger'
  strings images | says '// falx-wait'
  [[ $(strings images | grep '^\.visible \.entry' | uniq -d) ]] # Some kernel has a noalias version.
  strings images | says 'ld\.global\.nc'
  [[ $(strings images) != *mul.hi.u64* ]]
}

private_memory_in_ptx_has_room_for_the_largest_block_only() {
  FALX_TARGETS=cuda falx++ -O2 -ffalx-disable=item-threads -c "$inputs/private_memory.cpp"
  llvm-objcopy --dump-section .falx.images=images private_memory.o
  # 1,024 values of 4 bytes, and a count.
  strings images | says '__local_depot0\[41[0-9]{2}\]'
}

sanitizers_report_a_kernels_overrun_with_its_line() {
  falx++ -O0 -g -fsanitize=address,undefined -fprofile-instr-generate "$inputs/debugged.cpp" -o program
  ./program
  local line
  line=$(grep -n 'The line to find' "$inputs/debugged.cpp" | cut -d: -f1)
  fails ./program overrun | says "#0 .*debugged.cpp:$line"
}

an_assertion_in_a_kernel_works_under_sanitizers() {
  falx++ -O1 -fsanitize=address,undefined "$inputs/asserting.cpp" -o program
  ./program
  fails ./program false | says 'argc == 1'
}

kernels_cross_files_in_libraries_that_come_and_go() {
  clang "$inputs/loader.c" -o loader
  falx++ -fPIC -c "$inputs/plugin.cpp"
  for answer in 41 42; do
    falx++ -fPIC -shared -DANSWER=$answer plugin.o "$inputs/answer.cpp" -o "lib$answer.so"
  done
  ./loader ./lib41.so ./lib42.so ./lib41.so | paste -s | says $'^41\t42\t41$'

  fails falx++ -shared plugin.o -o missing.so | says 'SYCL_EXTERNAL answer\(\)'

  falx++ -fPIC -c -DANSWER=1 "$inputs/answer.cpp"
  clang++ -shared plugin.o answer.o -L"$build/lib" -Wl,-rpath,"$build/lib" -lfalx -o unfinished.so
  ./loader ./unfinished.so | says 'link.* falx\+\+'
}

kernels_in_a_precompiled_header_keep_their_meaning() {
  falx++ -fpch-instantiate-templates -x c++-header "$inputs/precompiled.hpp" -o precompiled.pch
  echo 'int main() { return run_kernel() == 42 ? 0 : 1; }' >main.cpp
  falx++ -include-pch precompiled.pch main.cpp -o program
  ./program
}

the_standard_library_works_unoptimised_with_strict_floating_point() {
  FALX_TARGETS=cuda,opencl,host:baseline falx++ -std=c++20 -O0 -ffp-model=strict -D_GLIBCXX_ASSERTIONS \
    -I"$inputs/../.." "$inputs/library.cpp" -o program 2>&1 | silent
  ./program
  ulimit -c 0
  FALX_DEVICE=host fails ./program overrun | says 'no std::out_of_range is thrown \(array::at'
}

kernels_run_in_the_first_constructors_and_the_last_destructors() {
  falx++ -fPIC -c "$inputs/priorities.cpp"
  echo 'int main() {}' | falx++ priorities.o -x c++ - -o program
  ./program | paste -s | says $'^1\t1\t3\t3$'
  clang "$inputs/loader.c" -o loader
  falx++ -shared priorities.o -o priorities.so
  ./loader ./priorities.so | paste -s | says $'^1\t1\t2\t3\t3$'
}

each_kernel_has_a_name_of_its_own_in_ptx() {
  FALX_TARGETS=cuda,host:baseline falx++ -c "$inputs/names.cpp"
  llvm-objcopy --dump-section .falx.images=images names.o
  strings images | sed -n 's/.*\.entry falx_\(.*\)(/\1/p' | LC_ALL=C sort -u | paste -s -d ' ' |
    says '^at at2 c_strlen outer_at outer_at_2$'
}

ccache_sees_device_branches_and_targets() {
  export CCACHE_DIR=$scratch/cache CCACHE_SLOPPINESS=include_file_ctime,include_file_mtime
  for value in 11 22 11; do
    echo "constexpr int value = $value;" >for_device.hpp
    ccache falx++ -I. -c "$inputs/cached.cpp"
    falx++ cached.o -o program
    ./program | says "^$value$"
  done
  ccache --print-stats | says '^cache_miss\s2$'
  for extra in 70000 80000; do
    echo "constexpr int extra = $extra;" >for_ptx.hpp
    FALX_TARGETS=cuda,host:baseline ccache falx++ -I. -c "$inputs/cached.cpp"
    strings cached.o | says "$((extra + 11));"
  done
}

device_branches_survive_pipes_and_reach_dependency_files() {
  echo 'constexpr int value = 7;' >for_device.hpp
  echo 'constexpr int extra = 70000;' >for_ptx.hpp
  export FALX_TARGETS=cuda,host:baseline
  falx++ -I. -MM "$inputs/cached.cpp" | tr -d '\n' | says 'for_device.hpp.*for_ptx.hpp'
  falx++ -I. -E "$inputs/cached.cpp" -o preprocessed.ii
  falx++ preprocessed.ii -o program
  ./program | says '^7$'
  strings program | says '70007;'
  FALX_TARGETS=host:baseline falx++ -I. -E "$inputs/cached.cpp" -o preprocessed.ii
  fails falx++ -c preprocessed.ii | says 'preprocessed for other targets'
  falx++ -I. -MD -MF rules -x c++ - -o piped < <(cat "$inputs/cached.cpp")
  ./piped | says '^7$'
  says 'for_device.hpp' <rules
  says 'for_ptx.hpp' <rules
  says 'falx-plugin' <rules
}

a_file_without_kernels_is_parsed_for_a_target_only_if_it_exports_a_function() {
  export FALX_TARGETS=cuda,host:baseline
  falx++ -c "$inputs/no_kernels.cpp" 2>&1 | silent
  fails falx++ -fsyntax-only "$inputs/no_kernels.cpp" | says 'the PTX branch was parsed'
  fails falx++ -DEXPORTS -c "$inputs/no_kernels.cpp" | says 'the PTX branch was parsed'
  falx++ -DEXPORTS -E "$inputs/no_kernels.cpp" -o preprocessed.ii
  fails falx++ -c preprocessed.ii | says 'the PTX branch was parsed'
}

static_variables_of_two_files_stay_apart_in_a_kernel() {
  falx++ -DEXPORTS -c "$inputs/twice.cpp"
  falx++ twice.o -x c++ - -o program <"$inputs/twice.cpp"
  ./program
}

a_response_file_may_be_longer_than_a_command_line() {
  printf '#include <cstdio>\nint main() { std::puts(TEXT); }\n' >main.cpp
  {
    printf '%s\n' "'-DTEXT=\"a \$b\"'"
    seq -f "-UUNUSED_$(printf '%0500d' 0)_%.0f" $(($(getconf ARG_MAX) / 500))
  } >flags
  falx++ @flags main.cpp -o program
  ./program | says '^a [$]b$'
}

a_reader_may_stop_early_without_a_message() {
  { falx++ --version | head -1; } 2>&1 | paste -s | says '^falx[+][+] [0-9.]+$'
  { echo '#include <string>' | falx++ -E -x c++ - | head -1 >/dev/null || true; } 2>&1 | silent
}

the_same_source_gives_the_same_bytes() {
  for name in first second; do
    FALX_TARGETS=all falx++ -c "$inputs/debugged.cpp" -o "$name.o"
  done
  cmp first.o second.o
}

"$1"

# shellcheck shell=bash
# Sourced by ./dev, in the project's root: installs what is missing, and says so.

deps=$PWD/.deps
toolchain=$deps/toolchain
preferred_llvm=$(sed -n 's/^set(FALX_LLVM_VERSIONS \([0-9]*\).*/\1/p' cmake/find_clang.cmake)
llvm=${FALX_LLVM:-$preferred_llvm}
# A version that is asked for by name comes from conda-forge, and has a toolchain of its own.
[[ -z ${FALX_LLVM:-} ]] || toolchain=$deps/llvm-$llvm

say() { printf '== %s\n' "$*" >&2; }

# packages COLUMN PURPOSE...: prints that column of packages.tsv for the packages with those purposes.
packages() {
  awk -F '\t' -v column="$1" -v purposes=" ${*:2} " 'index(purposes, " " $1 " ") { print $column }' scripts/packages.tsv |
    sed "s/{llvm}/$llvm/g"
}

missing_debian_packages() {
  local package
  for package in $(packages 2 "$@"); do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] || echo "$package"
  done
}

install_from_debian() {
  local as_root=()
  command -v apt-get >/dev/null || return 1
  if ((EUID != 0)); then
    # Ask for a password only where someone can type it.
    sudo -n true 2>/dev/null || { [[ -t 0 ]] && command -v sudo >/dev/null && sudo -v; } || return 1
    as_root=(sudo)
  fi
  say "Installing with apt-get: $*"
  "${as_root[@]}" apt-get update -qq || say "Some package lists could not be updated"
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "$@" >/dev/null
}

# not_yet_in FOLDER: passes on the lines of standard input that name packages which the folder lacks.
not_yet_in() { grep -vxFf <(cat "$1/.installed" 2>/dev/null) || true; }

# unpack_from_debian FOLDER PACKAGE...: puts the packages' files in the folder, unless it has them, and installs nothing.
unpack_from_debian() {
  local package
  [[ $(printf '%s\n' "${@:2}" | not_yet_in "$1") ]] || return 0
  command -v apt-get >/dev/null || return 1
  say "Unpacking from Debian into $1: ${*:2}"
  mkdir -p "$1"
  (cd "$1" && apt-get download -qq "${@:2}" 2>/dev/null) || return 1
  for package in "$1"/*.deb; do dpkg -x "$package" "$1" && rm "$package" || return 1; done
  printf '%s\n' "${@:2}" >>"$1/.installed"
}

conda_client() { type -P micromamba || type -P mamba || type -P conda || type -P "${MAMBA_EXE:-${CONDA_EXE:-}}"; }

# install_from_conda PREFIX PACKAGE...
install_from_conda() {
  local prefix=$1 client package verb=create wanted=()
  for package in "${@:2}"; do
    grep -qsxF "$package" "$prefix/.installed" || wanted+=("$package")
  done
  ((${#wanted[@]} > 0)) || return 0
  client=$(conda_client) || return 1
  if [[ -f $prefix/.installed ]]; then verb=install; else rm -rf "$prefix"; fi
  say "Installing from conda-forge into $prefix: ${wanted[*]}"
  "$client" "$verb" --quiet --yes --prefix "$prefix" --override-channels --channel conda-forge "${wanted[@]}" >&2 || return 1
  printf '%s\n' "${wanted[@]}" >>"$prefix/.installed"
}

# set_up PURPOSE...: installs the packages with those purposes, from Debian if possible and else from conda-forge.
# A checkout that has once used conda-forge always uses it.
set_up() {
  local missing from_conda
  mapfile -t missing < <(missing_debian_packages "$@")
  mapfile -t from_conda < <(packages 3 "$@")
  if [[ -z ${FALX_LLVM:-} && ! -f $toolchain/.installed ]] && { ((${#missing[@]} == 0)) || install_from_debian "${missing[@]}"; }; then
    return
  fi
  if ! install_from_conda "$toolchain" "${from_conda[@]}"; then
    [[ -z ${FALX_LLVM:-} ]] || refuse "LLVM $llvm could not be installed from conda-forge (that needs micromamba, mamba or conda)"
    cat >&2 <<END
dev: could not install what Falx needs. On Debian 12, whose bookworm-security source has LLVM $preferred_llvm, run as root:
    apt-get install ${missing[*]}
Anywhere else, put micromamba, mamba or conda on PATH, and ./dev will install from conda-forge, without root:
    ${from_conda[*]}
END
    exit 1
  fi
  export PATH=$toolchain/bin:$PATH CMAKE_PREFIX_PATH=$toolchain
}

# Installs ruff from conda-forge, because Debian 12 does not have it.
set_up_ruff() {
  command -v ruff >/dev/null && return
  if install_from_conda "$deps/ruff" ruff=0.16; then
    export PATH=$PATH:$deps/ruff/bin
  else
    say "ruff could not be installed (that needs micromamba, mamba or conda), so only mypy checks the Python"
  fi
}

# Gives the tests NVIDIA's assembler, which checks the PTX that the runtime patches. It needs no GPU.
set_up_ptxas() {
  [[ -z ${PTXAS:-} ]] || return 0
  if install_from_conda "$deps/ptxas" cuda-nvcc-tools=13; then
    export PTXAS=$deps/ptxas/bin/ptxas
  else
    say "ptxas could not be installed (that needs micromamba, mamba or conda): its test needs one on PATH"
  fi
}

# Gives the compiler the maths for AMD GPUs. Debian 12's is older than most of those processors.
set_up_rocm_libraries() {
  [[ -z ${HIP_DEVICE_LIB_PATH:-} ]] || return 0
  if install_from_conda "$deps/rocm-device-libs" rocm-device-libs=6.4; then
    export HIP_DEVICE_LIB_PATH=$deps/rocm-device-libs/lib/amdgcn/bitcode
  else
    say "rocm-device-libs could not be installed (that needs micromamba, mamba or conda): set ROCM_PATH to your own"
  fi
}

# Gives the tests ROCm's own HIP, which needs no GPU: conda-forge's library, which has no headers, and Debian's headers. They
# stay off the library path, where every test would load them.
set_up_hip() {
  [[ -z ${FALX_TEST_ROCM:-} ]] || return 0
  install_from_conda "$deps/hip" hip-runtime-amd=6.3.3 ||
    say "HIP could not be installed (that needs micromamba, mamba or conda): set FALX_TEST_ROCM to a ROCm of your own"
  unpack_from_debian "$deps/hip-debian" libamdhip64-dev || say "That package could not be fetched, so its headers are not checked"
  export FALX_TEST_ROCM=$deps/hip:$deps/hip-debian/usr
}

# Gives the tests Intel's GPU compiler, which needs no GPU. Installing its packages would add an OpenCL platform.
set_up_ocloc() {
  [[ -z ${OCLOC:-} ]] || return 0
  if ! unpack_from_debian "$deps/ocloc" intel-opencl-icd libigc1 libigdfcl1 libigdgmm12 libllvm14 libllvmspirvlib14; then
    say "ocloc could not be fetched (that needs Debian 12 on x86-64): its test needs one on PATH"
    return
  fi
  export OCLOC=$deps/ocloc/ocloc
  cat >"$OCLOC" <<'END'
#!/bin/sh
here=$(dirname "$0")
LD_LIBRARY_PATH=$here/usr/lib/x86_64-linux-gnu exec "$here/usr/bin/ocloc" "$@"
END
  chmod +x "$OCLOC"
}

# Gives the tests an OpenCL driver that takes SPIR-V, beside the system's own. Debian 12's PoCL does not.
set_up_opencl() {
  [[ -z ${OCL_ICD_VENDORS:-} ]] || return 0
  if ! install_from_conda "$deps/pocl" pocl-cpu=7; then
    say "PoCL 7 could not be installed (that needs micromamba, mamba or conda): OpenCL tests need a driver of your own"
    return
  fi
  export OCL_ICD_VENDORS=$deps/pocl/etc/OpenCL/vendors
  local driver
  for driver in /etc/OpenCL/vendors/*.icd; do
    [[ ! -f $driver ]] || ln -sf "$driver" "$OCL_ICD_VENDORS/system-${driver##*/}"
  done
}

; The maths library is the one that the installation links to. A package has no such link, and takes libdevice from its
; own prefix, or else from the toolkit that CUDA_HOME names, or else from the one whose ptxas is on PATH.
;
; RUN: folder=$(mktemp -d) && trap 'rm -r "$folder"' EXIT && own=$folder/prefix/lib/falx && mkdir -p "$own" "$folder/path/bin"
; RUN: library() { mkdir -p "${1%/*}" && echo "define double @__nv_exp(double %x) { %y = fadd double %x, $2 ret double %y }" >"$1"; }
; RUN: uses() { [[ $(lower ptx resource_directory="$own") == *"$1"* ]]; }
; RUN: cp /bin/true "$folder/path/bin/ptxas" && export PATH=$folder/path/bin:$PATH CUDA_HOME=$folder/none CUDA_PATH=
; RUN: library "$folder/path/nvvm/libdevice/libdevice.10.bc" 1.0 && uses 0d3FF0000000000000
; RUN: library "$folder/my cuda/nvvm/libdevice/libdevice.10.bc" 2.0 && CUDA_HOME=" \"$folder/my cuda/\"" && uses 0d4000000000000000
; RUN: library "$folder/prefix/nvvm/libdevice/libdevice.10.bc" 4.0 && uses 0d4010000000000000
; RUN: ln -s "$folder/chosen.bc" "$own/ptx-maths.bc" && uses 0d4010000000000000
; RUN: library "$folder/chosen.bc" 8.0 && uses 0d4020000000000000

define void @kernel(ptr %arguments) #90 {
  %data = load ptr, ptr %arguments
  %x = load double, ptr %data
  %y = call double @llvm.exp.f64(double %x)
  store double %y, ptr %data
  ret void
}

// The flags that falx++ handles itself: its own, DPC++'s and AdaptiveCpp's. TableGen turns this file into a table for
// llvm::opt. An argument is looked up here first, and in Clang's table if it is not found.

include "llvm/Option/OptParser.td"

class F<string name> : Flag<["-"], name>;
class J<string name> : Joined<["-"], name>;
class LongJ<string name> : Joined<["--"], name>;

// Users cannot type these three options. Other flags are aliases of them, and the alias gives the value.
def Internal : OptionVisibility;
let Visibility = [Internal] in {
  def clang_flag : J<"clang-flag=">;
  def plugin_option : J<"plugin-option=">;
  def ignored : J<"ignored=">;
}
class ToClang<string flag> : Alias<clang_flag>, AliasArgs<[flag]>;
class ToPlugin<string option> : Alias<plugin_option>, AliasArgs<[option]>;
class Ignored : Alias<ignored>;

def sycl : F<"fsycl">;
def sycl_standard : J<"sycl-std=">;

def targets : J<"fsycl-targets=">;
foreach name = ["acpp-targets=", "hipsycl-targets=", "opensycl-targets="] in
  def : LongJ<name>, Alias<targets>;

def architecture : LongJ<"offload-arch=">;
foreach name = ["cuda-gpu-arch=", "hipsycl-gpu-arch=", "amdgpu-target="] in
  def : LongJ<name>, Alias<architecture>;

// The last value of each of these is a list of flags for a vendor's ahead-of-time compiler.
def vendor_flags : OptionGroup<"<vendor flags>">;
def : Separate<["-"], "Xs">, Group<vendor_flags>;
foreach name = ["Xsycl-target-backend", "Xsycl-target-linker"] in {
  def : Separate<["-"], name>, Group<vendor_flags>;
  def : JoinedAndSeparate<["-"], name # "=">, Group<vendor_flags>;
}

def rocm : LongJ<"rocm-path=">;
foreach name = ["rocm-device-lib-path=", "hip-device-lib-path=", "acpp-rocm-path=", "hipsycl-rocm-path="] in
  def : LongJ<name>, Alias<rocm>;

def floating_point_model : J<"fp-model=">;
def : Separate<["-"], "fp-model">, Alias<floating_point_model>;

def mkl : J<"qmkl=">;
def : F<"qmkl">, Alias<mkl>, AliasArgs<["parallel"]>;
def mkl_ilp64 : J<"qmkl-ilp64=">;
def : F<"qmkl-ilp64">, Alias<mkl_ilp64>, AliasArgs<["parallel"]>;
// This narrows -qmkl to some domains, but one library of oneMath's serves them all.
def : J<"qmkl-sycl-impl=">, Ignored;

def dump_folder : J<"ffalx-dump=">;
def disable : J<"ffalx-disable=">;
def : F<"ffalx-verify">, ToPlugin<"verify=1">;
def : F<"ffalx-vectorize">, ToPlugin<"vectorise=1">;
def : F<"fno-falx-vectorize">, ToPlugin<"vectorise=0">;
def : F<"fsycl-id-queries-fit-in-int">, ToPlugin<"ids_fit_in_int=1">;
def : F<"fno-sycl-id-queries-fit-in-int">, ToPlugin<"ids_fit_in_int=0">;

def : F<"fiopenmp">, ToClang<"-fopenmp">;
def : F<"qopenmp">, ToClang<"-fopenmp">;
def : F<"qopenmp-simd">, ToClang<"-fopenmp-simd">;
def : F<"xHost">, ToClang<"-march=native">;
def : F<"xhost">, ToClang<"-march=native">;

// These either ask for what Falx does anyway, or tune a step that Falx does not have.
foreach name = ["unnamed-lambda", "rdc", "early-optimizations", "dead-args-optimization", "instrument-device-code"] in {
  def : F<"fsycl-" # name>, Ignored;
  def : F<"fno-sycl-" # name>, Ignored;
}
foreach name = ["fpreview-breaking-changes", "flink-huge-device-code", "fsycl-link-huge-device-code",
                "fsycl-device-code-split", "fsycl-fp32-prec-sqrt", "foffload-fp32-prec-div", "foffload-fp32-prec-sqrt",
                "fsycl-default-sub-group-size=primary", "Wno-sycl-target", "Wno-sycl-strict", "ipo"] in
  def : F<name>, Ignored;
foreach name = ["fsycl-device-code-split=", "fsycl-max-parallel-link-jobs=", "fsycl-device-lib=",
                "fno-sycl-device-lib=", "fsycl-libspirv-path="] in
  def : J<name>, Ignored;
foreach name = ["cuda-path=", "acpp-cuda-path=", "hipsycl-cuda-path="] in
  def : LongJ<name>, Ignored;
def : Flag<["--"], "offload-compress">, Ignored;
// Makefiles pass this with an empty value when their variable is unset. With a value, it is Clang's flag.
def : Flag<["--"], "gcc-toolchain=">, Ignored;

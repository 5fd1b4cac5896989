#include "backends/host/maths.hpp"

#include "backends/host/architecture.hpp"
#include "image/host_maths.hpp"
#include "support/shared_library.hpp"

#include <fmt/format.h>
#include <sycl/detail/export.hpp>

#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <filesystem>
#include <system_error>

asm(".pushsection .rodata.sleef, \"a\"\n"
    "falx_sleef_begin: .incbin \"" FALX_SLEEF_FILE "\"\n"
    "falx_sleef_end:\n"
    ".popsection");
extern "C" [[gnu::visibility("hidden")]] const char falx_sleef_begin[], falx_sleef_end[];

namespace falx::backends::host {
namespace {

struct function {
  const char* name;
  const char* accuracy;
};
#define FALX_DESCRIBE(name, arity, accuracy) {#name, #accuracy},
constexpr function functions[] = {FALX_HOST_MATHS(FALX_DESCRIBE)};
#define FALX_ENUMERATE(name, arity, accuracy) name,
enum class function_id : std::uint8_t { FALX_HOST_MATHS(FALX_ENUMERATE) };

// FALX_FORMS(X, name) lists the forms of a function, each with SLEEF's name for its instruction set.
// FALX_JUMP jumps to the address that is at its operand's offset in `addresses`.
// clang-format off
#ifdef __aarch64__
#define FALX_FORMS(X, name) X(name, f1, purecfma) X(name, f4, advsimd) X(name, d1, purecfma) X(name, d2, advsimd)
#define FALX_JUMP "adrp x16, falx_maths_addresses+%c0\n ldr x16, [x16, :lo12:falx_maths_addresses+%c0]\n br x16"
constexpr image::host_level first_fused_level = image::host_level::baseline;
#else
#define FALX_FORMS(X, name)                                                                                            \
  X(name, f1, purecfma) X(name, f8, avx2) X(name, f16, avx512f)                                                        \
  X(name, d1, purecfma) X(name, d4, avx2) X(name, d8, avx512f)
#define FALX_JUMP "jmp *falx_maths_addresses+%c0(%%rip)"
constexpr image::host_level first_fused_level = image::host_level::avx2;
#endif
// clang-format on

struct form {
  const char* lanes;
  const char* extension;
};
#define FALX_DESCRIBE_FORM(name, lanes, extension) {#lanes, #extension},
constexpr form forms[] = {FALX_FORMS(FALX_DESCRIBE_FORM, )};
#define FALX_ENUMERATE_FORM(name, lanes, extension) lanes,
enum class form_id : std::uint8_t { FALX_FORMS(FALX_ENUMERATE_FORM, ) };

/// Loads SLEEF from a file in memory. The file is never closed, because the dynamic linker would mistake the next file
/// with the same descriptor number for this library.
support::shared_library open_sleef() {
  const std::string_view bytes(falx_sleef_begin, falx_sleef_end);
  // Writing past the limit would end the program with SIGXFSZ, and no message.
  if (rlimit limit{}; getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur < bytes.size())
    throw std::runtime_error(fmt::format("the limit on a file's size (ulimit -f) is below {} bytes", bytes.size()));
  const int file = memfd_create("falx-sleef", MFD_CLOEXEC);
  if (file < 0) throw std::system_error(errno, std::generic_category(), "memfd_create");
  // Rename it. Under its own soname, this copy would also serve a later library that needs another version of SLEEF.
  constexpr std::string_view soname = "libsleef.so", private_name = "falxmath.so";
  const std::size_t at = bytes.find(soname);
  for (const std::string_view part : {bytes.substr(0, at), private_name, bytes.substr(at + soname.size())})
    if (write(file, part.data(), part.size()) != std::ssize(part))
      throw std::system_error(errno, std::generic_category(), "write");
  // Resolve /proc/self now, because a debugger that opens this path would get its own process.
  return support::shared_library((std::filesystem::canonical("/proc/self/fd") / std::to_string(file)).c_str());
}

/// SLEEF's "finz" functions give the same bits with every extension that has FMA, and none of them dispatches.
std::string symbol_of(const function& which, const form& shape, bool fused) {
  return fused ? fmt::format("Sleef_finz_{}{}_{}{}", which.name, shape.lanes, which.accuracy, shape.extension)
               : fmt::format("Sleef_cinz_{}{}1_{}purec", which.name, shape.lanes[0], which.accuracy);
}

[[gnu::used]] void* addresses[std::size(functions)][std::size(forms)] asm("falx_maths_addresses");
/// Why SLEEF could not be loaded. It is never freed, because a static destructor may run kernels.
const std::string* failure = nullptr;

constexpr std::size_t offset_of(function_id which, form_id shape) {
  return static_cast<std::size_t>(which) * sizeof addresses[0] + static_cast<std::size_t>(shape) * sizeof(void*);
}

[[noreturn]] void report_failure() {
  fmt::print(stderr, "falx: a kernel calls a maths function, which libfalx could not load from a file in memory: {}\n",
             *failure);
  std::abort();
}

/// Returns whether the functions use FMA.
bool find_addresses() {
  const bool fused = identify_processor().level >= first_fused_level;
  try {
    const support::shared_library sleef = open_sleef();
    for (std::size_t i = 0; i < std::size(functions); ++i)
      for (std::size_t j = 0; j < std::size(forms); ++j)
        addresses[i][j] = sleef.require<void*>(symbol_of(functions[i], forms[j], fused).c_str());
  } catch (const std::runtime_error& error) {
    failure = new std::string(error.what());
    for (auto& row : addresses) std::ranges::fill(row, reinterpret_cast<void*>(report_failure));
  }
  return fused;
}

constinit std::atomic<bool> wanted = false;

bool load_once() {
  static const bool fused = find_addresses();
  return fused;
}

} // namespace

void load_maths() {
  if (wanted) load_once();
}

extern "C" {

FALX_EXPORT void __falx_register_maths(const void* /*unit*/) { wanted = true; }

FALX_EXPORT int __falx_maths_is_fused() { return load_once() ? 1 : 0; }

// Each is one jump, which leaves the arguments in their registers, however wide those are.
#define FALX_FORM(name, lanes, extension)                                                                              \
  [[gnu::naked]] FALX_EXPORT void __falx_maths_##name##_##lanes() {                                                    \
    asm(FALX_JUMP : : "i"(offset_of(function_id::name, form_id::lanes)));                                              \
  }
#define FALX_EVERY_FORM(name, arity, accuracy) FALX_FORMS(FALX_FORM, name)
FALX_HOST_MATHS(FALX_EVERY_FORM)

} // extern "C"

} // namespace falx::backends::host

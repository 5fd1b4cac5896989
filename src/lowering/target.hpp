#pragma once

// A target turns a neutral module into code. It knows nothing of Clang.
//
// A neutral module has the host's triple and data layout, and has been checked: it holds only what devices can run.
// - Each kernel is an external `void (ptr arguments)` that `kernels_of` describes. All else that is defined is
//   internal. The arguments are constant and unaliased while the kernel runs.
// - No exceptions, recursion, indirect calls, `target-cpu` or `target-features`. Constants are in address space 0, and
//   may hold pointers to other constants.
// - Every function that used a work-item built-in (see builtins.hpp) is inlined into its kernels. Others may remain.
//   Axis arguments are constants below the kernel's dimensions.
// - Local memory is globals in address space 3, cast to plain pointers, each used by one kernel. The launch's share is
//   the external array `dynamic_local_memory`. There are no other mutable globals.
// - Atomics and fences are LLVM instructions with the scopes "singlethread", "subgroup", "workgroup", "device" and "".
// - Maths is LLVM intrinsics, or calls by their C names to the functions in c_maths.hpp, which do not touch errno.
//   The `afn` flag allows the quickest approximation. `half` arithmetic may appear.
// - The only intrinsics are those that neutral/portable.cpp lists. Atomics are aligned, and have at most 8 bytes.
// - The only other declarations are built-ins, `printf` (with C's promotions) and `__assert_fail`.
// - It has been simplified (SROA, InstCombine, inlining) and short loops of constant length are unrolled. Nothing is
//   vectorised.
// - Instructions carry source locations, which a target strips unless `options::debug_info` is set.
//
// There are three exceptions.
// - A module that was parsed for one target may hold that target's inline assembly, intrinsics and address spaces. The
//   target's passes must treat them as opaque.
// - A kernel may hold host-only code (whatever neutral/portable.hpp does not admit). Only `lower_host` gets it.
// - At optimisation level 0, `lower_host` gets an unsimplified module: variables stay in memory, and dead branches may
//   call any host function.

#include "image/table.hpp"
#include "lowering/options.hpp"

#include <llvm/IR/Module.h>

#include <string>
#include <vector>

namespace falx::lowering {

inline constexpr unsigned local_address_space = 3;
inline constexpr const char* dynamic_local_memory = "falx.dynamic_local_memory";
/// Metadata on a load of a launch constant: an argument that few launches change, which a target may specialise for.
inline constexpr const char* launch_constant_mark = "falx.launch_constant";
/// An attribute of a call of host-only code: the processor features that its source was compiled for.
inline constexpr const char* host_features_mark = "falx.host-features";

struct kernel {
  llvm::Function* function;
  image::kernel description; ///< Without codes or omissions. Its `slot` is unique in the module.
};

bool is_kernel(const llvm::Function& function);
/// The module's kernels, in its order.
std::vector<kernel> kernels_of(llvm::Module& module);
/// Makes the function a kernel with that description. kernels.cpp shows the attributes that hold it.
void store(const kernel& described);

struct diagnostic {
  enum class severity : std::uint8_t { error, warning, passed_remark, missed_remark, note };
  severity level = severity::error;
  std::string text;
  std::string file; ///< Empty where there is no location.
  unsigned line = 0;
  unsigned column = 0;
  std::vector<diagnostic> notes;
};

/// Diagnostics in order, each of them once. The modules of one file often hold the same code, and so give the same
/// ones.
class diagnostic_list {
public:
  void add(diagnostic message);
  bool has_error() const;

  auto begin() const { return m_messages.begin(); }
  auto end() const { return m_messages.end(); }

private:
  std::vector<diagnostic> m_messages;
};

struct source_frame;

/// A diagnostic located at the innermost user code of an instruction's inlining chain, or at a kernel's.
diagnostic diagnose(diagnostic::severity level, const llvm::Instruction& where, std::string text);
diagnostic diagnose(diagnostic::severity level, llvm::ArrayRef<source_frame> where, std::string text);
diagnostic diagnose(diagnostic::severity level, const kernel& where, std::string text);

/// Writes the module as text, named after the step, if the options ask for it.
void dump(const llvm::Module& module, const options& settings, std::string_view step);

struct lowered_kernel {
  std::uint32_t slot = 0;
  std::vector<image::code> codes; ///< A code's `index` counts this result's `modules`.
  /// Why there is no code. The caller records it in the table and warns of it.
  std::string omission;
  /// The source asks for what no device of the target has, such as a sub-group size. That gets no warning, unless the
  /// user named the target or no other target takes the kernel.
  bool expected = false;
};

struct result {
  std::vector<lowered_kernel> kernels;
  std::vector<std::string> modules;
  std::vector<diagnostic> diagnostics;
};

// Each target defines `lower_NAME`, which builds the module's kernels at `settings.levels`. It has the module and its
// context to itself, may change them at will, and may run beside the others on a thread.
//
// `lower_host` leaves optimised `image::host_function`s in `module` in place of the kernels. They are external, and are
// named by their codes' `symbol`. The caller gives them their indices, and links them into the host's module after that
// has been optimised.
#define FALX_DECLARE(name) result lower_##name(llvm::Module& module, const options& settings);
FALX_TARGETS(FALX_DECLARE)
#undef FALX_DECLARE

} // namespace falx::lowering

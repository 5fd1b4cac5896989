#pragma once

// What the compiler knows of a target before it generates code: how users name it, and what its source code sees.
// This is plain data, so that falx++ can use it without loading LLVM.

#include "image/targets.hpp"

#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace falx::targets {

/// What a name in -fsycl-targets asks for.
struct spelling {
  std::optional<unsigned> level; ///< Absent for the target's default levels.
  std::string warning;
};

/// What source code may use, beyond portable SYCL, in a file that is parsed for one target.
struct dialect {
  /// The Clang target whose built-in functions are declared. Empty for none.
  std::string_view triple;
  /// The Clang features that a level has, such as "sm_80". They decide which of those built-ins may be called.
  std::vector<std::string> (*features)(unsigned level) = nullptr;
  /// The processor that a level stands for, if Clang is to derive those features from it instead.
  std::string (*processor)(unsigned level) = nullptr;
  /// The prefix of the LLVM intrinsics that those built-ins become, such as "nvvm".
  std::string_view intrinsic_prefix;
  /// The register constraints of the target's inline assembly, one letter each. Empty if it has no inline assembly.
  std::string_view asm_constraints;
  /// A header that <sycl/sycl.hpp> includes at its end. Empty for none.
  std::string_view header;

  bool empty() const { return triple.empty() && header.empty(); }
};

/// From a macro's name to its value.
using macro_values = std::map<std::string, std::string>;

struct descriptor {
  image::target id;
  /// The names that `recognise` takes, for the message that refuses another.
  std::string_view spellings;
  /// Reads one name of -fsycl-targets, in lower case and without spaces. Returns nothing if it is not this target's.
  std::optional<spelling> (*recognise)(std::string_view name);
  /// Whether it is built when the user names no target.
  bool built_by_default = true;
  /// The levels that are built when the user names none. A target that has no levels lists 0.
  std::vector<unsigned> default_levels;
  /// The macros that tell source code that it is being compiled for this target at a level. It also lists, with
  /// empty values, those that only other levels define.
  macro_values (*macros)(unsigned level);
  targets::dialect dialect;
  /// The architectures that its devices may have.
  std::vector<image::architecture_range> architectures{image::architecture_range{}};

  std::string name() const { return std::string(image::name_of(id)); }
};

/// Every target, with the CPU first.
std::span<const descriptor> all();
const descriptor& descriptor_of(image::target id);
/// Null if no target has that name.
const descriptor* find(std::string_view name);

} // namespace falx::targets

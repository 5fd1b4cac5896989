#pragma once

// The image table: the only contract between the compiler and the runtime. docs/image-format.md gives its bytes.

#include "image/aspects.hpp"
#include "image/format_error.hpp"
#include "image/item_threads.hpp"
#include "image/patch_site.hpp"
#include "image/targets.hpp"

#include <sycl/detail/kernel_entry.hpp>

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace falx::image {

/// The format that `encode` writes. `decode` also reads every earlier one.
inline constexpr std::uint32_t format_version = 5;

/// The ELF section that holds one table for each object file, one after another, perhaps with zeros between them.
inline constexpr std::string_view table_section = ".falx.images";

using detail::kernel_kind;

/// A pointer among a kernel's arguments.
struct noalias_pointer {
  std::uint32_t offset = 0;
  bool written = false; ///< The kernel may write through it.
};

/// The alignment that an alternative assumes of its `noalias_pointers`.
inline constexpr std::uint32_t noalias_alignment = 16;

/// Another build of a code, which is faster but correct only for some launches. It is called exactly as the code is.
struct alternative {
  std::uint32_t index = 0; ///< Into the table's `modules`.
  std::vector<patch_site> patch_sites;
  /// The condition on a launch: each of these is null or aligned, and none points into the same allocation as another
  /// that is written.
  std::vector<noalias_pointer> noalias_pointers;
  std::optional<std::uint32_t> machine_code; ///< As in `code`.
};

/// What a kernel requires of a device and of a launch. The members are those of `kernel`.
struct requirements {
  aspect_mask aspects = 0;
  std::array<std::uint32_t, 3> group_size{};
  std::uint32_t sub_group_size = 0;

  bool operator==(const requirements&) const = default;
};

/// One kernel, compiled for one target at one level.
struct code {
  image::target target = image::target::host;
  /// Which devices can run it, in the target's own numbering. host: a `host_level`. ptx: the compute capability, 75 for
  /// sm_75. spirv: the version, 12 for 1.2. The table implies no order among levels.
  std::uint32_t level = 0;
  /// ptx: the PTX ISA version that the driver must know, 78 for 7.8.
  std::uint32_t isa_version = 0;
  /// host: an index into the unit's `functions`. Otherwise an index into the table's `modules`.
  std::uint32_t index = 0;
  /// The entry point's name.
  std::string symbol;
  /// 0 where the driver chooses.
  std::uint32_t sub_group_size = 0;
  /// Local memory that the kernel uses besides what the launch asks for.
  std::uint64_t static_local_bytes = 0;
  /// host: memory that each work-item keeps across barriers.
  std::uint64_t item_bytes = 0;
  /// Facts private to one target's lowering and its back end, defined in that target's `*_abi.hpp`.
  std::uint64_t flags = 0;
  /// The places in the module that the back end may rewrite, in ascending order. CPU code has none.
  std::vector<patch_site> patch_sites;
  /// A launch runs the first of these whose condition it meets, and otherwise the code itself. CPU code has none.
  std::vector<alternative> alternatives;
  /// Present where this code's branch of the source requires other things than the kernel's record says.
  std::optional<requirements> own_requirements;
  /// It is only for devices of these architectures, because it has the branches of `if_architecture_is` that they take.
  architecture_range architectures;
  /// An index into the table's `modules`: what the vendor's assembler made of this code's module, with no site
  /// replaced. A driver may refuse it, so it can only save time.
  std::optional<std::uint32_t> machine_code;
  item_threads threads = item_threads::none;
};

/// A target that was asked for and could not take the kernel.
struct omission {
  image::target target = image::target::host;
  std::string reason;
};

/// A variable that has a copy on each device. The runtime stores the copy's address among the kernel's arguments.
/// A binding of no bytes is a runtime value instead: see runtime_values.hpp.
struct binding {
  std::uint32_t variable = 0; ///< An index into the unit's `addresses`: the host's copy.
  std::uint32_t offset = 0;   ///< Where in the arguments the pointer goes.
  std::uint64_t bytes = 0;
  bool constant = false; ///< A specialization constant; else a `device_global`.
};

struct kernel {
  std::string name; ///< For messages and listings.
  kernel_kind kind = kernel_kind::single_task;
  std::uint8_t dimensions = 1;
  /// Indices into the unit's `addresses`: the kernel's `kernel_slot_v` and its `kernel_name_v`.
  std::uint32_t slot = 0;
  std::uint32_t name_key = 0;
  /// The arguments are the body's bytes, then a pointer for each binding.
  std::uint32_t argument_bytes = 0;
  std::uint32_t argument_alignment = 1;
  /// The aspects that the kernel uses, and those that its `device_has` attribute names.
  aspect_mask aspects = 0;
  /// By axis (0 varies fastest), 1 on the axes that the kernel lacks; all 0 where none is required.
  std::array<std::uint32_t, 3> required_group_size{};
  std::uint32_t required_sub_group_size = 0;
  /// It calls into other files, and has no code here. `falx++` adds a finished twin, with the same slot, when linking.
  bool unfinished = false;
  std::vector<binding> bindings;
  std::vector<code> codes;
  std::vector<omission> omissions;
  /// Its body holds data that only its function object can supply. Formats before 3 never say so.
  bool has_captures = false;
  /// The user launches it over a range, and it is an nd_range kernel only for the sake of its reductions. The headers
  /// choose its work-groups, whatever size it requires.
  bool walks_range = false;
};

/// What that code of the kernel requires, or what the kernel's record says if `chosen` is null.
inline requirements requirements_of(const kernel& described, const code* chosen) {
  if (chosen != nullptr && chosen->own_requirements) return *chosen->own_requirements;
  return {described.aspects, described.required_group_size, described.required_sub_group_size};
}

/// Where the values of a kernel's specialization constants lie, after its `argument_bytes`, in what a launch supplies.
struct constant_layout {
  explicit constant_layout(const kernel& described);

  std::vector<std::uint64_t> offsets; ///< One for each binding, counted from the first value. 0 for other bindings.
  std::uint64_t bytes = 0;
};

struct table {
  std::vector<kernel> kernels;
  /// Texts, such as PTX, and binaries. They point into the encoded bytes, where each is followed by a zero byte. Each
  /// binary starts a multiple of 8 bytes from the table's start.
  std::vector<std::string_view> modules;
  /// The lengths of the unit's two arrays.
  std::uint32_t address_count = 0;
  std::uint32_t function_count = 0;
};

std::string encode(const table& contents);

/// Reads every table in `bytes`, which must outlive the result. Older formats are converted to the current one.
/// In the result, every index and offset is in range, and every patch site matches its module. Throws format_error.
std::vector<table> decode(std::string_view bytes);

} // namespace falx::image

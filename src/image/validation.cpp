#include "image/validation.hpp"

#include "image/formula.hpp"
#include "image/patcher.hpp"
#include "image/ptx_abi.hpp"
#include "image/runtime_values.hpp"

#include <algorithm>
#include <bit>

namespace falx::image {
namespace {

void validate(const table& contents, const kernel& k) {
  require(k.kind <= kernel_kind::nd_range && k.dimensions >= 1 && k.dimensions <= 3, "a kernel has no known shape");
  require(std::has_single_bit(k.argument_alignment), "an alignment is not a power of two");
  require(k.slot < contents.address_count && k.name_key < contents.address_count, "a kernel has no address");
  for (const binding& b : k.bindings)
    require(b.variable < (is_runtime_value(b) ? runtime_value_count : contents.address_count) &&
                std::uint64_t{b.offset} + sizeof(void*) <= k.argument_bytes,
            "a variable is out of range");
  for (const code& c : k.codes) {
    require(is_known(c.target), "a target is unknown");
    require(c.index < (descriptor_of(c.target).uses_modules ? contents.modules.size() : contents.function_count),
            "a kernel's code is missing");
  }
  for (const omission& o : k.omissions) require(is_known(o.target), "a target is unknown");
}

/// Returns 0 for an unknown source.
std::uint64_t size_of(value_source source, const kernel& k) {
  switch (source) {
  case value_source::arguments: return k.argument_bytes;
  case value_source::ptx_geometry: return sizeof(ptx_geometry);
  case value_source::group_size: return 3 * sizeof(std::uint32_t);
  }
  return 0;
}

bool lies_within(const launch_value& value, std::uint64_t size) {
  return std::has_single_bit(value.bytes) && value.bytes <= 8 && std::uint64_t{value.offset} + value.bytes <= size;
}

void validate_formula(const kernel& k, const patch_site& site) {
  const formula_operands& operands = site.computed;
  require(is_well_formed(operands.formula), "a formula is malformed");
  for (const launch_value& value : inputs_of(operands.formula)) {
    const std::uint64_t constants = value.source == value_source::arguments ? constant_layout(k).bytes : 0;
    require(lies_within(value, size_of(value.source, k) + constants), "a formula's input is out of range");
  }
  require(std::has_single_bit(operands.bits) && operands.bits >= 8 && operands.bits <= 64 && !site.destination.empty(),
          "a formula has no register");
  require(site.kind != patch_kind::division || (operands.bits >= 32 && !operands.dividend.empty()),
          "a division has no dividend");
}

void validate(const kernel& k, std::string_view module, std::span<const patch_site> sites) {
  check_patch_sites(module, sites);
  for (const patch_site& site : sites) {
    require(site.kind <= patch_kind::block_end, "a kind of patch site is unknown");
    if (site.has_formula()) validate_formula(k, site);
    if (site.kind != patch_kind::launch_constant) continue;
    require(site.value.bytes >= 4 && lies_within(site.value, size_of(site.value.source, k)),
            "a launch constant is out of range");
    require(!site.destination.empty(), "a launch constant has no register");
  }
  const auto count = [&](patch_kind kind) { return std::ranges::count(sites, kind, &patch_site::kind); };
  require(count(patch_kind::launch_bounds) <= 1, "a kernel has several sites for its launch bounds");
  const auto block_loops = count(patch_kind::block_start);
  require(block_loops <= 1 && count(patch_kind::block_end) == block_loops &&
              (block_loops == 1 || count(patch_kind::block_index) == 0),
          "the sites for coarsening a kernel's blocks are incomplete");
  require(count(patch_kind::grid_dependency_wait) == 0 ||
              (count(patch_kind::isa_version) == 1 && count(patch_kind::level) == 1),
          "a module's version cannot be raised for its grid dependency wait");
}

void validate(const table& contents, const kernel& k, const code& c) {
  require(c.threads <= item_threads::any_size, "a kernel asks for an unknown kind of launch");
  if (!descriptor_of(c.target).uses_modules)
    return require(c.patch_sites.empty() && c.alternatives.empty(), "CPU code has patches");
  const auto validate_machine_code = [&](std::optional<std::uint32_t> index) {
    require(!index || *index < contents.modules.size(), "a kernel's machine code is missing");
  };
  validate(k, contents.modules[c.index], c.patch_sites);
  validate_machine_code(c.machine_code);
  for (const alternative& other : c.alternatives) {
    require(other.index < contents.modules.size(), "a kernel's code is missing");
    validate(k, contents.modules[other.index], other.patch_sites);
    validate_machine_code(other.machine_code);
    for (const noalias_pointer& pointer : other.noalias_pointers)
      require(std::uint64_t{pointer.offset} + sizeof(void*) <= k.argument_bytes, "a noalias pointer is out of range");
  }
}

} // namespace

void validate_kernels(const table& contents) {
  for (const kernel& k : contents.kernels) validate(contents, k);
}

void validate_launch_records(const table& contents) {
  for (const kernel& k : contents.kernels)
    for (const code& c : k.codes) validate(contents, k, c);
}

} // namespace falx::image

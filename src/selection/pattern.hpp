#pragma once

// A pattern is a set of tests that a device must all pass. Masks and requests of every grammar are parsed into
// patterns.

#include "selection/listed_device.hpp"
#include "selection/setting.hpp"

#include <limits>

namespace falx::selection {

/// An inclusive range. The default holds every number.
struct number_range {
  std::uint32_t first = 0;
  std::uint32_t last = std::numeric_limits<std::uint32_t>::max();

  bool operator==(const number_range&) const = default;
};

struct pattern {
  const backend_descriptor* backend = nullptr; ///< Null for any.
  std::optional<device_type> type;
  /// One range for each level of the id. A sub-device passes what its parent passes.
  std::vector<number_range> id;
  std::optional<std::uint32_t> platform_number;
  std::optional<std::uint32_t> number_in_platform;
  std::string name_part;
  std::string vendor_part;
  std::string platform_part;
  std::string uuid_prefix; ///< As `uuid_digits` gives it.
  std::string pci_address;
  std::uint64_t least_memory = 0;
  image::aspect_mask required = 0;
  image::aspect_mask denied = 0;

  // Only requests have these two, which `matches` ignores since they depend on more than one device.
  /// Picks one of the visible devices that pass the other tests, counting from 0.
  std::optional<std::uint32_t> position;
  bool free = false;

  bool matches(const listed_device& device) const;
  /// False where no device of that back end and type can match. It needs no driver.
  bool may_match(const backend_descriptor& of, device_type kind) const;
};

/// "*", "2" or "1-3".
number_range parse_range(const setting& source, std::string_view text);
/// One to three ranges joined by dots.
std::vector<number_range> parse_id_levels(const setting& source, std::string_view text);
/// Rejects an unknown name.
const backend_descriptor& parse_backend(const setting& source, const registry& known, std::string_view word);

/// Reads one field of `backend:type:number`, where they come in any order and `*` sets nothing. The number goes to
/// `id`. False if the field is none of them. Rejects a second field of one kind.
bool read_common_field(const setting& source, const registry& known, std::string_view field, pattern& into);
/// Reads a whole `backend:type:number`; nothing if every field is empty.
std::optional<pattern> parse_triple(const setting& source, const registry& known, std::string_view text);

} // namespace falx::selection

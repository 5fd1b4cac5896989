#include "image/amdgcn_levels.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

namespace falx::image {
namespace {

// The facts are those of LLVM's "User Guide for AMDGPU Backend".
// clang-format off
constexpr amdgcn_processor processors[] = {
    {0x900, 0x900, true}, {0x902, 0x900, true}, {0x904, 0x900, true}, {0x906, 0x900, true, true},
    {0x908, 0, true, true}, {0x909, 0x900, true}, {0x90a, 0, true, true}, {0x90c, 0x900, true},
    {0x942, 0x942, true, true}, {0x950, 0x942, true, true},
    {0x1010, 0x1010, true}, {0x1011, 0x1010, true}, {0x1012, 0x1010, true}, {0x1013, 0x1010, true},
    {0x1030, 0x1030}, {0x1031, 0x1030}, {0x1032, 0x1030}, {0x1033, 0x1030}, {0x1034, 0x1030}, {0x1035, 0x1030},
    {0x1036, 0x1030},
    {0x1100, 0x1100}, {0x1101, 0x1100}, {0x1102, 0x1100}, {0x1103, 0x1100},
    {0x1150, 0x1100}, {0x1151, 0x1100}, {0x1152, 0x1100}, {0x1153, 0x1100},
    {0x1200, 0x1200}, {0x1201, 0x1200}};

constexpr std::pair<std::uint16_t, std::string_view> families[] = {
    {0x900, "gfx9-generic"}, {0x942, "gfx9-4-generic"}, {0x1010, "gfx10-1-generic"}, {0x1030, "gfx10-3-generic"},
    {0x1100, "gfx11-generic"}, {0x1200, "gfx12-generic"}};
// clang-format on

std::optional<amdgcn_level> parse_processor(std::string_view name) {
  for (const auto& [first, family] : families)
    if (name == family) return amdgcn_level{first, true};
  if (!name.starts_with("gfx")) return std::nullopt;
  amdgcn_level level;
  const std::string_view digits = name.substr(3);
  std::from_chars(digits.data(), digits.data() + digits.size(), level.processor, 16);
  return level.processor_name() == name ? std::optional(level) : std::nullopt;
}

/// Returns false if the text is no feature with its sign, or if that feature is already set.
bool parse_feature(std::string_view text, amdgcn_level& level) {
  if (!text.ends_with('+') && !text.ends_with('-')) return false;
  const std::string_view name = text.substr(0, text.size() - 1);
  amdgcn_setting* setting = name == "xnack" ? &level.xnack : name == "sramecc" ? &level.sramecc : nullptr;
  if (setting == nullptr || *setting != amdgcn_setting::any) return false;
  *setting = text.ends_with('+') ? amdgcn_setting::on : amdgcn_setting::off;
  return true;
}

std::string feature_text(std::string_view name, amdgcn_setting setting) {
  return setting == amdgcn_setting::any ? "" : fmt::format(":{}{}", name, setting == amdgcn_setting::on ? '+' : '-');
}

} // namespace

std::span<const amdgcn_processor> amdgcn_processors() { return processors; }

std::optional<amdgcn_level> amdgcn_level::parse(std::string_view target_id) {
  std::optional<amdgcn_level> level = parse_processor(target_id.substr(0, target_id.find(':')));
  for (std::size_t colon = 0; level && (colon = target_id.find(':')) != std::string_view::npos;) {
    target_id.remove_prefix(colon + 1);
    if (!parse_feature(target_id.substr(0, target_id.find(':')), *level)) return std::nullopt;
  }
  return level;
}

std::string amdgcn_level::processor_name() const {
  for (const auto& [first, family] : families)
    if (generic && first == processor) return std::string(family);
  return fmt::format("gfx{:x}", processor);
}

std::string amdgcn_level::target_id() const {
  return processor_name() + feature_text("sramecc", sramecc) + feature_text("xnack", xnack);
}

bool amdgcn_level::is_known() const {
  return std::ranges::any_of(processors, [&](const amdgcn_processor& each) { return covers(each.number); });
}

bool amdgcn_level::covers(std::uint16_t other) const {
  if (!generic) return other == processor;
  return std::ranges::any_of(
      processors, [&](const amdgcn_processor& each) { return each.number == other && each.family == processor; });
}

} // namespace falx::image

// MIGRATION FROM FORMAT 1. This is the only place where the runtime searches PTX text. It describes what released
// compilers wrote, so it must not follow changes to today's compiler or to LLVM.
//
// Format 1 had no patch sites and no alternatives. Its PTX, which never held text of the user's, had comments instead:
//
//   // falx-steady SOURCE OFFSET BYTES REGISTER   a launch constant
//   // falx-await                                 a grid dependency wait
//   // falx-prelude                               a grid dependency trigger
//   // falx-apart r0 w8                           after a zero byte: the first line of the noalias version, with the
//                                                 offset of each pointer that is only read (r) or also written (w)

#include "image/format_1_migration.hpp"

#include "image/ptx_abi.hpp"

#include <charconv>
#include <cstring>

namespace falx::image {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;
constexpr std::string_view unreadable = "a comment in its PTX cannot be read";

/// As `text.find`, which is several times slower for a word that starts with a common character.
std::size_t find(std::string_view text, std::string_view word, std::size_t from = 0) {
  const void* found = memmem(text.data() + from, text.size() - from, word.data(), word.size());
  return found != nullptr ? static_cast<const char*>(found) - text.data() : nowhere;
}

bool consume(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

template <typename Number> Number consume_number(std::string_view& text) {
  Number number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  require(error == std::errc(), unreadable);
  text.remove_prefix(end - text.begin());
  consume(text, " ");
  return number;
}

std::string_view rest_of_line(std::string_view ptx, std::size_t start) {
  return ptx.substr(start, ptx.find('\n', start) - start);
}

patch_site site_at(std::size_t offset, patch_kind kind, std::string_view placeholder) {
  return {.kind = kind, .offset = static_cast<std::uint32_t>(offset), .placeholder = std::string(placeholder)};
}

patch_site read_comment(std::string_view comment, std::size_t offset) {
  if (comment == "// falx-await") return site_at(offset, patch_kind::grid_dependency_wait, comment);
  if (comment == "// falx-prelude") return site_at(offset, patch_kind::grid_dependency_trigger, comment);
  patch_site site = site_at(offset, patch_kind::launch_constant, comment);
  require(consume(comment, "// falx-steady "), unreadable);
  site.value.source = static_cast<value_source>(consume_number<std::uint8_t>(comment));
  site.value.offset = consume_number<std::uint32_t>(comment);
  site.value.bytes = consume_number<std::uint8_t>(comment);
  site.destination = comment;
  return site;
}

std::vector<patch_site> find_sites(std::string_view ptx, kernel_kind kind) {
  std::vector<patch_site> sites;
  const std::size_t entry = find(ptx, "\n.visible .entry ");
  if (entry == nowhere) return sites;
  const auto end_of = [&](std::string_view directive, std::size_t from) {
    const std::size_t start = find(ptx, directive, from);
    require(start != nowhere, "its PTX lacks a directive");
    return start + directive.size();
  };
  const auto add_number = [&](patch_kind which, std::size_t start) {
    sites.push_back(site_at(start, which, ptx.substr(start, ptx.find_first_not_of("0123456789.", start) - start)));
  };
  add_number(patch_kind::isa_version, end_of("\n.version ", 0));
  add_number(patch_kind::level, end_of("\n.target sm_", 0));
  const std::size_t body = end_of("\n{", entry) - 1;
  if (kind == kernel_kind::nd_range) sites.push_back(site_at(body, patch_kind::launch_bounds, "{"));
  for (std::size_t at = body; (at = find(ptx, "// falx-", at + 1)) != nowhere;) {
    const std::string_view comment = rest_of_line(ptx, at);
    // With debug information, the module ends with the names of the user's files, which may hold anything.
    if (!comment.ends_with('"')) sites.push_back(read_comment(comment, at));
  }
  return sites;
}

std::vector<noalias_pointer> read_pointers(std::string_view line) {
  require(consume(line, "// falx-apart "), unreadable);
  std::vector<noalias_pointer> pointers;
  while (!line.empty()) {
    const bool written = consume(line, "w");
    require(written || consume(line, "r"), unreadable);
    pointers.push_back({consume_number<std::uint32_t>(line), written});
  }
  return pointers;
}

/// Each PTX code of format 1 has a module to itself.
void migrate(code& ptx_code, kernel_kind kind, std::vector<std::string_view>& modules) {
  const std::string_view both = modules[ptx_code.index];
  const std::string_view plain = both.substr(0, both.find('\0'));
  modules[ptx_code.index] = plain;
  ptx_code.patch_sites = find_sites(plain, kind);
  ptx_flags flags = ptx_flags::decode(ptx_code.flags);
  flags.has_line_numbers = find(plain, "\t.loc\t") != nowhere;
  flags.declares_group_size = kind == kernel_kind::nd_range && find(plain, "\n.reqntid ") != nowhere;
  ptx_code.flags = flags.encode();
  if (plain.size() == both.size()) return;

  const std::string_view noalias = both.substr(plain.size() + 1);
  ptx_code.alternatives.push_back({.index = static_cast<std::uint32_t>(modules.size()),
                                   .patch_sites = find_sites(noalias, kind),
                                   .noalias_pointers = read_pointers(rest_of_line(noalias, 0))});
  modules.push_back(noalias);
}

} // namespace

void migrate_format_1(table& contents) {
  for (kernel& each : contents.kernels)
    for (code& built : each.codes)
      if (built.target == target::ptx) migrate(built, each.kind, contents.modules);
}

} // namespace falx::image

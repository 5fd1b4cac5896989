#include "checker/reports/report.hpp"

#include "checker/base/budget.hpp"
#include "support/library_files.hpp"
#include "support/text.hpp"

#include <fmt/format.h>
#include <fnmatch.h>
#include <unistd.h>

#include <cstring>
#include <fstream>
#include <optional>
#include <set>
#include <unordered_set>
#include <utility>

namespace falx::checking {
namespace {

struct suppression {
  std::optional<fault> kind; ///< Every kind if it is absent.
  std::string pattern;       ///< For fnmatch.
};

[[clang::no_destroy]] std::vector<suppression> suppressions;
[[clang::no_destroy]] std::array<std::unordered_set<std::uint64_t>, fault_names.size()> seen_keys;
/// Several call chains, as of a template's instances, may lead to the same lines.
[[clang::no_destroy]] std::set<std::pair<fault, std::set<std::string>>> seen_lines;
[[clang::no_destroy]] std::set<place> racing_places;
[[clang::no_destroy]] std::vector<report> held_reports;
constinit unsigned printed_count = 0;
constinit bool halts = false;

std::string_view name_of(fault kind) { return fault_names[static_cast<std::size_t>(kind)]; }

std::string_view unquoted(std::string_view text) {
  text = support::trim(text);
  const bool is_quoted = text.size() >= 2 && text.front() == text.back() && (text[0] == '"' || text[0] == '\'');
  return is_quoted ? support::trim(text.substr(1, text.size() - 2)) : text;
}

/// Only `*` is special in the user's pattern, and `^` and `$` at its ends, as with ThreadSanitizer.
std::string glob_for(std::string_view pattern) {
  const bool is_at_start = pattern.starts_with('^');
  const bool is_at_end = pattern.ends_with('$');
  pattern.remove_prefix(is_at_start ? 1 : 0);
  pattern.remove_suffix(is_at_end ? 1 : 0);
  // A line's number must match whole, so that "a.cpp:1" is not taken for "a.cpp:12".
  const std::size_t before_digits = pattern.find_last_not_of("0123456789");
  const bool names_line = before_digits < pattern.size() - 1 && pattern[before_digits] == ':';
  std::string glob = is_at_start ? "" : "*";
  for (const char letter : pattern) glob.append(std::strchr("[?\\", letter) != nullptr ? "\\" : "").push_back(letter);
  return is_at_end || names_line ? glob : glob + "*";
}

suppression parse_suppression(std::string_view line, const std::string& origin) {
  const std::size_t colon = line.find(':');
  const std::string_view pattern = colon != line.npos ? unquoted(line.substr(colon + 1)) : "";
  if (pattern.empty()) stop(fmt::format("{}: \"{:.80}\" is not of the form KIND:PATTERN", origin, line));
  std::string name = support::lower_case(support::trim(line.substr(0, colon)));
  std::ranges::replace(name, '_', '-');
  if (name == "uninitialized") name = name_of(fault::uninitialised);
  if (name == "*") return {{}, glob_for(pattern)};
  const auto* known = std::ranges::find(fault_names, name);
  if (known != fault_names.end()) return {static_cast<fault>(known - fault_names.begin()), glob_for(pattern)};
  std::string kinds;
  for (const std::string_view each : fault_names) kinds.append(each).append(", ");
  stop(fmt::format("{}: \"{:.40}\" is no kind of report; use {}or *", origin, name, kinds));
}

void read_suppressions(const std::string& path) {
  constexpr std::size_t most_bytes = 1 << 20;
  std::string text(most_bytes + 1, '\0');
  std::ifstream file(path);
  if (file) text.resize(file.read(text.data(), std::ssize(text)).gcount());
  if (!file.is_open() || file.bad())
    stop(fmt::format("cannot read \"{}\", which FALX_SANITIZE_SUPPRESSIONS names: {}", path, std::strerror(errno)));
  if (text.size() > most_bytes || text.find('\0') != text.npos)
    stop(fmt::format("{}: a file of suppressions must be UTF-8 text of at most 1 MiB", path));
  std::string_view rest = text;
  if (constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF"; rest.starts_with(byte_order_mark))
    rest.remove_prefix(byte_order_mark.size());
  for (unsigned number = 1; !rest.empty(); ++number) {
    const std::string_view whole = rest.substr(0, rest.find_first_of("\r\n"));
    rest.remove_prefix(std::min(rest.size(), whole.size() + (rest.substr(whole.size()).starts_with("\r\n") ? 2 : 1)));
    std::string_view line = support::trim(whole.substr(0, whole.find('#')));
    if (line.ends_with(',') || line.ends_with(';')) line.remove_suffix(1);
    if (!line.empty()) suppressions.push_back(parse_suppression(unquoted(line), fmt::format("{}:{}", path, number)));
  }
}

bool is_suppressed(const report& made) {
  std::vector<std::string> names = made.kernels;
  for (const place where : {made.key.first, made.key.second})
    for (const frame& each : frames_of(where))
      names.insert(names.end(), {each.function, each.file, fmt::format("{}:{}", each.file, each.line)});
  return std::ranges::any_of(suppressions, [&](const suppression& each) {
    const auto matches = [&](const std::string& name) { return fnmatch(each.pattern.c_str(), name.c_str(), 0) == 0; };
    return each.kind.value_or(made.key.kind) == made.key.kind && std::ranges::any_of(names, matches);
  });
}

bool has_new_lines(const report& made) {
  std::set<std::string> lines;
  for (const place where : {made.key.first, made.key.second}) {
    const frame* const own = users_frame(where);
    if (own != nullptr) lines.insert(fmt::format("{}:{}", own->file, own->line));
    // A line of the headers, such as the one that stores a reduction's result, serves many kernels.
    if (own != nullptr && support::is_library_file(own->file)) lines.insert(made.kernels.begin(), made.kernels.end());
  }
  return seen_lines.emplace(made.key.kind, lines).second;
}

std::string text_of(const report& made) {
  constexpr std::string_view rule = "==================\n";
  std::string text = fmt::format("{}WARNING: SYCL checker: {}\n", rule, made.headline);
  for (const auto& [introduction, where] : made.parts) {
    text += fmt::format("  {}{}\n", introduction, frames_of(where).empty() ? "." : ":");
    for (std::size_t depth = 0; const frame& each : frames_of(where))
      text += fmt::format("    #{} {} {}\n", depth++, each.function, each.location());
  }
  const frame* own = users_frame(made.key.first);
  return fmt::format("{}  Likely remedy: {}.\nSUMMARY: SYCL checker: {}{}\n{}", text, made.remedy,
                     name_of(made.key.kind),
                     own != nullptr ? fmt::format(" {} in {}", own->location(), own->function) : "", rule);
}

} // namespace

bool is_new(const fault_key& key) {
  return seen_keys[static_cast<std::size_t>(key.kind)].insert(std::uint64_t{key.first} << 32 | key.second).second;
}

void emit(const report& made) {
  if (made.key.kind == fault::race) racing_places.insert({made.key.first, made.key.second});
  const int saved_error = errno;
  if (!is_suppressed(made) && has_new_lines(made)) {
    std::fputs(text_of(made).c_str(), stderr);
    ++printed_count;
    if (halts) stop("stopping at the first report, as FALX_SANITIZE_HALT asks");
  }
  errno = saved_error;
}

void hold(report made) { held_reports.push_back(std::move(made)); }

void emit_held() {
  for (const report& each : std::exchange(held_reports, {}))
    if (!racing_places.contains(each.key.first)) emit(each);
}

void read_report_settings() {
  const auto setting = [](const char* name) {
    const char* const value = std::getenv(name);
    return std::string(unquoted(value != nullptr ? value : ""));
  };
  if (const std::string path = setting("FALX_SANITIZE_SUPPRESSIONS"); !path.empty()) read_suppressions(path);
  const std::string halt = support::lower_case(setting("FALX_SANITIZE_HALT"));
  halts = std::set<std::string>{"1", "true", "yes", "on"}.contains(halt);
  if (!halts && !std::set<std::string>{"", "0", "false", "no", "off"}.contains(halt))
    stop(fmt::format("FALX_SANITIZE_HALT is \"{:.64}\"; set it to 1 or 0", halt));
}

void conclude(int status) {
  if (printed_count == 0) return;
  std::fflush(nullptr);
  fmt::print(stderr, "SYCL checker: {} report{}\n", printed_count, printed_count == 1 ? "" : "s");
  if (constexpr int visible_bits = 0xFF; (status & visible_bits) == 0) _exit(failure_status);
}

void forget_reports() { printed_count = 0; }

} // namespace falx::checking

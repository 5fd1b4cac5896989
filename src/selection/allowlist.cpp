// Bounds the size of a compiled regex, and with it the depth of the matcher's stack.
#define _GLIBCXX_REGEX_STATE_LIMIT 4000

#include "selection/allowlist.hpp"

#include "selection/names.hpp"
#include "selection/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <regex>

namespace falx::selection {
namespace {

using text_of_device = const std::string& (*)(const listed_device&);

struct regex_key {
  std::string_view name;
  text_of_device text;
};

constexpr regex_key regex_keys[] = {
    {"DeviceName", [](const listed_device& d) -> const std::string& { return d.description->name; }},
    {"PlatformName", [](const listed_device& d) -> const std::string& { return d.platform->name; }},
    {"DriverVersion", [](const listed_device& d) -> const std::string& { return d.description->driver_version; }},
    {"PlatformVersion", [](const listed_device& d) -> const std::string& { return d.platform->version; }}};

constexpr std::string_view key_names[] = {"BackendName",  "DeviceType",    "DeviceVendorId", "DeviceName",
                                          "PlatformName", "DriverVersion", "PlatformVersion"};

/// The length of the test that `text` starts with. Separators inside {{ }} belong to the regex.
std::size_t test_length(const setting& source, std::string_view text) {
  const std::size_t separator = std::min(text.find_first_of(",|"), text.size());
  const std::size_t open = text.substr(0, separator).find("{{");
  if (open == text.npos) return separator;
  for (std::size_t close = text.find("}}", open); close != text.npos; close = text.find("}}", close + 1)) {
    const std::size_t next = std::min(text.find_first_not_of(" \t", close + 2), text.size());
    if (next == text.size() || text[next] == ',' || text[next] == '|') return next;
  }
  source.reject(text, "has a regex with no end: close it with }} before the next , or |");
}

/// Each look-ahead runs a matcher of its own at every position, so nested ones would multiply the time.
bool nests_look_aheads(std::string_view regex) {
  std::size_t depth = 0; // Of parentheses, from the look-ahead that is open.
  bool in_class = false;
  for (std::size_t at = 0; at < regex.size(); ++at) {
    const bool look_ahead = !in_class && (regex.substr(at, 3) == "(?=" || regex.substr(at, 3) == "(?!");
    if (look_ahead && depth > 0) return true;
    if (regex[at] == '\\')
      ++at;
    else if (regex[at] == '[' || regex[at] == ']')
      in_class = regex[at] == '[';
    else if (!in_class && regex[at] == '(' && (look_ahead || depth > 0))
      ++depth;
    else if (!in_class && regex[at] == ')' && depth > 0)
      --depth;
  }
  return false;
}

std::regex compile(const setting& source, std::string_view key, std::string_view value) {
  constexpr std::size_t max_regex_bytes = 1000;
  if (!value.starts_with("{{") || !value.ends_with("}}"))
    source.reject(value, fmt::format("is not in double braces: write {}:{{{{{}}}}}", key, excerpt(value)));
  const std::string_view text = value.substr(2, value.size() - 4);
  if (text.size() > max_regex_bytes) source.reject(value, "is over the limit of 1000 bytes for a regex: shorten it");
  if (nests_look_aheads(text)) source.reject(value, "has a look-ahead inside another: write them one after the other");
  try {
    // libstdc++'s polynomial mode never backtracks, and so refuses back-references.
    return std::regex(text.begin(), text.end(), std::regex::nosubs | std::regex_constants::__polynomial);
  } catch (const std::regex_error& error) {
    if (error.code() == std::regex_constants::error_space)
      source.reject(value, "repeats too much for a regex: write * or + in place of a large count");
    source.reject(value, fmt::format("is not a usable regex ({}): put \\ before a character that stands for itself",
                                     error.what()));
  }
}

pattern parse_type_test(const setting& source, const registry& known, std::string_view value) {
  static constexpr std::string_view words[] = {"gpu", "cpu", "accelerator", "host"};
  if (same_letters(value, "host")) return {.backend = &known.host()};
  if (value != "*" && !type_named(value)) source.reject_word(value, "a type", words);
  return {.type = type_named(value)};
}

std::uint32_t parse_vendor_id(const setting& source, std::string_view value) {
  std::string_view digits = value;
  consume(digits, "0x");
  const auto id = whole_number(digits, 16);
  if (!id) source.reject(value, "is not a vendor's number: write it in hexadecimal, as in 0x10de");
  return *id;
}

void read_test(const setting& source, const registry& known, std::string_view test, allowlist::alternative& into) {
  const std::size_t colon = test.find(':');
  if (colon == test.npos) source.reject(test, "is not a test: write Key:value, as in DeviceType:gpu");
  const std::string_view key = trim(test.substr(0, colon));
  const std::string_view value = trim(test.substr(colon + 1));

  if (same_letters(key, "DeviceType")) return into.kinds.push_back(parse_type_test(source, known, value));
  if (same_letters(key, "BackendName"))
    return into.kinds.push_back(value == "*" ? pattern{} : pattern{.backend = &parse_backend(source, known, value)});
  if (same_letters(key, "DeviceVendorId"))
    return into.tests.push_back(
        [id = parse_vendor_id(source, value)](const listed_device& d) { return d.description->vendor_id == id; });
  for (const regex_key& candidate : regex_keys)
    if (same_letters(key, candidate.name))
      return into.tests.push_back([regex = compile(source, candidate.name, value), text = candidate.text](
                                      const listed_device& d) { return std::regex_match(text(d), regex); });
  source.reject_word(key, "a key", key_names);
}

} // namespace

bool allowlist::admits(const listed_device& device) const {
  return std::ranges::any_of(alternatives, [&](const alternative& choice) {
    return std::ranges::all_of(choice.kinds, [&](const pattern& kind) { return kind.matches(device); }) &&
           std::ranges::all_of(choice.tests, [&](const auto& test) { return test(device); });
  });
}

bool allowlist::may_admit(const backend_descriptor& backend, device_type type) const {
  return std::ranges::any_of(alternatives, [&](const alternative& choice) {
    return std::ranges::all_of(choice.kinds, [&](const pattern& kind) { return kind.may_match(backend, type); });
  });
}

std::optional<allowlist> parse_allowlist(const setting& source, const registry& known) {
  allowlist parsed{.source = source};
  bool starts_alternative = true;
  for (std::string_view rest = source.value; !rest.empty();) {
    const std::size_t length = test_length(source, rest);
    if (const std::string_view test = trim(rest.substr(0, length)); !test.empty()) {
      if (starts_alternative) parsed.alternatives.emplace_back();
      starts_alternative = false;
      read_test(source, known, test, parsed.alternatives.back());
    }
    starts_alternative |= rest.substr(length).starts_with('|');
    rest.remove_prefix(std::min(length + 1, rest.size()));
  }
  if (parsed.alternatives.empty()) return {};
  return parsed;
}

} // namespace falx::selection

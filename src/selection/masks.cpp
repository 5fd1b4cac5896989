#include "selection/masks.hpp"

#include "selection/names.hpp"
#include "selection/text.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace falx::selection {
namespace {

std::size_t levels_of(const pattern& item) { return std::max<std::size_t>(item.id.size(), 1); }

std::optional<mask> unless_empty(mask parsed) {
  if (parsed.accepts.empty() && parsed.discards.empty()) return {};
  return parsed;
}

/// Returns the items after a term's colon. Rejects the mistakes that come from the other variables' grammars.
std::vector<std::string_view> items_of(const setting& source, std::string_view term) {
  const auto fields = split(term, ':');
  if (fields.size() == 2) {
    auto items = terms(fields[1], ',');
    if (items.empty()) source.reject(term, fmt::format("names no device: write {}:* for all", excerpt(fields[0])));
    return items;
  }
  if (fields[1].find(',') != term.npos) source.reject(term, "has a comma between back ends: write a semicolon there");
  source.reject(term, fmt::format("has more than one colon: write {}:{}", excerpt(fields[0]),
                                  excerpt(fields.back().empty() ? fields[1] : fields.back())));
}

void refuse_commas(const setting& source, std::string_view head) {
  if (head.find(',') != head.npos) source.reject(head, "has a comma between terms: write a semicolon there");
}

pattern parse_oneapi_item(const setting& source, const backend_descriptor* backend, std::string_view item) {
  static constexpr std::string_view words[] = {"gpu", "cpu", "accelerator", "fpga"};
  if (const auto type = type_named(item)) return {.backend = backend, .type = type};
  if (item.find_first_of("0123456789*+-.") != 0) source.reject_word(item, "a type, a number or *", words);
  return {.backend = backend, .id = parse_id_levels(source, item)};
}

pattern parse_bare_oneapi_term(const setting& source, const registry& known, std::string_view term) {
  if (term.find_first_of("0123456789") == 0)
    source.reject(term, fmt::format("has no back end: write cuda:{0}, or *:{0} for any", excerpt(term)));
  refuse_commas(source, term);
  const pattern bare{.backend = known.named(term), .type = type_named(term)};
  if (bare.backend != nullptr || bare.type || term == "*") return bare;
  // This is DPC++'s variable, so the choices include DPC++'s plug-ins, even those that have no devices here.
  std::vector<std::string_view> words;
  for (const backend_descriptor* backend : known.all())
    if (backend->has_devices() || !backend->plugin_name.empty()) words.push_back(backend->name);
  words.insert(words.end(), {"gpu", "cpu", "accelerator"});
  source.reject_word(term, "a back end or a type", words);
}

void read_oneapi_term(const setting& source, const registry& known, std::string_view term, std::vector<pattern>& into) {
  if (term.find(':') == term.npos) return into.push_back(parse_bare_oneapi_term(source, known, term));
  const std::string_view head = split(term, ':').front();
  refuse_commas(source, head);
  const auto items = items_of(source, term);
  if (head.empty() || type_named(head))
    source.reject(term,
                  fmt::format("does not start with a back end: write cuda:{0}, or *:{0} for any", excerpt(items[0])));
  const backend_descriptor* const backend = head == "*" ? nullptr : &parse_backend(source, known, head);
  for (const std::string_view item : items) into.push_back(parse_oneapi_item(source, backend, item));
}

/// One half of a visibility condition: `*`, digits or part of a name.
void read_half(const setting& source, std::string_view half, std::optional<std::uint32_t>& number, std::string& part) {
  if (is_digits(half))
    number = source.number(half);
  else if (half != "*")
    part = half;
}

pattern parse_condition(const setting& source, const backend_descriptor* backend, std::string_view condition) {
  const auto halves = split(condition, '.');
  if (halves.size() > 2 || halves.front().empty() || halves.back().empty())
    source.reject(condition, "is not a condition: write DEVICE or PLATFORM.DEVICE, each *, a number or part of a name");
  pattern parsed{.backend = backend};
  if (halves.size() == 2) {
    read_half(source, halves[0], parsed.platform_number, parsed.platform_part);
    read_half(source, halves[1], parsed.number_in_platform, parsed.name_part);
    return parsed;
  }
  std::optional<std::uint32_t> number;
  read_half(source, halves[0], number, parsed.name_part);
  if (number) parsed.id = {{*number, *number}};
  return parsed;
}

} // namespace

bool mask::lists(const listed_device& device) const {
  return std::ranges::any_of(accepts, [&](const pattern& item) {
    return item.matches(device) && (!exact_levels || levels_of(item) == device.number.size());
  });
}

bool mask::discards_device(const listed_device& device) const {
  return std::ranges::any_of(discards, [&](const pattern& item) { return item.matches(device); });
}

bool mask::admits(const listed_device& device) const {
  if (keeps_host && device.backend->is_host) return true;
  return (accepts.empty() || lists(device)) && !discards_device(device);
}

bool mask::may_admit(const backend_descriptor& backend, device_type type) const {
  if (keeps_host && backend.is_host) return true;
  const auto reaches = [&](const pattern& item) { return item.may_match(backend, type); };
  const auto covers = [&](const pattern& item) {
    return reaches(item) && (item.id.empty() || item.id == std::vector{number_range{}});
  };
  return (accepts.empty() || std::ranges::any_of(accepts, reaches)) && std::ranges::none_of(discards, covers);
}

std::size_t mask::depth_at(const listed_device& device) const {
  std::size_t depth = 0;
  for (const pattern& item : accepts) {
    if (item.id.size() <= std::max(depth, device.number.size())) continue;
    pattern ancestor = item;
    ancestor.id.resize(device.number.size());
    if (ancestor.matches(device)) depth = item.id.size();
  }
  return depth;
}

bool mask::names_part(const listed_device& part) const {
  return std::ranges::any_of(
      accepts, [&](const pattern& item) { return item.id.size() == part.number.size() && item.matches(part); });
}

std::optional<mask> parse_oneapi_selector(const setting& source, const registry& known) {
  mask parsed{.source = source, .exact_levels = true};
  for (std::string_view term : terms(source.value, ';')) {
    const bool discard = consume(term, "!");
    if (term.empty()) source.reject("!", "discards nothing: write what to discard after it, as in !cuda:1");
    read_oneapi_term(source, known, term, discard ? parsed.discards : parsed.accepts);
  }
  return unless_empty(std::move(parsed));
}

std::optional<mask> parse_visibility_mask(const setting& source, const registry& known) {
  mask parsed{.source = source, .keeps_host = true};
  for (const std::string_view term : terms(source.value, ';')) {
    const std::string_view head = split(term, ':').front();
    refuse_commas(source, head);
    const backend_descriptor* const backend = &parse_backend(source, known, head);
    if (term.find(':') == term.npos)
      parsed.accepts.push_back({.backend = backend});
    else
      for (const std::string_view condition : items_of(source, term))
        parsed.accepts.push_back(parse_condition(source, backend, condition));
  }
  return unless_empty(std::move(parsed));
}

std::optional<mask> parse_device_filter(const setting& source, const registry& known) {
  mask parsed{.source = source};
  for (const std::string_view term : terms(source.value, ','))
    if (auto triple = parse_triple(source, known, term)) parsed.accepts.push_back(std::move(*triple));
  return unless_empty(std::move(parsed));
}

std::optional<mask> parse_sycl_be(const setting& source, const registry& known) {
  std::vector<std::string_view> words;
  for (const backend_descriptor* backend : known.all()) {
    if (backend->plugin_name.empty()) continue;
    if (same_letters(source.value, backend->plugin_name))
      return mask{.source = source, .accepts = {{.backend = backend}}, .keeps_host = true};
    words.push_back(backend->plugin_name);
  }
  source.reject_word(source.value, "a plug-in's name", words);
}

} // namespace falx::selection

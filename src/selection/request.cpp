#include "selection/request.hpp"

#include "selection/names.hpp"
#include "selection/text.hpp"

#include <algorithm>

namespace falx::selection {
namespace {

/// Removes a leading `key`, `sign` and the spaces around them, if they are there.
bool consume_key(std::string_view& field, std::string_view key, std::string_view sign) {
  std::string_view rest = field;
  if (!consume(rest, key) || !consume(rest, sign)) return false;
  field = rest;
  return true;
}

std::uint64_t parse_memory(const setting& source, std::string_view text) {
  const std::size_t digits = std::min(text.find_first_not_of("0123456789"), text.size());
  const std::string unit = lower_case(trim(text.substr(digits)));
  const std::size_t power = unit.empty() ? unit.npos : std::string_view("kmgt").find(unit.front());
  if (digits == 0 || power == unit.npos || (unit.size() > 1 && unit.substr(1) != "b" && unit.substr(1) != "ib"))
    source.reject(text, "is not an amount of memory: write a whole number and K, M, G or T, as in mem>=40G");
  const std::uint64_t count = source.number(text.substr(0, digits));
  const std::size_t shift = 10 * (power + 1);
  constexpr std::uint64_t most = std::numeric_limits<std::uint64_t>::max();
  return count > most >> shift ? most : count << shift;
}

[[noreturn]] void reject_field(const setting& source, const registry& known, std::string_view field) {
  const std::vector<std::string_view> backends = known.names();
  std::vector<std::string_view> words{"gpu", "cpu", "accelerator"};
  words.insert(words.end(), backends.begin(), backends.end());
  words.emplace_back("free");
  words.insert(words.end(), image::aspect_names.begin(), image::aspect_names.end());
  if (!nearest(field, words).empty()) source.reject_word(field, "a known field", words);
  if (field.find(';') != field.npos) source.reject(field, "holds a semicolon: put commas between alternatives");
  source.reject(field, "is not a known field: write a back end (" + join({backends.begin(), backends.end()}, ", ") +
                           "), a type (gpu, cpu, accelerator), a number, GPU-UUID, pci=ADDRESS, name=TEXT, mem>=SIZE, "
                           "an aspect or free");
}

void read_field(const setting& source, const registry& known, const std::string_view field, pattern& into) {
  const auto set_once = [&](std::string& target, const std::optional<std::string>& value, std::string_view fault) {
    if (!target.empty()) source.reject(field, "repeats a field: put a comma between alternatives");
    if (!value || value->empty()) source.reject(field, fault);
    target = *value;
  };
  std::string_view value = field;
  if (consume_key(value, "pci", "="))
    set_once(into.pci_address, canonical_pci_address(value),
             "is not a PCI address: write it last in its alternative, as in gpu:pci=0000:3b:00.0");
  else if (consume_key(value, "name", "="))
    set_once(into.name_part, std::string(unquote(value)), "has no text: write part of a name, as in name=h100");
  else if (consume_key(value, "mem", ">="))
    into.least_memory = std::max(into.least_memory, parse_memory(source, value));
  else if (consume(value, "GPU-") || consume(value, "MIG-"))
    set_once(into.uuid_prefix, uuid_digits(value),
             "is not the start of a UUID: write hexadecimal digits, as in GPU-8003a6");
  else if (same_letters(field, "free"))
    into.free = true;
  else if (read_common_field(source, known, field, into))
    return;
  else if (const auto aspect = aspect_named(field))
    into.required |= image::bit(*aspect);
  else
    reject_field(source, known, field);
}

/// Makes the pattern's number count the visible devices that meet its other fields.
void count_among_visible(const setting& source, std::string_view text, pattern& counted, std::string_view advice) {
  if (counted.id.size() > 1) source.reject(text, "names a sub-device: " + std::string(advice));
  if (!counted.id.empty()) counted.position = counted.id.front().first;
  counted.id.clear();
}

std::optional<pattern> parse_alternative(const setting& source, const registry& known, std::string_view text) {
  const auto fields = terms(text, ':');
  if (fields.empty()) return {};
  pattern parsed;
  for (const std::string_view field : fields) {
    std::string_view value = field;
    const bool takes_rest = consume_key(value, "pci", "=");
    read_field(source, known, takes_rest ? text.substr(field.data() - text.data()) : field, parsed);
    if (takes_rest) break;
  }
  if (parsed.backend == nullptr) count_among_visible(source, text, parsed, "write its back end too, as in opencl:1.0");
  return parsed;
}

pattern parse_type_or_host(const setting& source, const registry& known, std::string_view word) {
  static constexpr std::string_view words[] = {"gpu", "cpu", "accelerator", "host"};
  if (same_letters(word, "host")) return {.backend = &known.host()};
  if (!type_named(word)) source.reject_word(word, "a type", words);
  return {.type = type_named(word)};
}

} // namespace

request any_device() { return {"the default selector", {{pattern{}}}, true}; }

request devices_matching(std::string label, pattern wanted) {
  // Turn an aspect such as `cpu` into a type, which can rule back ends out before they are loaded.
  for (const device_type type : device_types)
    if (!wanted.type && (wanted.required & image::bit(*aspect_named(name_of(type)))) != 0) wanted.type = type;
  return {std::move(label), {{std::move(wanted)}}, false};
}

std::optional<request> parse_device_request(const setting& source, const registry& known) {
  request parsed{source.label(), {}, true};
  for (const std::string_view text : terms(source.value, ','))
    if (auto alternative = parse_alternative(source, known, text))
      parsed.alternatives.push_back({std::move(*alternative)});
  if (parsed.alternatives.empty()) return {};
  return parsed;
}

request parse_device_type(const setting& source, const registry& known) {
  return {source.label(), {{parse_type_or_host(source, known, source.value)}}, true};
}

request parse_computecpp_target(const setting& source, const registry& known) {
  const auto fields = split(source.value, ':');
  if (fields.size() > 2) source.reject(source.value, "has more than one colon: write vendor:type, as in intel:gpu");
  pattern target = parse_type_or_host(source, known, fields.back());
  if (fields.size() == 2 && fields.front() != "*") target.vendor_part = fields.front();
  return {source.label(), {{std::move(target)}}, true};
}

request parse_filter_selector(const setting& source, const registry& known) {
  std::vector<pattern> filters;
  for (const std::string_view text : terms(source.value, ',')) {
    auto filter = parse_triple(source, known, text);
    if (!filter) continue;
    count_among_visible(source, text, *filter, "write one number, which counts the visible devices");
    filters.push_back(std::move(*filter));
  }
  request parsed{source.label()};
  parsed.alternatives.push_back(std::move(filters));
  return parsed;
}

} // namespace falx::selection

#include "selection/pattern.hpp"

#include "selection/names.hpp"
#include "selection/text.hpp"

namespace falx::selection {
namespace {

constexpr std::size_t max_id_levels = 3;

bool id_matches(const std::vector<number_range>& ranges, const std::vector<std::uint32_t>& number) {
  if (ranges.size() > number.size()) return false;
  for (std::size_t level = 0; level < ranges.size(); ++level)
    if (number[level] < ranges[level].first || number[level] > ranges[level].last) return false;
  return true;
}

bool uuid_matches(const std::string& prefix, const device_description& device) {
  return prefix.empty() || (device.uuid && uuid_digits(uuid_text(*device.uuid))->starts_with(prefix));
}

template <typename T> bool passes(const std::optional<T>& wanted, T actual) { return !wanted || *wanted == actual; }

bool passes(const backend_descriptor* wanted, const backend_descriptor& actual) {
  return wanted == nullptr || wanted == &actual;
}

} // namespace

bool pattern::matches(const listed_device& device) const {
  const device_description& facts = *device.description;
  const image::aspect_mask aspects = aspects_of(facts);
  return passes(backend, *device.backend) && passes(type, facts.type) && id_matches(id, device.number) &&
         passes(platform_number, device.platform_number) && passes(number_in_platform, device.number_in_platform) &&
         contains_letters(facts.name, name_part) && contains_letters(facts.vendor, vendor_part) &&
         contains_letters(device.platform->name, platform_part) && uuid_matches(uuid_prefix, facts) &&
         (pci_address.empty() || same_letters(pci_address, facts.pci_address)) && facts.memory_bytes >= least_memory &&
         (aspects & required) == required && (aspects & denied) == 0;
}

bool pattern::may_match(const backend_descriptor& of, device_type kind) const {
  return passes(backend, of) && passes(type, kind) && of.has_type(kind);
}

number_range parse_range(const setting& source, std::string_view text) {
  if (text == "*") return {};
  const auto ends = split(text, '-');
  if (ends.size() != 2 || ends[0].empty() || ends[1].empty()) {
    const std::uint32_t only = source.number(text);
    return {only, only};
  }
  const number_range range{source.number(ends[0]), source.number(ends[1])};
  if (range.first > range.last)
    source.reject(text, "descends: write " + std::to_string(range.last) + "-" + std::to_string(range.first));
  return range;
}

std::vector<number_range> parse_id_levels(const setting& source, std::string_view text) {
  const auto levels = split(text, '.');
  if (levels.size() > max_id_levels) source.reject(text, "goes too deep: write at most three levels, as in 0.1.2");
  std::vector<number_range> ranges;
  for (const std::string_view level : levels) {
    if (level.empty()) source.reject(text, "lacks a number beside a dot: write a sub-device as in 1.0");
    ranges.push_back(parse_range(source, level));
  }
  return ranges;
}

const backend_descriptor& parse_backend(const setting& source, const registry& known, std::string_view word) {
  if (const backend_descriptor* backend = known.named(word)) return *backend;
  std::vector<std::string_view> names;
  for (const backend_descriptor* backend : known.all()) names.push_back(backend->name);
  for (const backend_descriptor* backend : known.all()) names.insert(names.end(), backend->aliases);
  source.reject_word(word, "a back end", names);
}

bool read_common_field(const setting& source, const registry& known, std::string_view field, pattern& into) {
  const auto refuse_second = [&](bool present, std::string_view kind) {
    if (present) source.reject(field, "is a second " + std::string(kind) + ": put a comma between alternatives");
  };
  if (const backend_descriptor* backend = known.named(field)) {
    refuse_second(into.backend != nullptr, "back end");
    into.backend = backend;
  } else if (const auto type = type_named(field)) {
    refuse_second(into.type.has_value(), "type");
    into.type = type;
  } else if (field.find_first_of("0123456789+-") == 0) {
    refuse_second(!into.id.empty(), "number");
    into.id = parse_id_levels(source, field);
    if (field.find_first_of("-*") != field.npos)
      source.reject(field, "is not one number: write each as an alternative, with commas between");
  } else {
    return field == "*";
  }
  return true;
}

std::optional<pattern> parse_triple(const setting& source, const registry& known, std::string_view text) {
  const auto fields = terms(text, ':');
  if (fields.empty()) return {};
  pattern triple;
  for (const std::string_view field : fields) {
    if (field.find(';') != field.npos) source.reject(field, "holds a semicolon: put commas between alternatives");
    if (read_common_field(source, known, field, triple)) continue;
    std::vector<std::string_view> words = known.names();
    words.insert(words.end(), {"gpu", "cpu", "accelerator"});
    source.reject_word(field, "a back end, a type or a number", words);
  }
  return triple;
}

} // namespace falx::selection

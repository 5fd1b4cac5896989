#include "cli/json.hpp"

#include "errors/fail.hpp"
#include "selection/explanation.hpp"
#include "selection/names.hpp"
#include "selection/text.hpp"

#include <nlohmann/json.hpp>

namespace falx::cli {
namespace {

using json = nlohmann::json;
using namespace selection;

constexpr std::string_view machine_format = "falx-machine";
constexpr unsigned format_version = 1;
/// Masks reach three levels of an id.
constexpr int sub_device_levels = 2;
constexpr std::size_t max_devices = 4096;
/// Texts are cut to this length, because one text can be copied for every device: sub-devices inherit it, reasons quote
/// it and tables pad to it.
constexpr std::size_t max_text_bytes = 1024;

/// Visits the facts that JSON stores unchanged. Reading and writing both use it.
void plain_facts(auto& device, const auto& visit) {
  visit("name", device.name);
  visit("vendor", device.vendor);
  visit("vendor_id", device.vendor_id);
  visit("version", device.version);
  visit("driver_version", device.driver_version);
  visit("integrated", device.integrated);
  visit("memory_bytes", device.memory_bytes);
  visit("compute_units", device.compute_units);
  visit("clock_mhz", device.clock_mhz);
  visit("vector_bytes", device.limits.vector_bytes);
  visit("level", device.level);
  visit("isa_version", device.isa_version);
  visit("unusable", device.unusable);
}

json text_or_null(const std::string& text) { return text.empty() ? json() : json(text); }

json identity_json(const device_description& device) {
  return {{"type", name_of(device.type)},
          {"uuid", text_or_null(device.uuid ? uuid_text(*device.uuid) : "")},
          {"pci_address", text_or_null(device.pci_address)},
          {"numa_node", device.numa_node ? json(*device.numa_node) : json()}};
}

/// A sub-device holds only the facts in which it differs from its parent.
json device_json(machine& source, const device_description& device, const json& inherited, int levels) {
  json facts = identity_json(device);
  plain_facts(device, [&](const char* key, const auto& value) { facts[key] = value; });
  facts["aspects"] = json::array();
  for (std::size_t i = 0; i < image::aspect_names.size(); ++i)
    if ((device.aspects >> i & 1) != 0) facts["aspects"].push_back(image::aspect_names[i]);

  json own = facts;
  for (const auto& [key, value] : inherited.items())
    if (facts[key] == value) own.erase(key);
  if (levels > 0 && device.unusable.empty())
    for (const device_description* part : source.parts(device))
      own["sub_devices"].push_back(device_json(source, *part, facts, levels - 1));
  return own;
}

json backend_json(machine& source, const backend_descriptor& which) {
  const backend_description& backend = source.backend(which);
  json platforms = json::array();
  for (const platform_description& platform : backend.platforms) {
    json devices = json::array();
    for (const auto& device : platform.devices)
      devices.push_back(device_json(source, device, json::object(), sub_device_levels));
    platforms.push_back(
        {{"name", platform.name}, {"vendor", platform.vendor}, {"version", platform.version}, {"devices", devices}});
  }
  json problems = json::array();
  for (const driver_problem& problem : backend.problems)
    problems.push_back(
        {{"what", problem.what}, {"remedy", problem.remedy}, {"hardware_present", problem.hardware_present}});
  return {
      {"name", which.name}, {"platforms", platforms}, {"problems", problems}, {"vendor_masks", backend.vendor_masks}};
}

json verdict_json(const device_verdict& device) {
  return {{"id", text_or_null(device.id)}, {"backend", device.backend},          {"type", device.type},
          {"name", device.name},           {"verdict", name_of(device.verdict)}, {"reason", device.reason}};
}

json heading(std::string_view format, const explanation& record) {
  return {{"format", format},
          {"version", format_version},
          {"falx_version", FALX_VERSION},
          {"settings", record.settings},
          {"ignored_settings", record.ignored_settings},
          {"warnings", record.warnings}};
}

std::string dump(const json& document) { return document.dump(2, ' ', false, json::error_handler_t::replace) + "\n"; }

/// Cuts a long text at the start of a UTF-8 character. It also blanks control characters, because the file may be
/// untrusted and its texts go to a terminal.
std::string printable(std::string_view whole) {
  std::size_t kept = std::min(whole.size(), max_text_bytes);
  while (kept > 0 && kept < whole.size() && (whole[kept] & 0xC0) == 0x80) --kept;
  std::string text(whole.substr(0, kept));
  std::ranges::replace_if(text, [](unsigned char c) { return c < ' '; }, ' ');
  return kept < whole.size() ? text + "..." : text;
}

/// A value in a machine file, with its place for messages.
struct node {
  const json& value;
  std::string place;

  [[noreturn]] void reject(std::string_view fault) const { fail(sycl::errc::invalid, "{} {}", place, fault); }

  std::optional<node> find(const char* key) const {
    if (!value.is_object()) reject("must be an object");
    const auto found = value.find(key);
    if (found == value.end()) return {};
    return node{*found, fmt::format("{}/{}", place, key)};
  }

  node at(const char* key) const {
    auto found = find(key);
    if (!found) reject(fmt::format("lacks \"{}\"", key));
    return *found;
  }

  /// Returns the elements of an array, or none if the key is absent.
  std::vector<node> items(const char* key) const {
    std::vector<node> found;
    const auto list = find(key);
    if (!list) return found;
    if (!list->value.is_array()) list->reject("must be an array");
    for (const json& item : list->value) found.push_back({item, fmt::format("{}/{}", list->place, found.size())});
    return found;
  }

  template <typename T> T as() const {
    if constexpr (std::is_same_v<T, std::string>) {
      if (!value.is_string()) reject("must be a string");
      return printable(value.get_ref<const std::string&>());
    } else if constexpr (std::is_same_v<T, bool>) {
      if (!value.is_boolean()) reject("must be true or false");
    } else if (!value.is_number_unsigned() || value.get<std::uint64_t>() > std::numeric_limits<T>::max()) {
      reject(fmt::format("must be a whole number from 0 to {}", std::numeric_limits<T>::max()));
    }
    return value.get<T>();
  }

  [[noreturn]] void reject_text(std::string_view wanted) const {
    reject(fmt::format("must be {}, and is \"{}\"", wanted, excerpt(as<std::string>())));
  }

  /// Parses a string with `parse`, and rejects it if that gives nothing.
  auto parsed(const auto& parse, std::string_view wanted) const {
    const auto result = parse(trim(as<std::string>()));
    if (!result) reject_text(wanted);
    return *result;
  }

  /// Leaves `target` as it is where the key is absent.
  template <typename T> void read(const char* key, T& target) const {
    if (const auto found = find(key)) target = found->as<T>();
  }
};

std::optional<uuid> uuid_from(std::string_view text) {
  consume(text, "GPU-");
  const auto digits = uuid_digits(text);
  uuid bytes{};
  if (!digits || digits->size() != 2 * bytes.size()) return {};
  for (std::size_t i = 0; i < bytes.size(); ++i) bytes[i] = *whole_number(digits->substr(2 * i, 2), 16);
  return bytes;
}

void read_identity(const node& entry, device_description& device) {
  if (const auto type = entry.find("type")) device.type = type->parsed(type_named, "gpu, cpu or accelerator");
  if (const auto id = entry.find("uuid"))
    device.uuid = id->value.is_null() ? std::nullopt : std::optional(id->parsed(uuid_from, "32 hexadecimal digits"));
  if (const auto address = entry.find("pci_address"))
    device.pci_address = address->value.is_null() ? "" : address->parsed(canonical_pci_address, "like 0000:3b:00.0");
  if (const auto numa = entry.find("numa_node"))
    device.numa_node = numa->value.is_null() ? std::nullopt : std::optional(numa->as<std::uint32_t>());
}

/// `device` holds the facts that count where the file gives none.
device_description read_device(const node& entry, device_description device, int levels, std::size_t& count) {
  if (++count > max_devices) entry.reject(fmt::format("is past the limit of {} devices", max_devices));
  read_identity(entry, device);
  plain_facts(device, [&](const char* key, auto& target) { entry.read(key, target); });
  if (entry.find("aspects")) device.aspects = 0;
  // A newer Falx may list aspects that this one does not know.
  for (const node& name : entry.items("aspects"))
    if (const auto aspect = aspect_named(trim(name.as<std::string>()))) device.aspects |= image::bit(*aspect);

  const device_description parent = device;
  for (const node& part : entry.items("sub_devices")) {
    if (levels == 0) part.reject("is too deep: sub-devices have at most two levels");
    device.parts.push_back(read_device(part, parent, levels - 1, count));
  }
  return device;
}

platform_description read_platform(const node& entry, const backend_descriptor& backend, std::size_t& count) {
  const device_description blank{.target = backend.target, .level = any_level, .isa_version = any_level};

  platform_description platform;
  entry.read("name", platform.name);
  entry.read("vendor", platform.vendor);
  entry.read("version", platform.version);
  entry.at("devices");
  for (const node& device : entry.items("devices")) {
    device.at("name");
    const node type = device.at("type");
    platform.devices.push_back(read_device(device, blank, sub_device_levels, count));
    if (!backend.has_type(platform.devices.back().type))
      type.reject(fmt::format("is no type that {} has", backend.name));
  }
  return platform;
}

backend_description read_backend(const node& entry, const backend_descriptor& which, std::size_t& count) {
  backend_description backend;
  for (const node& platform : entry.items("platforms"))
    backend.platforms.push_back(read_platform(platform, which, count));
  for (const node& item : entry.items("problems")) {
    driver_problem& problem = backend.problems.emplace_back(driver_problem{item.at("what").as<std::string>()});
    item.read("remedy", problem.remedy);
    item.read("hardware_present", problem.hardware_present);
  }
  for (const node& vendor_mask : entry.items("vendor_masks"))
    backend.vendor_masks.push_back(vendor_mask.as<std::string>());
  return backend;
}

const backend_descriptor& backend_named_by(const node& name, const registry& known) {
  const std::vector<std::string_view> names = known.names();
  const std::string choices = fmt::format("{} or {}", join({names.begin(), names.end() - 1}, ", "), names.back());
  const backend_descriptor* const backend = known.named(trim(name.as<std::string>()));
  if (backend == nullptr) name.reject_text(choices);
  if (!backend->has_devices()) name.reject("must be " + choices);
  return *backend;
}

json parse_document(std::string_view text, const std::string& path) {
  if (text.find('\0') != text.npos)
    fail(sycl::errc::invalid, "{}: it holds zero bytes, as UTF-16 does: save it as UTF-8", path);
  try {
    return json::parse(text, nullptr, true, true);
  } catch (const json::exception& error) {
    fail(sycl::errc::invalid, "{}: it is not JSON ({:.300}): save it again with \"falx ls --json\"", path,
         error.what());
  }
}

} // namespace

std::string listing_json(machine& source, inventory& devices, const explanation& record) {
  json document = heading(machine_format, record);
  document.update({{"default", text_or_null(record.chosen)}, {"devices", json::array()}, {"hidden", json::array()}});
  auto judged = record.devices.begin();
  for (const backend_descriptor* backend : devices.backends()) {
    document["backends"].push_back(backend_json(source, *backend));
    for (const listed_device& device : devices.devices(*backend)) {
      json row = verdict_json(*judged++);
      row.update(identity_json(*device.description));
      row["memory_bytes"] = device.description->memory_bytes;
      document[device.standing == standing::visible ? "devices" : "hidden"].push_back(std::move(row));
    }
  }
  return dump(document);
}

std::string explanation_json(const explanation& record) {
  json document = heading("falx-explanation", record);
  document.update({{"request", record.request},
                   {"chosen", text_or_null(record.chosen)},
                   {"program", record.program},
                   {"devices", json::array()},
                   {"problems", json::array()}});
  for (const device_verdict& device : record.devices) document["devices"].push_back(verdict_json(device));
  for (const backend_note& note : record.backends)
    document["problems"].push_back({{"backend", note.backend}, {"what", note.what}, {"remedy", note.remedy}});
  return dump(document);
}

std::string test_json(const test_report& report, const explanation& record) {
  json document = heading("falx-test", record);
  document["passed"] = report.passed();
  for (const auto& [key, value] : report.facts) document["device"][key] = value;
  for (const check_result& result : report.results)
    document["checks"].push_back(
        {{"name", result.name}, {"outcome", outcome_name(result.outcome)}, {"details", result.details}});
  return dump(document);
}

described_machine parse_machine(std::string_view text, const std::string& path, const registry& known) {
  const json document = parse_document(text, path);
  if (!document.is_object() || !document.contains("format") || document["format"] != machine_format)
    fail(sycl::errc::invalid, "{}: it is not a machine file: save one with \"falx ls --json\"", path);
  const node root{document, path + ": "};
  const node version = root.at("version");
  if (const auto number = version.as<std::uint32_t>(); number != format_version)
    version.reject(
        fmt::format("is {}, and this Falx reads version {}: use the Falx that wrote it", number, format_version));

  described_machine described;
  std::size_t device_count = 0;
  root.at("backends");
  for (const node& entry : root.items("backends")) {
    const node name = entry.at("name");
    const backend_descriptor& backend = backend_named_by(name, known);
    if (described.backends.contains(backend.name)) name.reject("repeats a back end");
    described.backends[backend.name] = read_backend(entry, backend, device_count);
  }
  return described;
}

} // namespace falx::cli

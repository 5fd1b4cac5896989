#include "cli/listing.hpp"

#include "selection/explanation.hpp"
#include "selection/names.hpp"
#include "selection/text.hpp"

#include <fmt/format.h>

namespace falx::cli {
namespace {

using namespace selection;
using table = std::vector<std::vector<std::string>>;

constexpr std::string_view bold = "1";
constexpr std::string_view green = "32";
constexpr std::string_view yellow = "33";

struct page {
  bool colour;
  std::string text;

  void line(const std::string& words, std::string_view style = {}) {
    text += colour && !style.empty() ? fmt::format("\x1b[{}m{}\x1b[0m\n", style, words) : words + "\n";
  }

  void section(const std::string& title, const table& rows, std::string_view style = {}) {
    if (rows.empty()) return;
    line("");
    line(title, bold);
    for (const std::string& row : align(rows)) line("  " + row, style);
  }
};

std::string memory_text(std::uint64_t bytes) {
  constexpr double mebibyte = 1 << 20;
  constexpr double gibibyte = 1 << 30;
  const auto size = static_cast<double>(bytes);
  return size < gibibyte ? fmt::format("{:.0f} MiB", size / mebibyte) : fmt::format("{:.1f} GiB", size / gibibyte);
}

void add_visible(page& out, inventory& devices, const std::string& default_id) {
  const auto visible = devices.visible();
  if (visible.empty()) return out.line("No device is visible.", bold);
  table rows{{"ID", "TYPE", "NAME", "MEMORY", "UUID", "PCI", "NUMA"}};
  for (const listed_device* device : visible) {
    const device_description& facts = *device->description;
    rows.push_back(
        {device->id, std::string(name_of(facts.type)), facts.name, memory_text(facts.memory_bytes),
         facts.uuid ? "GPU-" + uuid_text(*facts.uuid) : "-", facts.pci_address.empty() ? "-" : facts.pci_address,
         facts.numa_node ? std::to_string(*facts.numa_node) : "-", device->id == default_id ? "* default" : ""});
  }
  const auto lines = align(rows);
  out.line(lines.front(), bold);
  for (std::size_t i = 0; i < visible.size(); ++i) out.line(lines[i + 1], visible[i]->id == default_id ? green : "");
}

table hidden_rows(const explanation& record) {
  table rows;
  for (const device_verdict& device : record.devices)
    if (device.verdict == verdict::hidden || device.verdict == verdict::dropped)
      rows.push_back({listed_id(device), device.type, device.name,
                      (device.verdict == verdict::hidden ? "hidden: " : "unusable: ") + device.reason});
  return rows;
}

table problem_rows(const explanation& record) {
  table rows;
  for (const backend_note& note : record.backends) {
    rows.push_back({note.backend, note.what});
    if (!note.remedy.empty()) rows.push_back({"", "remedy: " + note.remedy});
  }
  return rows;
}

table setting_rows(const explanation& record) {
  table rows;
  for (const std::string& label : record.settings) rows.push_back({label});
  for (const std::string& label : record.ignored_settings) rows.push_back({"ignored: " + label});
  return rows;
}

/// DPC++ calls every accelerator an FPGA.
std::string_view dpcpp_name_of(device_type type) { return type == device_type::accelerator ? "fpga" : name_of(type); }

table detail_rows(const listed_device& device) {
  const device_description& facts = *device.description;
  std::vector<std::string> aspects;
  for (std::size_t i = 0; i < image::aspect_names.size(); ++i)
    if ((aspects_of(facts) >> i & 1) != 0) aspects.emplace_back(image::aspect_names[i]);
  std::vector<std::string> sizes;
  for (const std::uint32_t size : facts.limits.sub_group_sizes) sizes.push_back(std::to_string(size));
  return {{"Platform", ": " + device.platform->name},
          {"Type", ": " + std::string(dpcpp_name_of(facts.type))},
          {"Version", ": " + facts.version},
          {"Name", ": " + facts.name},
          {"Vendor", ": " + facts.vendor},
          {"Driver", ": " + facts.driver_version},
          {"Aspects", ": " + join(aspects, " ")},
          {"Sub-group sizes", ": " + join(sizes, " ")}};
}

} // namespace

std::string listing_text(inventory& devices, const explanation& record, bool colour) {
  page out{colour};
  add_visible(out, devices, record.chosen);
  out.section("Hidden devices", hidden_rows(record));
  out.section("Back ends that are missing or broken", problem_rows(record), yellow);
  out.section("Settings", setting_rows(record));
  return std::move(out.text);
}

std::string sycl_ls_text(inventory& devices, bool verbose) {
  page out{false};
  const auto visible = devices.visible();
  for (const listed_device* device : visible) {
    const device_description& facts = *device->description;
    out.line(fmt::format("[{}:{}][{}] {}, {} {} [{}]", device->backend->name, dpcpp_name_of(facts.type), device->id,
                         device->platform->name, facts.name, facts.version, facts.driver_version));
  }
  if (verbose)
    for (const listed_device* device : visible) out.section("Device " + device->id + ":", detail_rows(*device));
  return std::move(out.text);
}

} // namespace falx::cli

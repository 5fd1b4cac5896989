#include "selection/names.hpp"

#include "selection/text.hpp"

#include <fmt/format.h>

#include <charconv>

namespace falx::selection {
namespace {

/// It starts with the names that Falx prints, in the order of the enumeration.
constexpr std::pair<std::string_view, device_type> type_spellings[] = {{"gpu", device_type::gpu},
                                                                       {"cpu", device_type::cpu},
                                                                       {"accelerator", device_type::accelerator},
                                                                       {"acc", device_type::accelerator},
                                                                       {"fpga", device_type::accelerator}};

} // namespace

std::string_view name_of(device_type type) { return type_spellings[static_cast<unsigned>(type)].first; }

std::optional<device_type> type_named(std::string_view word) {
  for (const auto& [spelling, type] : type_spellings)
    if (same_letters(spelling, word)) return type;
  return {};
}

std::optional<sycl::aspect> aspect_named(std::string_view word) {
  for (const image::named_aspect& each : image::all_aspects)
    if (same_letters(each.name, word)) return each.value;
  return {};
}

std::string uuid_text(const uuid& bytes) {
  constexpr std::string_view digits = "0123456789abcdef";
  std::string text;
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    if (i == 4 || i == 6 || i == 8 || i == 10) text += '-';
    text += {digits[bytes[i] / 16], digits[bytes[i] % 16]};
  }
  return text;
}

std::optional<std::string> uuid_digits(std::string_view text) {
  std::string digits = lower_case(text);
  std::erase(digits, '-');
  if (digits.empty() || digits.size() > 32 || digits.find_first_not_of("0123456789abcdef") != digits.npos) return {};
  return digits;
}

std::optional<std::string> canonical_pci_address(std::string_view text) {
  auto fields = split(text, ':');
  if (fields.size() == 2) fields.insert(fields.begin(), "0");
  const auto slot = split(fields.back(), '.');
  if (fields.size() != 3 || slot.size() != 2) return {};
  const auto domain = whole_number(fields[0], 16);
  const auto bus = whole_number(fields[1], 16);
  const auto device = whole_number(slot[0], 16);
  const auto function = whole_number(slot[1], 16);
  if (!domain || !bus || !device || !function || *bus > 0xff || *device > 0x1f || *function > 7) return {};
  return fmt::format("{:04x}:{:02x}:{:02x}.{}", *domain, *bus, *device, *function);
}

std::optional<std::uint32_t> whole_number(std::string_view text, int base) {
  std::uint32_t value = 0;
  const char* const end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, value, base);
  if (error != std::errc{} || stop != end) return {};
  return value;
}

image::aspect_mask aspects_of(const device_description& device) {
  constexpr sycl::aspect by_type[] = {sycl::aspect::gpu, sycl::aspect::cpu, sycl::aspect::accelerator};
  image::aspect_mask aspects = device.aspects | image::bit(by_type[static_cast<unsigned>(device.type)]);
  // The runtime implements every state of a kernel bundle itself, so each device has these two.
  aspects |= image::bit(sycl::aspect::online_compiler) | image::bit(sycl::aspect::online_linker);
  if ((aspects & image::bit(sycl::aspect::queue_profiling)) != 0)
    aspects |= image::bit(sycl::aspect::ext_oneapi_queue_profiling_tag);
  // Pools, and images that are sampled in software, need only device memory.
  if ((aspects & image::bit(sycl::aspect::usm_device_allocations)) != 0)
    aspects |= image::bit(sycl::aspect::ext_oneapi_async_memory_alloc) | image::bit(sycl::aspect::image);
  // It also replays a graph itself where the driver cannot.
  aspects |= image::bit(sycl::aspect::ext_oneapi_graph) | image::bit(sycl::aspect::ext_oneapi_limited_graph);
  if (device.uuid) aspects |= image::bit(sycl::aspect::ext_intel_device_info_uuid);
  if (!device.pci_address.empty()) aspects |= image::bit(sycl::aspect::ext_intel_pci_address);
  return aspects;
}

} // namespace falx::selection

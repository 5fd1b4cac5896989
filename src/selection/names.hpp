#pragma once

// The text forms of a device's type, aspects, UUID and PCI address.

#include "selection/device_description.hpp"

#include <string_view>

namespace falx::selection {

std::string_view name_of(device_type type);

// Each accepts every spelling, in any letter case.
std::optional<device_type> type_named(std::string_view word);
std::optional<sycl::aspect> aspect_named(std::string_view word);

/// As in "8003a6f1-27c4-5b0e-9d13-6a2f0c7e41b8".
std::string uuid_text(const uuid& bytes);
/// The digits alone, in lower case; nothing unless the text is 1 to 32 hexadecimal digits, with dashes anywhere.
std::optional<std::string> uuid_digits(std::string_view text);

/// In the form "0000:3b:00.0", from that or from lspci's or nvidia-smi's form; nothing for any other text.
std::optional<std::string> canonical_pci_address(std::string_view text);

/// The whole text as a number; nothing if it is not one, or does not fit.
std::optional<std::uint32_t> whole_number(std::string_view text, int base);

/// The aspects that the back end reports, and those that follow from the device's other facts.
image::aspect_mask aspects_of(const device_description& device);

} // namespace falx::selection

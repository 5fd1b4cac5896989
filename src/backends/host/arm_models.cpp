#include "backends/host/arm_models.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace falx::backends::host {
namespace {

struct implementer {
  std::uint32_t code;
  const char* name;
  std::uint32_t pci_id;
};

constexpr implementer implementers[] = {
    {0x41, "Arm", 0x13b5},       {0x43, "Cavium", 0x177d},    {0x46, "Fujitsu", 0x10cf},
    {0x48, "HiSilicon", 0x19e5}, {0x4e, "NVIDIA", 0x10de},    {0x51, "Qualcomm", 0x17cb},
    {0x61, "Apple", 0x106b},     {0x6d, "Microsoft", 0x1414}, {0xc0, "Ampere", 0x1def}};

struct core {
  std::uint32_t code; ///< The implementer, and then the three digits of the part.
  const char* name;
};

/// The cores of servers, of NVIDIA's boards, and of Raspberry Pis.
constexpr core cores[] = {
    {0x41'd03, "Cortex-A53"},   {0x41'd05, "Cortex-A55"},  {0x41'd07, "Cortex-A57"},   {0x41'd08, "Cortex-A72"},
    {0x41'd0b, "Cortex-A76"},   {0x41'd0c, "Neoverse N1"}, {0x41'd40, "Neoverse V1"},  {0x41'd41, "Cortex-A78"},
    {0x41'd42, "Cortex-A78AE"}, {0x41'd49, "Neoverse N2"}, {0x41'd4f, "Neoverse V2"},  {0x41'd83, "Neoverse V3AE"},
    {0x41'd84, "Neoverse V3"},  {0x41'd85, "Cortex-X925"}, {0x41'd87, "Cortex-A725"},  {0x41'd8e, "Neoverse N3"},
    {0x43'0af, "ThunderX2"},    {0x46'001, "A64FX"},       {0x48'd01, "TaiShan V110"}, {0x4e'004, "Carmel"},
    {0x4e'010, "Olympus"},      {0x51'001, "Oryon"},       {0x6d'd49, "Cobalt 100"},   {0xc0'ac3, "AmpereOne"}};

} // namespace

processor_model arm_model(std::uint64_t midr) {
  constexpr image::host_level level = image::host_level::neon;
  const std::uint32_t maker_code = midr >> 24 & 0xff, part = midr >> 4 & 0xfff;
  const auto* maker = std::ranges::find(implementers, maker_code, &implementer::code);
  if (maker == std::end(implementers)) return {"AArch64 processor", "unknown", 0, level};
  const auto* known = std::ranges::find(cores, maker_code << 12 | part, &core::code);
  const std::string name = known != std::end(cores) ? known->name : fmt::format("AArch64 core {:#05x}", part);
  return {fmt::format("{} {}", maker->name, name), maker->name, maker->pci_id, level};
}

} // namespace falx::backends::host

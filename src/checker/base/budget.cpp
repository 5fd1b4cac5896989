#include "checker/base/budget.hpp"

#include "support/pages.hpp"
#include "support/text.hpp"

#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include <charconv>
#include <cmath>
#include <cstdio>
#include <cstdlib>

namespace falx::checking {
namespace {

constinit std::uint64_t memory_limit = UINT64_MAX;
constinit std::uint64_t memory_used = 0;
constinit bool is_limit_given = false;

} // namespace

void stop(std::string_view message) noexcept {
  std::fflush(stdout);
  fmt::print(stderr, "falx: -fsanitize=sycl: {}\n", message);
  _exit(failure_status);
}

std::optional<std::uint64_t> parse_size(std::string_view text) {
  std::string plain = support::lower_case(text);
  std::erase_if(plain, [](char letter) { return std::string_view(" \t\r\n\"'").find(letter) != std::string::npos; });
  double number = 0;
  const char* const end = plain.data() + plain.size();
  const auto [rest, error] = std::from_chars(plain.data(), end, number, std::chars_format::fixed);
  std::string_view unit(rest, end);
  const std::size_t prefix = unit.empty() ? unit.npos : std::string_view("kmgt").find(unit.front());
  if (prefix != unit.npos) {
    number = std::ldexp(number, 10 * static_cast<int>(prefix + 1));
    unit.remove_prefix(unit.ends_with("ib") ? 2 : 1);
  }
  if (error != std::errc() || !(unit.empty() || unit == "b") || !(number >= 1 && number < 0x1p63)) return {};
  return static_cast<std::uint64_t>(number);
}

void read_memory_limit() {
  const char* const setting = std::getenv("FALX_SANITIZE_MEMORY");
  if (setting == nullptr || support::trim(setting).empty()) return;
  const std::optional<std::uint64_t> bytes = parse_size(setting);
  if (!bytes)
    stop(fmt::format("FALX_SANITIZE_MEMORY is \"{:.64}\", which is no size; write it as 512M or 8G", setting));
  memory_limit = *bytes;
  is_limit_given = true;
}

void set_default_memory_limit(std::uint64_t machine_bytes) {
  if (!is_limit_given) memory_limit = machine_bytes / 2;
}

void charge(std::size_t bytes) noexcept {
  memory_used += bytes;
  if (memory_used <= memory_limit) return;
  stop(
      fmt::format("the checker needs more than its limit of {:.1f} MiB of memory ({}); run a smaller problem, or raise "
                  "the limit with FALX_SANITIZE_MEMORY",
                  static_cast<double>(memory_limit) / (1 << 20),
                  is_limit_given ? "set by FALX_SANITIZE_MEMORY" : "half of the machine's"));
}

void refund(std::size_t bytes) noexcept { memory_used -= bytes; }

void* try_to_reserve(std::size_t bytes) noexcept {
  void* memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory == MAP_FAILED) return nullptr;
  // Most of this is never touched, but a system may give huge pages unasked.
  if (!support::has_small_huge_pages()) madvise(memory, bytes, MADV_NOHUGEPAGE);
  return memory;
}

void* reserve(std::size_t bytes) noexcept {
  if (void* memory = try_to_reserve(bytes)) return memory;
  stop(fmt::format("the system refuses the checker {} MiB of address space; raise `ulimit -v`", bytes >> 20));
}

} // namespace falx::checking

#include "backends/opencl/module.hpp"

#include "runtime/errors/fail.hpp"

#include <cstring>
#include <span>

namespace falx::backends::opencl {
namespace {

// From the SPIR-V specification, section 3.
constexpr std::uint32_t magic = 0x07230203;
constexpr std::size_t header_words = 5;
enum opcode : std::uint16_t {
  op_extension = 10,
  op_entry_point = 15,
  op_execution_mode = 16,
  op_capability = 17,
  op_spec_constant = 50,
  op_decorate = 71
};
constexpr std::uint32_t capability_subgroup_dispatch = 58;
constexpr std::uint32_t mode_subgroup_size = 35;
constexpr std::uint32_t no_signed_wrap = 4469;
constexpr std::uint32_t no_unsigned_wrap = 4470;

using instruction = std::span<const std::uint32_t>;

opcode opcode_of(instruction words) { return static_cast<opcode>(words[0] & 0xffff); }

template <typename... Operands> void append(std::vector<std::uint32_t>& out, opcode code, Operands... operands) {
  out.insert(out.end(), {static_cast<std::uint32_t>((sizeof...(operands) + 1) << 16 | code), operands...});
}

bool concerns_wrapping(instruction words) {
  if (opcode_of(words) == op_decorate && words.size() > 2)
    return words[2] == no_signed_wrap || words[2] == no_unsigned_wrap;
  const std::string_view text(reinterpret_cast<const char*>(words.data() + 1), words.size_bytes() - 4);
  return opcode_of(words) == op_extension && text.starts_with("SPV_KHR_no_integer_wrap_decoration");
}

[[noreturn]] void refuse() { fail(sycl::errc::build, "the program's SPIR-V is damaged: build the program again"); }

} // namespace

std::vector<std::uint32_t> fit_module(std::string_view module, const module_fit& fit) {
  std::vector<std::uint32_t> in(module.size() / 4);
  if (in.size() < header_words || module.size() % 4 != 0) refuse();
  std::memcpy(in.data(), module.data(), module.size());
  if (in[0] != magic) refuse();

  std::vector<std::uint32_t> out(in.begin(), in.begin() + header_words);
  out.reserve(in.size() + 6);
  if (fit.sub_group_size != 0) append(out, op_capability, capability_subgroup_dispatch);
  for (instruction rest = instruction(in).subspan(header_words); !rest.empty();) {
    const std::size_t length = rest[0] >> 16;
    if (length == 0 || length > rest.size()) refuse();
    const instruction words = rest.first(length);
    rest = rest.subspan(length);
    if (!fit.keep_wrap_decorations && concerns_wrapping(words)) continue;
    out.insert(out.end(), words.begin(), words.end());
    if (opcode_of(words) == op_spec_constant) out.back() = fit.flat;
    if (opcode_of(words) == op_entry_point && length > 2 && fit.sub_group_size != 0)
      append(out, op_execution_mode, words[2], mode_subgroup_size, fit.sub_group_size);
  }
  return out;
}

} // namespace falx::backends::opencl

#include "backends/opencl/module.hpp"

#include "errors/fail.hpp"

#include <algorithm>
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
  op_decorate = 71,
  op_copy_object = 83,
  op_group_first = 264, ///< OpGroupIAdd.
  op_group_last = 271,  ///< OpGroupSMax.
  op_atomic_float_add = 6035
};
constexpr std::uint32_t capability_subgroup_dispatch = 58;
constexpr std::uint32_t capability_ballot = 64;
constexpr std::uint32_t capability_shuffle = 65;
constexpr std::uint32_t capability_float_add = 6033;
constexpr std::uint32_t capability_double_add = 6034;
constexpr std::uint32_t spec_id = 1;
constexpr std::uint32_t mode_subgroup_size = 35;
constexpr std::uint32_t no_signed_wrap = 4469;
constexpr std::uint32_t no_unsigned_wrap = 4470;

using instruction = std::span<const std::uint32_t>;

opcode opcode_of(instruction words) { return static_cast<opcode>(words[0] & 0xffff); }

template <typename... Operands> void append(std::vector<std::uint32_t>& out, opcode code, Operands... operands) {
  out.insert(out.end(), {static_cast<std::uint32_t>((sizeof...(operands) + 1) << 16 | code), operands...});
}

bool is(instruction words, opcode code, std::size_t operand, std::uint32_t value) {
  return opcode_of(words) == code && words.size() > operand && words[operand] == value;
}

bool is_extension(instruction words, std::string_view name) {
  return opcode_of(words) == op_extension &&
         std::string_view(reinterpret_cast<const char*>(words.data() + 1), words.size_bytes() - 4).starts_with(name);
}

class fitter {
public:
  fitter(const module_fit& fit, instruction header) : m_fit(fit), m_out(header.begin(), header.end()) {
    if (fit.sub_group_size != 0) append(m_out, op_capability, capability_subgroup_dispatch);
  }

  void add(instruction words) {
    if (is_unwanted(words)) return;
    if (opcode_of(words) == op_atomic_float_add && words.size() == 7 && !is_on(image::spirv_switch::float_atomics))
      return append(m_out, op_copy_object, words[1], words[2], words[6]); // It is never reached.
    if (opcode_of(words) >= op_group_first && opcode_of(words) <= op_group_last && words.size() == 6 &&
        !is_on(image::spirv_switch::collectives))
      return append(m_out, op_copy_object, words[1], words[2], words[5]); // It is never reached either.
    m_out.insert(m_out.end(), words.begin(), words.end());
    if (words.size() < 4) return;
    if (opcode_of(words) == op_entry_point && m_fit.sub_group_size != 0)
      append(m_out, op_execution_mode, words[2], mode_subgroup_size, m_fit.sub_group_size);
    if (is(words, op_decorate, 2, spec_id) && is_on(static_cast<image::spirv_switch>(words[3])))
      m_on.push_back(words[1]);
    if (opcode_of(words) == op_spec_constant) m_out.back() = std::ranges::count(m_on, words[2]) != 0;
  }

  std::vector<std::uint32_t> take() && { return std::move(m_out); }

private:
  bool is_on(image::spirv_switch which) const { return m_fit.switches.has(which); }

  bool is_unwanted(instruction words) const {
    if (is(words, op_decorate, 2, no_signed_wrap) || is(words, op_decorate, 2, no_unsigned_wrap) ||
        is_extension(words, "SPV_KHR_no_integer_wrap_decoration"))
      return !m_fit.keep_wrap_decorations;
    if (is(words, op_capability, 1, capability_float_add) || is(words, op_capability, 1, capability_double_add) ||
        is_extension(words, "SPV_EXT_shader_atomic_float_add"))
      return !is_on(image::spirv_switch::float_atomics);
    return false;
  }

  const module_fit& m_fit;
  std::vector<std::uint32_t> m_out;
  std::vector<std::uint32_t> m_on; ///< The ids of the switches that are on.
};

[[noreturn]] void refuse() { fail(sycl::errc::build, "the program's SPIR-V is damaged: build the program again"); }

} // namespace

std::vector<std::string_view> extensions_needed_by(std::span<const std::uint32_t> module) {
  std::vector<std::string_view> names;
  for (instruction rest = module.subspan(header_words); !rest.empty(); rest = rest.subspan(rest[0] >> 16)) {
    if (is(rest, op_capability, 1, capability_ballot)) names.emplace_back("cl_khr_subgroup_ballot");
    if (is(rest, op_capability, 1, capability_shuffle)) names.emplace_back("cl_khr_subgroup_shuffle");
  }
  return names;
}

std::vector<std::uint32_t> fit_module(std::string_view module, const module_fit& fit) {
  std::vector<std::uint32_t> in(module.size() / 4);
  if (in.size() < header_words || module.size() % 4 != 0) refuse();
  std::memcpy(in.data(), module.data(), module.size());
  if (in[0] != magic) refuse();

  fitter out(fit, instruction(in).first(header_words));
  for (instruction rest = instruction(in).subspan(header_words); !rest.empty();) {
    const std::size_t length = rest[0] >> 16;
    if (length == 0 || length > rest.size()) refuse();
    out.add(rest.first(length));
    rest = rest.subspan(length);
  }
  return std::move(out).take();
}

} // namespace falx::backends::opencl

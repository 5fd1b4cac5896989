#include "backends/cuda/kernel_code.hpp"

#include <fmt/core.h>

namespace falx::backends::cuda {
namespace {

constexpr std::uint64_t registers_per_block = 65536;
/// Enough for a program that tries each power of two as its group size, on small and large ranges.
constexpr std::size_t max_specialisations = 16;

/// The most registers that each thread of such a block can have. The GPU allocates them to four warps at a time, and
/// eight at a time to each thread.
unsigned register_limit_for(std::uint64_t threads) {
  const std::uint64_t charged_threads = (threads + 127) / 128 * 128;
  return registers_per_block / charged_threads / 8 * 8;
}

unsigned threads_of(const grid& shape) { return shape.block_size[0] * shape.block_size[1] * shape.block_size[2]; }

} // namespace

int attribute_of(CUfunction function, CUfunction_attribute which) {
  int value = 0;
  FALX_CUDA(cuFuncGetAttribute, &value, which, function);
  return value;
}

kernel_code::kernel_code(context& where, const selection::device_description& device, const kernel_source& source,
                         std::string_view text, const std::vector<image::patch_site>& sites)
    : m_context(where), m_symbol(source.code.symbol), m_flags(image::ptx_flags::decode(source.code.flags)),
      m_level(source.code.level),
      m_local_memory_bytes(source.kernel.kind == image::kernel_kind::nd_range ? device.limits.local_memory_bytes : 0),
      m_ptx(text, sites, source, device) {}

CUfunction kernel_code::function_for(const launch_inputs& launch, bool may_compile) {
  if (!m_stays_general) [[likely]] {
    // The count is read first, so that the search below sees every specialisation that it includes.
    const bool has_room = m_specialisation_count < max_specialisations;
    if (CUfunction known = find_specialised(launch)) [[likely]]
      return known;
    // The later launches of a command that needs several would each need code of their own.
    const bool continues_command = std::ranges::max(launch.shape.geometry.first) != 0;
    if (has_room && !continues_command) {
      if (!may_compile) return nullptr;
      if (CUfunction made = specialise(launch)) return made;
    }
  }
  return general_function(threads_of(launch.shape), may_compile);
}

CUfunction kernel_code::find_specialised(const launch_inputs& launch) const {
  const unsigned threads = threads_of(launch.shape);
  const std::optional<launch_bounds> bounds = m_ptx.bounds_of(launch.shape);
  for (const specialisation& known : m_specialisations)
    if (threads <= known.code.max_threads && (!bounds || known.bounds->cover(*bounds)) && known.constants.match(launch))
      return known.code.function;
  return nullptr;
}

CUfunction kernel_code::specialise(const launch_inputs& launch) {
  const std::scoped_lock lock(m_compiling);
  if (CUfunction known = find_specialised(launch)) return known;
  if (m_specialisation_count == max_specialisations) return nullptr;
  const std::string ptx = m_ptx.specialised(launch);
  const unsigned threads = threads_of(launch.shape);
  compiled code = compile(ptx, 0);
  if (threads > code.max_threads) code = compile(ptx, register_limit_for(threads));
  const specialisation& made =
      m_specialisations.emplace(m_ptx.constants_of(launch), m_ptx.bounds_of(launch.shape), std::move(code));
  ++m_specialisation_count;
  return made.code.function;
}

CUfunction kernel_code::general_function(unsigned threads, bool may_compile) {
  const compiled* code = general(0, may_compile);
  if (code != nullptr && threads > code->max_threads) code = general(register_limit_for(threads), may_compile);
  return code != nullptr ? code->function : nullptr;
}

const kernel_code::compiled* kernel_code::find_general(unsigned register_limit) const {
  for (const general_code& known : m_general)
    if (known.register_limit == register_limit) return &known.code;
  return nullptr;
}

const kernel_code::compiled* kernel_code::general(unsigned register_limit, bool may_compile) {
  if (const compiled* known = find_general(register_limit); known != nullptr || !may_compile) return known;
  const std::scoped_lock lock(m_compiling);
  if (const compiled* known = find_general(register_limit)) return known;
  return &m_general.emplace(register_limit, compile(m_ptx.general(), register_limit)).code;
}

kernel_code::compiled kernel_code::compile(const std::string& ptx, unsigned register_limit) const {
  module::options settings{.register_limit = register_limit, .keep_line_numbers = m_flags.has_line_numbers};
  if (m_flags.has_inline_ptx)
    settings.advice = fmt::format("This kernel has inline PTX, which only the driver checks, and was built for sm_{}. "
                                  "If it needs a newer GPU, name that in -fsycl-targets, as in nvidia_gpu_sm_90",
                                  m_level);
  compiled result{std::make_unique<module>(m_context, ptx, settings)};
  result.function = result.owner->function(m_symbol.c_str());
  result.max_threads = attribute_of(result.function, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
  if (m_local_memory_bytes != 0) {
    // A launch may have more than 48 KiB of local memory only if its function allows that. Allowing it costs nothing.
    const int declared = attribute_of(result.function, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES);
    FALX_CUDA(cuFuncSetAttribute, result.function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
              static_cast<int>(m_local_memory_bytes) - declared);
  }
  return result;
}

} // namespace falx::backends::cuda

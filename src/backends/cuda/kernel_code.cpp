#include "backends/cuda/kernel_code.hpp"

#include "backends/cuda/stream.hpp"
#include "support/optimisations.hpp"

#include <sycl/exception.hpp>

#include <fmt/format.h>

#include <ctime>

namespace falx::backends::cuda {
namespace {

using cache = interim_store::cache;

constexpr std::uint64_t registers_per_block = 65536;
/// Enough for a program that tries each power of two as its group size, on small and large ranges.
constexpr std::size_t max_specialisations = 16;
/// The driver takes less than this to find code in its cache, and more to compile even a small kernel.
constexpr std::chrono::milliseconds longest_cache_hit{5};

/// The most registers that each thread of such a block can have. The GPU allocates them to four warps at a time, and
/// eight at a time to each thread.
unsigned register_limit_for(std::uint64_t threads) {
  const std::uint64_t charged_threads = (threads + 127) / 128 * 128;
  return registers_per_block / charged_threads / 8 * 8;
}

/// Unlike the time of day, this does not count waits for a slow disk or a busy processor.
std::chrono::nanoseconds thread_time() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return std::chrono::seconds(now.tv_sec) + std::chrono::nanoseconds(now.tv_nsec);
}

} // namespace

int attribute_of(CUfunction function, CUfunction_attribute which) {
  int value = 0;
  FALX_CUDA(cuFuncGetAttribute, &value, which, function);
  return value;
}

kernel_code::kernel_code(gpu& where, const kernel_source& source, std::string_view text,
                         const std::vector<image::patch_site>& sites, std::optional<std::uint32_t> machine_code)
    : m_gpu(where), m_origin{&source.kernel, source.for_each_other}, m_symbol(source.code.symbol),
      m_flags(image::ptx_flags::decode(source.code.flags)), m_level(source.code.level),
      m_local_memory_bytes(
          source.kernel.kind == image::kernel_kind::nd_range ? where.description.limits.local_memory_bytes : 0),
      m_text(text), m_machine_code(machine_code ? source.modules[*machine_code] : std::string_view()),
      m_ptx(text, sites, source, where.description), m_refining(requested_refining()) {
  const bool has_any = !m_ptx.candidates().empty() || (m_ptx.can_coarsen_blocks() && m_refining != refining::always);
  if (has_any && (m_refining != refining::automatic || compiled_ptx::is_supported()))
    m_refinements_left = most_refinements;
}

kernel_code::~kernel_code() { m_gpu.versions.withdraw(this); }

kernel_code::choice kernel_code::choose(const launch_inputs& launch, bool may_compile) {
  if (!m_stays_general) [[likely]] {
    // The count is read first, so that the search below sees every specialisation that it includes.
    const bool has_room = m_specialisation_count < max_specialisations;
    if (specialisation* known = find_specialised(launch)) [[likely]]
      return choose_refinement(launch, *known, may_compile);
    // The later launches of a command that needs several would each need code of their own.
    const bool continues_command = std::ranges::max(launch.shape.geometry.first) != 0;
    if (has_room && !continues_command) {
      if (!may_compile) return {};
      if (specialisation* made = specialise(launch)) return choose_refinement(launch, *made, true);
    }
  }
  return {general_for(launch.shape.threads_per_block(), may_compile)};
}

kernel_code::specialisation* kernel_code::find_specialised(const launch_inputs& launch) const {
  const unsigned threads = launch.shape.threads_per_block();
  const std::optional<launch_bounds> bounds = m_ptx.bounds_of(launch.shape);
  for (specialisation& known : m_specialisations)
    if (threads <= known.code.load()->max_threads && (!bounds || known.bounds->cover(*bounds)) &&
        known.constants.match(launch))
      return &known;
  return nullptr;
}

kernel_code::specialisation* kernel_code::specialise(const launch_inputs& launch) {
  const std::scoped_lock lock(m_compiling);
  if (specialisation* known = find_specialised(launch)) return known;
  if (m_specialisation_count == max_specialisations) return nullptr;
  const unsigned threads = launch.shape.threads_per_block();
  std::shared_ptr<compilation> job;
  const compiled& code = first_code(m_ptx.specialised(launch), threads, job);
  specialisation& made = m_specialisations.emplace(m_ptx.constants_of(launch), m_ptx.bounds_of(launch.shape), &code);
  ++m_specialisation_count;
  if (m_refinements_left != 0 && m_refining == refining::automatic) m_gpu.versions.prepare();
  if (job == nullptr) return &made;
  m_gpu.versions.add(this, {job}, [this, job, threads, &made] {
    if (const compiled* own = load(*job, threads)) made.code = own;
  });
  return &made;
}

const kernel_code::compiled& kernel_code::first_code(const std::string& ptx, unsigned threads,
                                                     std::shared_ptr<compilation>& job) {
  interim_store& store = m_gpu.interim;
  if (!m_flags.has_pinned_results || !enabled(support::optimisation::interim_code) || !compiled_ptx::is_supported())
    return compile_for(ptx, threads);
  // Only trying tells whether the cache has the code. With machine code at hand, a miss need not be waited for.
  if (store.state_of_cache() == cache::unknown && !m_machine_code.empty()) {
    job = compilation::start(m_gpu.primary, ptx, options_for(0));
    job->wait_for(longest_cache_hit) ? store.note_hit() : store.note_miss(m_origin);
  }
  if (store.state_of_cache() == cache::cold) {
    if (const compiled* code = interim(); code != nullptr && threads <= code->max_threads) {
      if (job == nullptr) job = compilation::start(m_gpu.primary, ptx, options_for(0));
      return *code;
    }
    store.note_miss(m_origin);
  }
  if (job != nullptr) std::exchange(job, nullptr)->finish_or_drop();
  const std::chrono::nanoseconds start = thread_time();
  const compiled& code = compile_for(ptx, threads);
  if (store.state_of_cache() != cache::cold)
    thread_time() - start < longest_cache_hit ? store.note_hit() : store.note_miss(m_origin);
  return code;
}

const kernel_code::compiled* kernel_code::interim() {
  if (m_interim != nullptr) return m_interim;
  std::unique_ptr<module> loaded;
  if (!m_machine_code.empty() && m_gpu.interim.takes_machine_code()) {
    loaded = module::from_machine_code(m_gpu.primary, m_machine_code);
    if (loaded == nullptr) m_gpu.interim.note_refusal();
  }
  if (loaded == nullptr)
    if (const std::shared_ptr<compiled_ptx> ahead = m_gpu.interim.take(m_text))
      loaded = std::make_unique<module>(m_gpu.primary, ahead);
  // Neither has the wait that lets a kernel start early.
  if (loaded != nullptr) m_interim = &keep(std::move(loaded), 0, dependent_launch::none);
  return m_interim;
}

const kernel_code::compiled* kernel_code::load(const compilation& job, unsigned threads) {
  if (job.result() == nullptr) return nullptr;
  const compiled& code = keep(std::make_unique<module>(m_gpu.primary, job.result()), 0, m_ptx.dependence());
  return threads <= code.max_threads ? &code : nullptr;
}

const kernel_code::compiled* kernel_code::general_for(unsigned threads, bool may_compile) {
  const compiled* code = general(0, may_compile);
  return code != nullptr && threads > code->max_threads ? general(register_limit_for(threads), may_compile) : code;
}

const kernel_code::compiled* kernel_code::general(unsigned register_limit, bool may_compile) {
  const auto find = [&]() -> const compiled* {
    for (const compiled* known : m_general)
      if (known->register_limit == register_limit) return known;
    return nullptr;
  };
  if (const compiled* known = find(); known != nullptr || !may_compile) return known;
  const std::scoped_lock lock(m_compiling);
  const compiled* known = find();
  return known != nullptr ? known : m_general.emplace(&compile(m_ptx.general(), register_limit));
}

module::options kernel_code::options_for(unsigned register_limit) const {
  module::options settings{.register_limit = register_limit, .keep_line_numbers = m_flags.has_line_numbers};
  if (m_flags.has_inline_ptx)
    settings.advice = fmt::format("This kernel has inline PTX, which only the driver checks, and was built for sm_{}. "
                                  "If it needs a newer GPU, name that in -fsycl-targets, as in nvidia_gpu_sm_90",
                                  m_level);
  return settings;
}

const kernel_code::compiled& kernel_code::compile(const std::string& ptx, unsigned register_limit) {
  return keep(std::make_unique<module>(m_gpu.primary, ptx, options_for(register_limit)), register_limit,
              m_ptx.dependence());
}

const kernel_code::compiled& kernel_code::compile_for(const std::string& ptx, unsigned threads) {
  const compiled& code = compile(ptx, 0);
  return threads <= code.max_threads ? code : compile(ptx, register_limit_for(threads));
}

const kernel_code::compiled& kernel_code::keep(std::unique_ptr<module> loaded, unsigned register_limit,
                                               dependent_launch dependence) {
  CUfunction function = loaded->function(m_symbol.c_str());
  const auto max_threads = static_cast<std::uint64_t>(attribute_of(function, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK));
  if (m_local_memory_bytes != 0) {
    // A launch may have more than 48 KiB of local memory only if its function allows that. Allowing it costs nothing.
    const int declared = attribute_of(function, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES);
    FALX_CUDA(cuFuncSetAttribute, function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
              static_cast<int>(m_local_memory_bytes) - declared);
  }
  return m_loaded.emplace(std::move(loaded), function, max_threads, register_limit, dependence);
}

} // namespace falx::backends::cuda

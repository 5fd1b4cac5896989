// The members of `kernel_code` that make refinements and run them.

#include "backends/cuda/refinement.hpp"

#include "backends/cuda/block_coarsening.hpp"
#include "backends/cuda/kernel_code.hpp"
#include "backends/cuda/stream.hpp"
#include "support/optimisations.hpp"

namespace falx::backends::cuda {
namespace {

/// It divides few grids evenly.
constexpr unsigned stressed_factor = 3;

/// Refined code is seldom slower than the specialisation, and so is the favourite. Coarsened code often is.
std::unique_ptr<trial> make_trial(bool has_refined, bool has_coarsened, std::uint64_t blocks) {
  std::vector<version_kind> entrants;
  if (has_refined) entrants.push_back(version_kind::refined);
  if (!has_refined || enabled(support::optimisation::timed_versions)) entrants.push_back(version_kind::specialised);
  if (has_coarsened) entrants.push_back(version_kind::coarsened);
  return std::make_unique<trial>(std::move(entrants), blocks);
}

} // namespace

unsigned kernel_code::coarsening_for(const grid& shape) const {
  if (!m_ptx.can_coarsen_blocks()) return 1;
  if (m_refining == refining::stress) return stressed_factor;
  const bool has_trials = m_refining == refining::automatic && enabled(support::optimisation::timed_versions);
  return has_trials ? coarsening_factor(shape, m_gpu.description.compute_units) : 1;
}

kernel_code::choice kernel_code::choose_refinement(const launch_inputs& launch, specialisation& base,
                                                   bool may_compile) {
  for (const refinement& known : base.refinements)
    if (known.suits(launch)) return {base.code, &known};
  if (m_refinements_left.load(std::memory_order_relaxed) == 0) return {base.code};
  if (m_refining == refining::automatic) [[likely]]
    return {.code = base.code, .improvable = &base};
  return may_compile ? choice{base.code, refine_now(launch, base)} : choice{};
}

const refinement* kernel_code::refine_now(const launch_inputs& launch, specialisation& base) {
  const std::scoped_lock lock(m_compiling);
  if (m_refinements_left == 0) return nullptr;
  launch_constants arguments(m_ptx.candidates(), launch);
  const bool coarsens = coarsening_for(launch.shape) != 1;
  const compiled& code =
      compile_for(coarsens ? m_ptx.coarsened(launch, arguments) : m_ptx.specialised(launch, arguments),
                  launch.shape.threads_per_block());
  --m_refinements_left;
  auto walkover = std::make_unique<trial>(std::vector{coarsens ? version_kind::coarsened : version_kind::refined}, 0);
  return &base.refinements.emplace(std::move(arguments), coarsens ? nullptr : &code, coarsens ? &code : nullptr,
                                   std::move(walkover));
}

void kernel_code::learn_from(const launch_inputs& launch, specialisation& base) {
  if (base.is_fruitless.load(std::memory_order_relaxed) && !is_sampled()) return;
  if (m_ptx.candidates().empty() && coarsening_for(launch.shape) == 1) return;
  const std::unique_lock lock(base.learning, std::try_to_lock);
  unsigned left = m_refinements_left;
  if (!lock.owns_lock() || left == 0) return;
  std::optional<launch_constants> arguments =
      base.history.note(m_ptx.candidates(), launch, evidence_for(launch.shape, most_refinements - left));
  base.is_fruitless.store(base.history.is_fruitless(), std::memory_order_relaxed);
  if (!arguments || !m_gpu.versions.has_room()) return;
  while (left != 0 && !m_refinements_left.compare_exchange_weak(left, left - 1)) {
  }
  if (left != 0) start_refinement(launch, base, std::move(*arguments));
}

void kernel_code::start_refinement(const launch_inputs& launch, specialisation& base, launch_constants arguments) {
  pending_versions::jobs jobs;
  const auto start = [&](std::string ptx) {
    const module::options settings = options_for(base.code.load()->register_limit);
    return jobs.emplace_back(compilation::start(m_gpu.primary, std::move(ptx), settings));
  };
  const auto refined_job = arguments.empty() ? nullptr : start(m_ptx.specialised(launch, arguments));
  const auto coarsened_job = coarsening_for(launch.shape) == 1 ? nullptr : start(m_ptx.coarsened(launch, arguments));
  m_gpu.versions.add(this, std::move(jobs), [=, this, &base, shape = launch.shape] {
    const compiled* refined = refined_job != nullptr ? load(*refined_job, shape.threads_per_block()) : nullptr;
    const compiled* coarsened = coarsened_job != nullptr ? load(*coarsened_job, shape.threads_per_block()) : nullptr;
    base.refinements.emplace(arguments, refined, coarsened,
                             make_trial(refined != nullptr, coarsened != nullptr, shape.block_count()));
  });
}

void kernel_code::run(const choice& chosen, const launch_inputs& launch, grid_launch request, launcher& stream,
                      bool may_time) {
  const auto launch_with = [&](const compiled& code) {
    request.function = code.function;
    request.dependence = code.dependence;
    stream.launch(request);
  };
  if (chosen.refined == nullptr) {
    launch_with(*chosen.code);
    if (chosen.improvable != nullptr) learn_from(launch, *chosen.improvable);
    return;
  }

  const refinement& versions = *chosen.refined;
  trial& contest = *versions.contest;
  const unsigned factor = versions.coarsened != nullptr ? coarsening_for(launch.shape) : 1;
  std::optional<trial::turn> turn =
      may_time && contest.wants(launch.shape.block_count()) ? contest.take_turn() : std::nullopt;
  if (turn) std::tie(request.start, request.end) = std::pair(turn->start, turn->end);
  switch (turn ? turn->version : contest.winner(factor != 1)) {
  case version_kind::specialised: launch_with(*chosen.code); break;
  case version_kind::refined: launch_with(*versions.refined); break;
  case version_kind::coarsened: request.shape = coarsened(request.shape, factor); launch_with(*versions.coarsened);
  }
  if (turn && contest.end_turn(std::move(*turn))) m_gpu.versions.add(this, contest);
}

} // namespace falx::backends::cuda

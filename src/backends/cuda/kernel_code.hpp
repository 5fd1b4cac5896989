#pragma once

#include "backends/cuda/argument_history.hpp"
#include "backends/cuda/interim_store.hpp"
#include "backends/cuda/ptx_template.hpp"
#include "backends/cuda/refinement.hpp"
#include "backends/cuda/refinement_policy.hpp"
#include "support/growing_list.hpp"

#include <mutex>

namespace falx::backends::cuda {

struct gpu;

int attribute_of(CUfunction function, CUfunction_attribute which);

/// One module of a kernel, and the versions that the driver has compiled from it. They all give the same results.
///
/// - A *specialisation* has a launch's constants and bounds written in. The first launch gets one, and so does each
///   launch that differs in those. It may run interim code until its own is ready.
/// - A *refinement* of a specialisation also has arguments written in, which have stayed the same for some launches.
///   It is compiled in the background, and for a large grid also with coarsened blocks. A trial finds the fastest.
/// - The *general* code is correct for any launch. New kinds of launch share it after too many specialisations.
///
/// Any thread may call any member, with the context current. Finding compiled code takes no lock.
class kernel_code {
public:
  using compiled = compiled_kernel;
  struct specialisation;

  struct choice {
    /// The code that runs, unless the launch has a refinement whose own versions are faster.
    const compiled* code = nullptr;
    const refinement* refined = nullptr;
    /// Not null if a refinement could suit the launch better.
    specialisation* improvable = nullptr;
  };

  /// The last three are those of `source.code`, or of one of its alternatives.
  kernel_code(gpu& where, const kernel_source& source, std::string_view text,
              const std::vector<image::patch_site>& sites, std::optional<std::uint32_t> machine_code);
  kernel_code(const kernel_code&) = delete;
  ~kernel_code();

  /// Unless `may_compile` is set, it chooses no code where it would have to compile or load some.
  choice choose(const launch_inputs& launch, bool may_compile);
  CUfunction general_function(unsigned threads) { return general_for(threads, true)->function; }
  /// Completes the request with the chosen code, and launches it. Unless `may_time` is set, it takes part in no trial.
  void run(const choice& chosen, const launch_inputs& launch, grid_launch request, launcher& stream, bool may_time);

  /// Makes every later launch use the general code.
  void stay_general() { m_stays_general = true; }

  struct specialisation {
    launch_constants constants;
    std::optional<launch_bounds> bounds;
    std::atomic<const compiled*> code;
    growing_list<refinement> refinements;
    std::atomic<bool> is_fruitless = false; ///< A copy of the history's answer, to read without the lock.
    std::mutex learning;                    ///< Guards the history.
    argument_history history;
  };

private:
  // These return null if the code has not been compiled.
  specialisation* find_specialised(const launch_inputs& launch) const;
  const compiled* general_for(unsigned threads, bool may_compile);
  const compiled* general(unsigned register_limit, bool may_compile);

  /// Returns null if there are too many specialisations already.
  specialisation* specialise(const launch_inputs& launch);
  choice choose_refinement(const launch_inputs& launch, specialisation& base, bool may_compile);
  const refinement* refine_now(const launch_inputs& launch, specialisation& base);
  /// Notes a launch's arguments, and starts to compile a refinement for them if they have earned one. It never waits.
  void learn_from(const launch_inputs& launch, specialisation& base);
  void start_refinement(const launch_inputs& launch, specialisation& base, launch_constants arguments);
  /// Returns 1 unless the launch may gain by coarsened blocks.
  unsigned coarsening_for(const grid& shape) const;

  /// Returns the code that a new specialisation starts with, and sets `job` if that is interim code.
  const compiled& first_code(const std::string& ptx, unsigned threads, std::shared_ptr<compilation>& job);
  /// Returns null if there is none.
  const compiled* interim();
  /// Loads the code of a job that has ended. Returns null if it has none, or that cannot run so many threads.
  const compiled* load(const compilation& job, unsigned threads);

  module::options options_for(unsigned register_limit) const;
  const compiled& compile(const std::string& ptx, unsigned register_limit);
  const compiled& compile_for(const std::string& ptx, unsigned threads);
  const compiled& keep(std::unique_ptr<module> loaded, unsigned register_limit, dependent_launch dependence);

  gpu& m_gpu;
  kernel_origin m_origin;
  std::string m_symbol;
  image::ptx_flags m_flags;
  std::uint32_t m_level;
  std::uint64_t m_local_memory_bytes; ///< The most that a launch may ask for.
  std::string_view m_text;
  std::string_view m_machine_code; ///< Empty if the program has none.
  ptx_template m_ptx;
  refining m_refining;

  std::atomic<bool> m_stays_general = false;
  /// Held while compiling for a launch, so that nothing is compiled twice.
  std::mutex m_compiling;
  growing_list<compiled> m_loaded;
  growing_list<const compiled*> m_general;
  const compiled* m_interim = nullptr;
  growing_list<specialisation> m_specialisations;
  std::atomic<std::size_t> m_specialisation_count = 0;
  std::atomic<unsigned> m_refinements_left = 0; ///< Those that are still being compiled count as made.
};

} // namespace falx::backends::cuda

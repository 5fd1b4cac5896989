#include "lowering/unit/compile.hpp"

#include "lowering/unit/architectures.hpp"
#include "lowering/unit/bitcode.hpp"
#include "lowering/unit/kernel_list.hpp"
#include "lowering/unit/lowerings.hpp"
#include "lowering/unit/threads.hpp"

#include <llvm/ADT/StringExtras.h>

namespace falx::lowering {
namespace {

/// A file's kernels are lowered in batches of at least this many instructions, so that each is worth its set-up.
constexpr unsigned smallest_batch = 2000;
constexpr unsigned most_batches = 16;

using batch = std::vector<std::uint32_t>;

/// Divides the slots of a module's kernels into batches of similar size.
std::vector<batch> make_batches(llvm::Module& module, const options& settings) {
  const unsigned total = module.getInstructionCount();
  // Each batch would write the same files.
  const bool is_shown = !settings.dump_directory.empty() || !settings.show.empty();
  const unsigned full = is_shown ? total + 1 : std::max(smallest_batch, total / most_batches);
  std::vector<batch> batches;
  unsigned size = full;
  for (const kernel& each : kernels_of(module)) {
    if (size >= full) {
      batches.emplace_back();
      size = 0;
    }
    batches.back().push_back(each.description.slot);
    size += each.function->getInstructionCount();
  }
  return batches;
}

/// One run of one target's lowering. It has an LLVM context to itself, so that it can run on a thread of its own.
struct job {
  targets::variant first; ///< The lowest of the levels that it builds.
  options settings;
  batch slots;             ///< The kernels to build.
  llvm::StringRef neutral; ///< As bitcode.
  result lowered;
  std::string host_bitcode; ///< For the CPU, the module of finished functions.

  bool is_for_cpu() const { return first.target->id == image::target::host; }

  void run() {
    const llvm::TimeTraceScope traced("Lower " + first.target->name());
    llvm::LLVMContext context;
    const auto module = read_kernels(neutral, slots, context);
    for (llvm::GlobalVariable& variable : module->globals())
      if (is_for_cpu() && variable.hasLocalLinkage() && variable.hasName())
        variable.addAttribute(original_name_mark, variable.getName());
    lowered = lower(first.target->id, *module, settings);
    if (is_for_cpu()) host_bitcode = to_bitcode(*module);
  }
};

/// A source module on its way to the targets.
struct prepared_module {
  std::vector<targets::variant> variants;
  options settings;
  neutral_modules neutral;
  std::string simplified_bitcode;
  std::string debuggable_bitcode;
  std::string item_threads_bitcode;
};

class unit_builder {
public:
  explicit unit_builder(const options& settings) : m_settings(settings), m_kernels(m_unit, settings) {}

  compiled_unit build(llvm::ArrayRef<source_module> sources) && {
    for (const source_module& source : sources)
      for (module_part& part : split_by_architecture({from_bitcode(source.bitcode, m_context), source.parse.variants}))
        prepare(std::move(part), source.parse.conditions);
    if (m_unit.diagnostics.has_error()) return std::move(m_unit);
    m_kernels.settle();
    for (prepared_module& module : m_modules) add_jobs(module);

    run_within_jobs(m_jobs.size(), [&](std::size_t index) { m_jobs[index].run(); });
    for (job& each : m_jobs) collect(each);
    m_kernels.warn_of_kernels_without_code();
    return std::move(m_unit);
  }

private:
  void prepare(module_part part, const targets::parse_conditions& conditions) {
    const targets::variant& first = part.variants.front();
    const bool for_cpu = first.target->id == image::target::host;
    options settings = m_settings;
    // The modules of one file have the same name, so each further one dumps its IR in a folder of its own.
    if (!m_modules.empty() && !settings.dump_directory.empty())
      settings.dump_directory +=
          "/" + first.target->name() + (first.level != 0 ? std::to_string(first.level) : "") +
          (first.architectures != image::architecture_range{} ? "-" + llvm::utohexstr(first.architectures.first) : "");

    m_kernels.share_arguments(*part.module);
    neutral_modules neutral = make_neutral(std::move(part.module), settings, for_cpu && settings.optimisation == 0);
    m_kernels.add(neutral.kernels, {conditions, part.variants});
    for (const diagnostic& message : neutral.diagnostics) m_unit.diagnostics.add(message);
    for (const std::string& name : neutral.imports)
      if (!llvm::is_contained(m_unit.imports, name)) m_unit.imports.push_back(name);
    m_modules.push_back({std::move(part.variants), std::move(settings), std::move(neutral)});
  }

  void add_jobs(prepared_module& prepared) {
    const auto serialise = [&](llvm::Module& module) {
      m_kernels.share_arguments(module);
      return to_bitcode(module);
    };
    const neutral_modules& neutral = prepared.neutral;
    prepared.simplified_bitcode = serialise(*neutral.simplified);
    if (neutral.debuggable) prepared.debuggable_bitcode = serialise(*neutral.debuggable);
    if (neutral.with_item_threads) prepared.item_threads_bitcode = serialise(*neutral.with_item_threads);
    for (const batch& slots : make_batches(*neutral.simplified, prepared.settings)) add_jobs(prepared, slots);
  }

  /// The levels of a target that share a module are built by one job.
  void add_jobs(const prepared_module& prepared, const batch& slots) {
    const std::size_t first_job = m_jobs.size();
    for (const targets::variant& variant : prepared.variants) {
      job added{variant, prepared.settings};
      for (const std::uint32_t slot : slots)
        if (m_kernels.is_built(slot, variant)) added.slots.push_back(slot);
      if (added.slots.empty()) continue;
      if (m_jobs.size() == first_job || m_jobs.back().first.target != variant.target) {
        const std::string& own_form = added.is_for_cpu() ? prepared.debuggable_bitcode : prepared.item_threads_bitcode;
        added.neutral = own_form.empty() ? prepared.simplified_bitcode : own_form;
        m_jobs.push_back(std::move(added));
      }
      m_jobs.back().settings.levels.push_back(variant.level);
    }
  }

  void collect(job& finished) {
    for (const diagnostic& message : finished.lowered.diagnostics) m_unit.diagnostics.add(message);
    if (finished.is_for_cpu()) m_unit.host.push_back({std::move(finished.host_bitcode)});
    for (lowered_kernel& kernel : finished.lowered.kernels) {
      for (image::code& code : kernel.codes) {
        code.index = finished.is_for_cpu() ? m_unit.host_function_count++ : m_unit.modules.size() + code.index;
        if (code.machine_code) *code.machine_code += m_unit.modules.size();
        for (image::alternative& other : code.alternatives) {
          other.index += m_unit.modules.size();
          if (other.machine_code) *other.machine_code += m_unit.modules.size();
        }
        if (finished.is_for_cpu()) m_unit.host.back().functions.push_back(code.symbol);
      }
      m_kernels.record(finished.first, std::move(kernel));
    }
    llvm::append_range(m_unit.modules, finished.lowered.modules);
  }

  const options& m_settings;
  compiled_unit m_unit;
  kernel_list m_kernels;
  llvm::LLVMContext m_context;
  std::vector<prepared_module> m_modules;
  std::vector<job> m_jobs;
};

} // namespace

compiled_unit compile_unit(llvm::ArrayRef<source_module> sources, const options& settings) {
  return unit_builder(settings).build(sources);
}

} // namespace falx::lowering

#pragma once

#include "backends/cuda/module.hpp"
#include "backends/cuda/ptx_template.hpp"
#include "support/growing_list.hpp"

#include <mutex>

namespace falx::backends::cuda {

int attribute_of(CUfunction function, CUfunction_attribute which);

/// One version of a kernel, and what the driver has compiled from it. The first launch is compiled with its launch
/// constants and bounds written in, and so is each launch that differs in those. After too many such specialisations,
/// new kinds of launch share the general code, which is correct for any.
///
/// Any thread may call any member, with the context current. Finding compiled code takes no lock.
class kernel_code {
public:
  /// `text` and `sites` are those of `source.code`, or of one of its alternatives.
  kernel_code(context& where, const selection::device_description& device, const kernel_source& source,
              std::string_view text, const std::vector<image::patch_site>& sites);

  // Unless `may_compile` is set, these two return null where they would have to compile.
  CUfunction function_for(const launch_inputs& launch, bool may_compile);
  CUfunction general_function(unsigned threads, bool may_compile = true);

  /// Makes every later launch use the general code.
  void stay_general() { m_stays_general = true; }
  dependent_launch dependence() const { return m_ptx.dependence(); }

private:
  struct compiled {
    std::unique_ptr<module> owner;
    CUfunction function = nullptr;
    std::uint64_t max_threads = 0;
  };

  struct specialisation {
    launch_constants constants;
    std::optional<launch_bounds> bounds;
    compiled code;
  };

  struct general_code {
    unsigned register_limit; ///< 0 for none. Large work-groups may need one.
    compiled code;
  };

  /// These two return null if the code has not been compiled.
  CUfunction find_specialised(const launch_inputs& launch) const;
  const compiled* find_general(unsigned register_limit) const;

  const compiled* general(unsigned register_limit, bool may_compile);
  /// Returns null if there are too many specialisations already.
  CUfunction specialise(const launch_inputs& launch);
  compiled compile(const std::string& ptx, unsigned register_limit) const;

  context& m_context;
  std::string m_symbol;
  image::ptx_flags m_flags;
  std::uint32_t m_level;
  std::uint64_t m_local_memory_bytes; ///< The most that a launch may ask for.
  ptx_template m_ptx;

  std::atomic<bool> m_stays_general = false;
  /// Held while adding to the lists, so that nothing is compiled twice.
  std::mutex m_compiling;
  growing_list<specialisation> m_specialisations;
  std::atomic<std::size_t> m_specialisation_count = 0;
  growing_list<general_code> m_general;
};

} // namespace falx::backends::cuda

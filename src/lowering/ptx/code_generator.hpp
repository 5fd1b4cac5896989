#pragma once

#include "image/table.hpp"
#include "lowering/options.hpp"
#include "lowering/pipeline.hpp"

#include <llvm/Target/TargetMachine.h>

namespace falx::lowering::ptx {

/// The oldest PTX ISA version that knows the level and has room for the kernel's arguments.
std::uint32_t oldest_isa_version(unsigned level, const image::kernel& described);

struct emitted_ptx {
  std::string text; ///< It still has the marks of marks.hpp.
  std::uint32_t isa_version;
};

/// LLVM's NVPTX back end, for one compute capability and PTX ISA version.
class code_generator {
public:
  code_generator(unsigned level, std::uint32_t isa_version, const options& settings);

  unsigned level() const { return m_level; }
  const llvm::TargetMachine& machine() const { return *m_machine; }
  /// Runs LLVM's passes with this machine's costs.
  pass_runner& passes() { return m_passes; }

  /// Returns the module's PTX, or why there is none, as a clause that can follow the kernel's name.
  ///
  /// LLVM aborts on an intrinsic that the level or the version lacks. So a module with the user's PTX is compiled by
  /// the program falx-ptx, and gets the oldest version, from this generator's on, in which that succeeds.
  llvm::Expected<emitted_ptx> generate(llvm::Module& module);

private:
  llvm::Expected<emitted_ptx> generate_in_child(const llvm::Module& module) const;

  unsigned m_level;
  std::uint32_t m_isa_version;
  const options& m_settings;
  std::unique_ptr<llvm::TargetMachine> m_machine;
  pass_runner m_passes;
};

std::unique_ptr<llvm::TargetMachine> make_ptx_machine(unsigned level, std::uint32_t isa_version, unsigned optimisation);

} // namespace falx::lowering::ptx

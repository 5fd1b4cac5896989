// falx-ptx LEVEL ISA_VERSION OPTIMISATION < MODULE > PTX
//
// Runs LLVM's NVPTX back end in a process of its own, for modules on which it may abort: see code_generator.hpp. If it
// fails, the first line of standard error says why.

#include "lowering/ptx/code_generator.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/Module.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/SourceMgr.h>

int main(int argc, char** argv) {
  using namespace falx::lowering;
  unsigned level = 0;
  std::uint32_t isa_version = 0;
  unsigned optimisation = 0;
  if (argc != 4 || !llvm::to_integer(argv[1], level) || !llvm::to_integer(argv[2], isa_version) ||
      !llvm::to_integer(argv[3], optimisation)) {
    llvm::errs() << "usage: falx-ptx LEVEL ISA_VERSION OPTIMISATION < MODULE > PTX\n";
    return 2;
  }
  llvm::sys::Process::PreventCoreFiles();
  llvm::install_fatal_error_handler([](void*, const char* reason, bool) {
    llvm::errs() << reason << '\n';
    std::_Exit(1);
  });

  llvm::LLVMContext context;
  llvm::SMDiagnostic error;
  const auto module = llvm::parseIRFile("-", error, context);
  if (module == nullptr) {
    error.print("falx-ptx", llvm::errs());
    return 1;
  }
  const auto machine = ptx::make_ptx_machine(level, isa_version, optimisation);
  llvm::outs() << llvm::ExitOnError()(emit(*module, *machine, output_kind::assembly));
}

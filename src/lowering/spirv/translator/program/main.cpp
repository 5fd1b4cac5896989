// falx-spirv: lowering/spirv/outcome.hpp says how it is called.

#include "lowering/spirv/translator/translate.hpp"

#include <llvm/IR/DebugInfo.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/SourceMgr.h>

#include <sys/time.h>
#include <unistd.h>

#include <csignal>

namespace {

using namespace falx::lowering;

/// The back end can also loop for ever. Only the processor's time counts, so a busy machine changes nothing.
void start_time_limit() {
  std::signal(SIGPROF, [](int) {
    constexpr std::string_view cause = "it took more than two minutes\n";
    static_cast<void>(write(STDERR_FILENO, cause.data(), cause.size()));
    _exit(1);
  });
  const itimerval limit{.it_value = {.tv_sec = 120}};
  setitimer(ITIMER_PROF, &limit, nullptr);
}

} // namespace

int main(int argc, char** argv) {
  std::size_t first = 0;
  if (argc < 2 || llvm::StringRef(argv[1]).getAsInteger(10, first)) {
    llvm::errs() << "usage: falx-spirv FIRST_KERNEL [OPTION=VALUE...] < MODULE\n";
    return 2;
  }
  const options settings = parse_options(std::vector<std::string>(argv + 2, argv + argc));
  llvm::sys::Process::PreventCoreFiles();
  const char* back_end_flags[] = {argv[0],
                                  "-spirv-ext=+SPV_KHR_no_integer_wrap_decoration,+SPV_EXT_shader_atomic_float_add"};
  llvm::cl::ParseCommandLineOptions(std::size(back_end_flags), back_end_flags);

  llvm::LLVMContext context;
  llvm::SMDiagnostic error;
  const auto module = llvm::parseIRFile("-", error, context);
  if (module == nullptr) {
    error.print("falx-spirv", llvm::errs());
    return 1;
  }
  llvm::StripDebugInfo(*module);
  pass_runner passes(nullptr);
  const std::vector<kernel> kernels = kernels_of(*module);
  for (const kernel& each : llvm::drop_begin(kernels, std::min(first, kernels.size()))) {
    start_time_limit();
    const spirv::translated result = spirv::translate(each, settings, passes);
    llvm::outs().write(reinterpret_cast<const char*>(&result.facts), sizeof result.facts) << result.bytes;
    llvm::outs().flush();
  }
  // The compiler is waiting, and has no use for the memory that destructors would free.
  _exit(llvm::outs().has_error() ? 1 : 0);
}

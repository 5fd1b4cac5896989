// falx-spirv: lowering/spirv/outcome.hpp says how it is called.

#include "lowering/spirv/translator/translate.hpp"

#include <llvm/IR/DebugInfo.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/Errno.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Target/TargetMachine.h>

#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

namespace {

using namespace falx::lowering;

/// Ends the process after two minutes, because the back end can loop for ever. Only CPU time counts, so the load on the
/// machine does not matter.
void start_time_limit() {
  std::signal(SIGPROF, [](int) {
    constexpr std::string_view cause = "it took more than two minutes\n";
    static_cast<void>(write(STDERR_FILENO, cause.data(), cause.size()));
    _exit(1);
  });
  const itimerval limit{.it_value = {.tv_sec = 120}};
  setitimer(ITIMER_PROF, &limit, nullptr);
}

/// Each kernel gets a process of its own. LLVM 22's back end keeps the ids of blocks in a static table, keyed by the
/// address of their function, and never clears it. A later module would get stale ids wherever an address is reused.
bool translate_in_child(const kernel& source, const options& settings, pass_runner& passes,
                        llvm::raw_fd_ostream& outcomes) {
  const pid_t child = fork();
  if (child == 0) {
    start_time_limit();
    const spirv::translated result = spirv::translate(source, settings, passes);
    outcomes.write(reinterpret_cast<const char*>(&result.facts), sizeof result.facts) << result.bytes;
    outcomes.flush();
    llvm::outs().flush();
    _exit(outcomes.has_error() ? 1 : 0);
  }
  int status = 0;
  if (child < 0 || llvm::sys::RetryAfterSignal(-1, waitpid, child, &status, 0) < 0) {
    std::perror("falx-spirv");
    return false;
  }
  if (WIFSIGNALED(status)) llvm::errs() << strsignal(WTERMSIG(status)) << '\n';
  return status == 0;
}

} // namespace

int main(int argc, char** argv) {
  std::size_t first = 0;
  if (argc < 3 || llvm::StringRef(argv[1]).getAsInteger(10, first)) {
    llvm::errs() << "usage: falx-spirv FIRST_KERNEL OUTCOMES [OPTION=VALUE...] < MODULE\n";
    return 2;
  }
  const options settings = parse_options(std::vector<std::string>(argv + 3, argv + argc));
  std::error_code unwritable;
  llvm::raw_fd_ostream outcomes(argv[2], unwritable);
  if (unwritable) {
    llvm::errs() << "falx-spirv: cannot write " << argv[2] << ": " << unwritable.message() << '\n';
    return 1;
  }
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
  // Registers the targets, once for all kernels.
  make_machine("spirv64-unknown-unknown", "", "", 0);
  std::signal(SIGCHLD, SIG_DFL);
  const bool complete =
      llvm::all_of(llvm::drop_begin(kernels, std::min(first, kernels.size())),
                   [&](const kernel& each) { return translate_in_child(each, settings, passes, outcomes); });
  // Destructors are skipped, because the compiler is waiting and they would only free memory.
  _exit(complete ? 0 : 1);
}

// The command lines of falx and of sycl-ls, which is a link to it.

#include "cli/commands.hpp"
#include "cli/run.hpp"
#include "cli/test.hpp"
#include "runtime/devices/local_machine.hpp"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include <algorithm>
#include <cstdio>

namespace falx::cli {
namespace {

constexpr int usage_status = 2;

selection::machine& open_local(const selection::settings& given) {
  static auto& machine = *new detail::local_machine(given);
  return machine;
}

/// The status to exit with at once, if any: after --help, --version or a mistake.
std::optional<int> parse(CLI::App& app, const std::vector<std::string>& words) {
  try {
    app.parse(std::vector(words.rbegin(), words.rend()));
    return {};
  } catch (const CLI::ParseError& stop) {
    return app.exit(stop) == 0 ? 0 : usage_status;
  }
}

int sycl_ls_main(const std::vector<std::string>& words) {
  CLI::App app{"List the visible SYCL devices in DPC++'s line format. \"falx ls\" tells more.", "sycl-ls"};
  bool verbose = false;
  bool ignore_settings = false;
  app.set_version_flag("--version", "sycl-ls (Falx) " FALX_VERSION);
  app.add_flag("--verbose", verbose, "Add each device's details");
  app.add_flag("--ignore-device-selectors", ignore_settings, "Ignore the masks, the allowlist and sycl.conf");
  if (const auto status = parse(app, words)) return *status;
  return list_for_scripts(verbose, ignore_settings, open_local);
}

CLI::App& add_report(CLI::App& app, const std::string& name, const std::string& purpose, report_options& options) {
  CLI::App& command = *app.add_subcommand(name, purpose);
  const auto named = [](const std::string& path) { return path.empty() ? "the file's name is empty" : ""; };
  command.add_flag("--json", options.json, "Print JSON");
  command.add_option("--machine", options.machine_file, "Answer for the machine where \"falx ls --json\" wrote FILE")
      ->type_name("FILE")
      ->check(named);
  return command;
}

CLI::App& add_run(CLI::App& app, run_options& options, std::string& count) {
  CLI::App& command =
      *app.add_subcommand("run", "Claim free devices, and run any command on them: falx run -- COMMAND");
  command.add_option("--device", options.device, "Which devices, as in FALX_DEVICE (default: that variable, else gpu)")
      ->type_name("SPEC");
  command.add_option("--count", count, "How many devices (default: 1)")->type_name("N");
  command.add_flag("--wait", options.wait, "Wait until enough are free, rather than fail");
  command.footer("The COMMAND and its arguments come last, after --. Its signals and exit status are passed on.\n\n"
                 "Example: mpirun -n 4 falx run -- ./app");
  return *command.prefix_command();
}

/// `loose` is what came after the options, and `rest` starts at the first "--".
int run_main(run_options options, const std::string& count, std::vector<std::string> loose,
             std::vector<std::string> rest) {
  const selection::setting count_given("--count", count);
  options.count = count_given.number(count_given.value);
  if (options.count == 0) count_given.reject(count, "asks for nothing: write 1 or more");

  if (loose.empty() && !rest.empty()) rest.erase(rest.begin());
  const bool unknown_option = !loose.empty() && loose.front().starts_with('-');
  options.command = std::move(loose);
  options.command.insert(options.command.end(), rest.begin(), rest.end());
  if (options.command.empty() || unknown_option) {
    const std::string fault = unknown_option ? "there is no option " + options.command.front() : "no command was given";
    std::fprintf(stderr, "falx: %s: write falx run [--device SPEC] [--count N] [--wait] -- COMMAND\n", fault.c_str());
    return usage_status;
  }
  const selection::settings given = current_settings();
  selection::inventory devices(open_local(given), given);
  run(devices, options);
}

CLI::App& add_test(CLI::App& app, test_options& options, std::string& timeout) {
  CLI::App& command = *app.add_subcommand("test", "Run self-checking kernels on a device, and report what fails");
  command.add_option("DEVICE", options.device, "As in FALX_DEVICE (default: the device that a program would choose)")
      ->type_name("");
  command.add_flag("--json", options.json, "Print JSON");
  command.add_option("--timeout", timeout, "How long one check may take (default: " + timeout + ")")
      ->type_name("SECONDS");
  return command;
}

int test_main(test_options options, const std::string& timeout) {
  const selection::setting timeout_given("--timeout", timeout);
  options.timeout_seconds = timeout_given.number(timeout_given.value);
  if (options.timeout_seconds == 0) timeout_given.reject(timeout, "leaves no time: write 1 or more");
  const selection::settings given = current_settings();
  selection::inventory devices(open_local(given), given);
  return test_device(devices, options);
}

int falx_main(std::vector<std::string> words) {
  CLI::App app{"Show the SYCL devices, say which one a program gets and why, hand devices out, and test them.", "falx"};
  app.set_version_flag("--version", "falx " FALX_VERSION);
  app.require_subcommand(0, 1);
  app.footer("FALX_DEVICE asks for a device: gpu, \"gpu,cpu\", cuda:1, gpu:free. See \"man falx\".");

  report_options report;
  run_options running;
  std::string count = "1";
  const CLI::App& ls =
      add_report(app, "ls", "List the devices, the hidden ones, and drivers that are missing or broken", report);
  CLI::App& explain =
      add_report(app, "explain", "Say which device a program would choose, and why each other one lost", report);
  explain.add_option("PROGRAM", report.program, "It is read, not run (default: a program that runs anywhere)")
      ->type_name("");
  const CLI::App& run = add_run(app, running, count);
  test_options testing;
  std::string timeout = std::to_string(testing.timeout_seconds);
  const CLI::App& test = add_test(app, testing, timeout);
  const CLI::App& env =
      *app.add_subcommand("env", "Print shell lines that offer Falx under other SYCL compilers' names");

  // The command's own words are not for the parser to interpret.
  const auto dashes = !words.empty() && words.front() == "run" ? std::ranges::find(words, "--") : words.end();
  std::vector<std::string> rest(dashes, words.end());
  words.erase(dashes, words.end());
  if (const auto status = parse(app, words)) return *status;

  if (ls) return list_devices(report, open_local);
  if (explain) return explain_choice(report, open_local);
  if (run) return run_main(running, count, run.remaining(), std::move(rest));
  if (test) return test_main(testing, timeout);
  if (env) return print_shell_lines();
  std::fputs(app.help().c_str(), stderr);
  return usage_status;
}

} // namespace
} // namespace falx::cli

int main(int argc, char** argv) {
  const std::vector<std::string> words(argv + 1, argv + argc);
  try {
    return std::string_view(argv[0]).ends_with("sycl-ls") ? falx::cli::sycl_ls_main(words)
                                                          : falx::cli::falx_main(words);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "falx: %s\n", error.what());
    return 1;
  }
}

#include "cli/commands.hpp"

#include "backends/registry.hpp"
#include "cli/binary.hpp"
#include "cli/json.hpp"
#include "cli/listing.hpp"
#include "errors/fail.hpp"
#include "selection/explanation.hpp"
#include "selection/text.hpp"
#include "selection/warnings.hpp"

#include <unistd.h>

#include <cstdio>
#include <cstdlib>

namespace falx::cli {
namespace {

using namespace selection;

void warn(const std::vector<std::string>& lines) {
  for (const std::string& line : lines) fmt::print(stderr, "falx: {}\n", line);
}

bool wants_colour() {
  const char* const refusal = std::getenv("NO_COLOR");
  const char* const terminal = std::getenv("TERM");
  return isatty(STDOUT_FILENO) != 0 && (refusal == nullptr || *refusal == '\0') &&
         (terminal == nullptr || std::string_view(terminal) != "dumb");
}

/// The default selector's choice on this machine or a saved one, with every back end loaded. It claims nothing.
class survey {
public:
  survey(const report_options& options, const binary& target, machine_opener open_local)
      : m_settings(current_settings(target.folder)), m_saved(read_saved(options.machine_file)),
        source(m_saved ? *m_saved : open_local(m_settings)), devices(source, m_settings) {
    devices.load_all();
    claims elsewhere;
    observed_claims here;
    const situation now{devices, target.images, m_saved ? elsewhere : here};
    const request wanted = m_settings.steering.value_or(any_device());
    record = explain(now, wanted, decide(now, wanted));
  }

private:
  static std::optional<described_machine> read_saved(const std::string& path) {
    if (path.empty()) return {};
    return parse_machine(read_small_file(path, "--machine"), path, backends::registry());
  }

  const settings m_settings;
  std::optional<described_machine> m_saved;

public:
  machine& source;
  inventory devices;
  explanation record;
};

std::string shell_quoted(std::string_view text) {
  std::string quoted = "'";
  for (const char c : text) quoted += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return quoted + "'";
}

} // namespace

std::string tool_folder() { return real_folder_of("/proc/self/exe"); }

void print(const std::string& text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0) return;
  // A reader that has seen enough, as in `falx ls | head -1`, is no fault.
  if (errno != EPIPE) fail(sycl::errc::runtime, "cannot write the output: {}", std::generic_category().message(errno));
}

settings current_settings(const std::string& program_folder) {
  return read_settings(
      backends::registry(), [](const char* name) { return std::getenv(name); },
      find_config_file(program_folder, tool_folder()));
}

int list_devices(const report_options& options, machine_opener open_local) {
  survey found(options, {}, open_local);
  print(options.json ? listing_json(found.source, found.devices, found.record)
                     : listing_text(found.devices, found.record, wants_colour()));
  const auto unmatched = unmatched_settings(found.devices);
  warn(unmatched);
  if (found.record.chosen.empty() && unmatched.empty())
    warn({found.record.request + " matches no usable device; \"falx explain\" says why"});
  return EXIT_SUCCESS;
}

int explain_choice(const report_options& options, machine_opener open_local) {
  const binary target = options.program.empty() ? binary{} : read_binary(options.program);
  const survey found(options, target, open_local);
  print(options.json ? explanation_json(found.record) : found.record.text + "\n");
  if (!target.missing_libraries.empty())
    warn({fmt::format("{} links {}, which cannot be found: any kernels there are not counted", options.program,
                      join(target.missing_libraries, ", "))});
  if (!found.record.chosen.empty()) return EXIT_SUCCESS;
  warn({found.record.request + " matches no usable device, so the program would throw errc::runtime"});
  return EXIT_FAILURE;
}

int list_for_scripts(bool verbose, bool ignore_settings, machine_opener open_local) {
  const settings given = ignore_settings ? settings{backends::registry()} : current_settings();
  inventory devices(open_local(given), given);
  print(sycl_ls_text(devices, verbose));
  if (devices.visible().empty()) devices.load_all();
  warn(unmatched_settings(devices));
  if (given.allowlist || !given.masks.empty())
    warn({"the list is filtered by " + hiding_settings(given) + "; \"falx ls\" shows what is hidden"});
  return EXIT_SUCCESS;
}

int print_shell_lines() {
  const std::string folder = tool_folder();
  const std::string compat = folder.substr(0, folder.rfind('/')) + "/lib/falx/compat";
  if (compat.find(':') != compat.npos)
    fail(sycl::errc::runtime, "{} holds a colon, which no search path can: move the installation", compat);
  const std::pair<std::string_view, std::string> additions[] = {{"PATH", compat + "/bin"},
                                                                {"LIBRARY_PATH", compat + "/lib"},
                                                                {"LD_LIBRARY_PATH", compat + "/lib"},
                                                                {"CMAKE_PREFIX_PATH", compat}};
  for (const auto& [name, path] : additions)
    print(fmt::format("export {0}={1}\"${{{0}:+:${0}}}\";\n", name, shell_quoted(path)));
  print("# To apply these: eval \"$(falx env)\"\n");
  return EXIT_SUCCESS;
}

} // namespace falx::cli

#include "cli/test.hpp"

#include "cli/checks_program.hpp"
#include "cli/commands.hpp"
#include "cli/json.hpp"
#include "errors/fail.hpp"
#include "selection/explanation.hpp"
#include "selection/text.hpp"

#include <sys/utsname.h>

#include <cstdio>

namespace falx::cli {
namespace {

using namespace selection;

std::vector<std::pair<std::string, std::string>> facts_about(const listed_device& device) {
  const device_description& facts = *device.description;
  utsname system{};
  uname(&system);
  return {{"id", device.id},
          {"name", facts.name},
          {"vendor", facts.vendor},
          {"model", fmt::format("{:04x}:{:04x}", facts.vendor_id, facts.hardware.device_id)},
          {"level", fmt::format("{} {}", facts.target->name, facts.target->level_name(facts.level))},
          {"platform", device.platform->name},
          {"driver", facts.driver_version},
          {"system", fmt::format("{} {} {}", system.sysname, system.release, system.machine)}};
}

std::string line_for(const check_result& result) {
  constexpr std::string_view labels[] = {"pass", "FAIL", "skip", "----"};
  return fmt::format("{}  {}{}{}\n", labels[static_cast<unsigned>(result.outcome)], result.name,
                     result.details.empty() ? "" : ": ", result.details);
}

/// It repeats the failures, so that it is complete by itself.
std::string summary_of(const test_report& report, const explanation& record) {
  std::vector<std::vector<std::string>> rows{{"falx", FALX_VERSION}};
  for (const auto& [key, value] : report.facts) rows.push_back({key, value});
  for (const std::string& label : record.settings) rows.push_back({"setting", label});
  for (const std::string& warning : record.warnings) rows.push_back({"warning", warning});
  for (const check_result& result : report.results)
    if (result.outcome == check_outcome::fail) rows.push_back({"failed", result.name + ": " + result.details});
  const std::size_t left = report.count(check_outcome::not_run);
  return fmt::format("\nReport\n  {}\n\n{} {}: {} passed, {} failed, {} skipped{}\n", join(align(rows), "\n  "),
                     record.chosen, report.passed() ? "passes" : "FAILS", report.count(check_outcome::pass),
                     report.count(check_outcome::fail), report.count(check_outcome::skip),
                     left == 0 ? "" : fmt::format(", {} not run", left));
}

} // namespace

int test_device(inventory& devices, const test_options& options) {
  // The choice is that of a program with code for every device, so a card that the checks lack code for still wins.
  const program runs_anywhere;
  observed_claims board;
  const situation now{devices, runs_anywhere, board};
  const request wanted = parse_device_request(setting("DEVICE", options.device), devices.settings.known)
                             .value_or(devices.settings.steering.value_or(any_device()));
  const decision made = decide(now, wanted);
  if (made.chosen == nullptr) load_for_failure(devices, wanted);
  const explanation record = explain(now, wanted, made);
  if (made.chosen == nullptr) fail(sycl::errc::runtime, "{}", record.text);

  test_report report{facts_about(*made.chosen)};
  const auto take = [&](const check_result& result) {
    report.results.push_back(result);
    if (!options.json) print(line_for(result));
  };
  if (!options.json) print(fmt::format("Testing {} ({})\n\n", made.chosen->id, made.chosen->description->name));
  try {
    const checks_program checks(tool_folder(), *made.chosen);
    report.facts.emplace_back("kernels", checks.origin());
    checks.run(std::chrono::seconds(options.timeout_seconds), take);
  } catch (const std::exception& error) {
    take({"code for the device", check_outcome::fail, error.what()});
  }
  print(options.json ? test_json(report, record) : summary_of(report, record));
  return report.passed() ? EXIT_SUCCESS : EXIT_FAILURE;
}

} // namespace falx::cli

#include "cli/run.hpp"

#include "cli/binding.hpp"
#include "errors/fail.hpp"
#include "selection/explanation.hpp"
#include "selection/names.hpp"
#include "selection/text.hpp"
#include "selection/warnings.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <thread>

namespace falx::cli {
namespace {

using namespace selection;
using device_list = std::vector<const listed_device*>;

/// Makes each decision take one more device, where `free` alone would give the same one again.
class further_claims final : public claims {
public:
  explicit further_claims(claims& board) : m_board(board) {}

  bool take(const std::string& key) override {
    if (std::ranges::find(m_taken, key) != m_taken.end() || !m_board.take(key)) return false;
    m_taken.push_back(key);
    return true;
  }

private:
  claims& m_board;
  std::vector<std::string> m_taken;
};

/// Up to `count` devices, best first.
device_list take(inventory& devices, const request& wanted, std::uint32_t count, claims& board) {
  const program any_program;
  further_claims further(board);
  device_list taken;
  while (taken.size() < count) {
    const listed_device* const next = decide({devices, any_program, further}, wanted).chosen;
    if (next == nullptr) break;
    taken.push_back(next);
  }
  return taken;
}

/// Returns a line for each device, for an error message. A claimed device's line names the holder.
std::string account_of(inventory& devices, const request& wanted) {
  const program any_program;
  observed_claims board;
  const situation now{devices, any_program, board};
  load_for_failure(devices, wanted);
  const explanation record = explain(now, wanted, decide(now, wanted));
  std::vector<std::vector<std::string>> rows;
  for (const device_verdict& device : record.devices) {
    const bool free = device.verdict == verdict::chosen || device.verdict == verdict::outranked;
    rows.push_back({listed_id(device), device.name, free ? "free" : device.reason});
  }
  auto lines = align(rows);
  for (const backend_note& note : record.backends) lines.push_back(text_of(note));
  return "\n  " + join(lines, "\n  ");
}

device_list claim(inventory& devices, request wanted, const run_options& options, machine_claims& board) {
  for (auto& alternative : wanted.alternatives)
    for (pattern& item : alternative) item.free = true;

  claims all_free;
  if (const std::size_t there = take(devices, wanted, options.count, all_free).size(); there < options.count)
    fail(sycl::errc::runtime, "{} matches {} device{}, and the command needs {}{}", wanted.label, there,
         there == 1 ? "" : "s", options.count, account_of(devices, wanted));

  for (bool first = true;; first = false) {
    device_list taken = take(devices, wanted, options.count, board);
    if (taken.size() == options.count) return taken;
    // Holding some while waiting for the rest could deadlock with another process that does the same.
    board.release_all();
    if (!options.wait)
      fail(sycl::errc::runtime, "{} leaves {} free, and the command needs {}: add --wait to wait for more{}",
           wanted.label, taken.size(), options.count, account_of(devices, wanted));
    if (first)
      fmt::print(stderr, "falx: waiting for {} free of {}{}\n", options.count, wanted.label,
                 account_of(devices, wanted));
    // The period varies by process, so that two waiting processes do not keep colliding.
    std::this_thread::sleep_for(std::chrono::milliseconds(100 + getpid() % 97));
  }
}

/// Returns nothing if neither --device nor a setting names a device, and there is no GPU.
std::optional<request> request_of(inventory& devices, const run_options& options) {
  if (auto named = parse_device_request(setting("--device", options.device), devices.settings.known)) return named;
  if (devices.settings.steering) return devices.settings.steering;
  if (options.count == 1 && devices.visible({.type = device_type::gpu}).empty()) return {};
  return devices_matching("\"gpu\"", {.type = device_type::gpu});
}

/// Runs the command without a claim. With no GPU to hand out, it shares the CPU with every other process.
[[noreturn]] void run_unclaimed(inventory& devices, const run_options& options) {
  const program any_program;
  claims none;
  const situation now{devices, any_program, none};
  const request wanted = any_device();
  const decision made = decide(now, wanted);
  if (made.chosen == nullptr) fail(sycl::errc::runtime, "no device is visible{}", account_of(devices, wanted));
  for (const std::string& line : warnings_for(now, wanted, made)) fmt::print(stderr, "falx: {}\n", line);
  supervise(options.command, {});
}

/// Adds the variables that make a back end's driver show just its own ones among `devices`.
void add_vendor_mask(const backend_descriptor& backend, const device_list& devices, variable_list& variables) {
  const vendor_mask_support& support = *backend.vendor_mask;
  std::vector<std::string> entries;
  std::vector<std::string> numbers;
  for (const listed_device* device : devices) {
    if (device->backend != &backend) continue;
    if (!device->description->uuid && device->description->mask_entry.empty())
      fail(sycl::errc::runtime, "the driver gives no UUID for {}, so it cannot be handed on", device->id);
    numbers.push_back(std::to_string(entries.size()));
    entries.push_back(support.entry_for(*device->description));
  }
  variables.emplace_back(support.variable, join(entries, ","));
  if (!support.inner_variable.empty()) variables.emplace_back(support.inner_variable, join(numbers, ","));
}

} // namespace

variable_list variables_for(const device_list& devices, inventory& machine) {
  const settings& given = machine.settings;
  variable_list variables;
  for (const backend_descriptor* backend : machine.backends())
    if (backend->vendor_mask &&
        !(backend->vendor_mask->only_where_present && machine.description(*backend).platforms.empty()))
      add_vendor_mask(*backend, devices, variables);

  // A driver that has applied its mask numbers the remaining devices from 0.
  std::map<const backend_descriptor*, unsigned> counts;
  std::vector<std::string> ids;
  std::vector<std::string> root_ids;
  for (const listed_device* device : devices) {
    const unsigned number = counts[device->backend]++;
    ids.push_back(device->backend->vendor_mask ? fmt::format("{}:{}", device->backend->name, number) : device->id);
    root_ids.push_back(ids.back().substr(0, ids.back().find('.')));
  }
  // Naming the back end alone leaves rank mapping to spread a launcher's processes over the GPUs.
  const bool one_masked_backend = counts.size() == 1 && devices.front()->backend->vendor_mask;
  variables.emplace_back("FALX_DEVICE",
                         one_masked_backend ? std::string(devices.front()->backend->name) : join(ids, ","));

  // ONEAPI_DEVICE_SELECTOR hides the other devices of a back end that has no vendor mask. The masks that are in force
  // are rewritten too, because they may use the numbers that have just changed.
  bool set_oneapi = std::ranges::any_of(
      devices, [](const listed_device* d) { return !d->backend->vendor_mask && !d->backend->is_host; });
  for (const mask& in_force : given.masks) {
    const std::string& name = in_force.source.name;
    if (name == "ONEAPI_DEVICE_SELECTOR") set_oneapi = true;
    if (name == "SYCL_DEVICE_FILTER") variables.emplace_back(name, join(ids, ","));
    if (name.ends_with("_VISIBILITY_MASK")) variables.emplace_back(name, join(root_ids, ";"));
  }
  if (set_oneapi) variables.emplace_back("ONEAPI_DEVICE_SELECTOR", join(ids, ";"));
  return variables;
}

void run(inventory& devices, const run_options& options) {
  const auto wanted = request_of(devices, options);
  if (!wanted) run_unclaimed(devices, options);

  machine_claims board;
  const device_list taken = claim(devices, *wanted, options, board);
  variable_list variables = variables_for(taken, devices);
  variables.emplace_back(machine_claims::loan_variable, board.loan());
  if (devices.settings.explain)
    for (const listed_device* device : taken)
      fmt::print(stderr, "falx: {} claims {} ({})\n", wanted->label, device->id, device->description->name);
  bind_unless_bound(cores_near(taken, "/sys"));
  supervise(options.command, variables);
}

} // namespace falx::cli

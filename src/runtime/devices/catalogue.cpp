#include "runtime/devices/catalogue.hpp"

#include "backends/registry.hpp"
#include "errors/fail.hpp"
#include "runtime/common/checker.hpp"
#include "runtime/registry/registry.hpp"
#include "selection/explanation.hpp"
#include "selection/warnings.hpp"
#include "support/check.hpp"
#include "support/optimisations.hpp"

#include <dlfcn.h>
#include <pthread.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>

namespace falx::detail {
namespace {

void read_disabled_optimisations() try {
  if (const char* const names = std::getenv("FALX_DISABLE")) support::disable_optimisations(names);
} catch (const std::invalid_argument& error) {
  fail(sycl::errc::invalid, "{}", error.what());
}

constinit std::atomic<bool> has_catalogue = false;

selection::settings settings_of_process() {
  has_catalogue = true;
  // A checked program has one device, so no setting may hide that or ask for another.
  if (active_checker != nullptr)
    return selection::read_settings(backends::registry(), [](const char*) -> const char* { return nullptr; }, {});
  Dl_info libfalx{};
  dladdr(reinterpret_cast<void*>(&settings_of_process), &libfalx);
  const auto file = selection::find_config_file(selection::real_folder_of("/proc/self/exe"),
                                                selection::real_folder_of(libfalx.dli_fname));
  return selection::read_settings(backends::registry(), [](const char* name) { return std::getenv(name); }, file);
}

} // namespace

bool install_checker(checker& installed) noexcept {
  if (!has_catalogue) active_checker = &installed;
  return !has_catalogue;
}

catalogue& catalogue::instance() {
  static catalogue& only = *new catalogue;
  return only;
}

catalogue::catalogue() : m_settings(settings_of_process()) {
  read_disabled_optimisations();
  // In the child of a fork, drop the parent's claims, and renew the lock, which a thread that is gone may have held.
  pthread_atfork(nullptr, nullptr, [] {
    catalogue& self = instance();
    std::construct_at(&self.m_mutex);
    self.m_claims.release_all();
    self.m_default_device = nullptr;
  });
}

std::vector<device_impl*> catalogue::visible(const selection::pattern& wanted) {
  const std::lock_guard lock(m_mutex);
  std::vector<device_impl*> found;
  for (const selection::listed_device* listed : m_inventory.visible(wanted)) found.push_back(&impl_for(*listed));
  for (const std::string& line : selection::unmatched_settings(m_inventory)) say_once(line);
  return found;
}

device_impl& catalogue::choose(const selection::request* wanted) {
  const std::lock_guard lock(m_mutex);
  const selection::situation now = situation();
  if (wanted == nullptr && m_default_device != nullptr) return *m_default_device;

  const selection::request& request = resolve(wanted);
  const selection::decision made = selection::decide(now, request);
  if (made.chosen == nullptr) selection::load_for_failure(m_inventory, request);
  if (m_settings.explain) say_once(selection::explain(now, request, made).text);
  if (made.chosen == nullptr) fail(sycl::errc::runtime, "{}", selection::explain(now, request, made).text);
  for (const std::string& line : selection::warnings_for(now, request, made)) say_once(line);

  device_impl& chosen = impl_for(*made.chosen);
  if (wanted == nullptr) m_default_device = &chosen;
  return chosen;
}

device_impl& catalogue::choose_by_scores(const std::vector<int>& scores) {
  const std::lock_guard lock(m_mutex);
  const auto top = std::ranges::max_element(scores);
  const selection::listed_device* const chosen =
      top == scores.end() || *top < 0 ? nullptr : m_inventory.visible().at(top - scores.begin());
  if (scores.empty()) m_inventory.load_all();
  if (m_settings.explain) say_once(selection::explain_scores(situation(), scores, chosen).text);
  if (chosen == nullptr) fail(sycl::errc::runtime, "{}", selection::explain_scores(situation(), scores, chosen).text);
  return impl_for(*chosen);
}

device_impl& catalogue::choose_within(const platform_impl& platform) {
  if (platform.devices.size() == 1) return *platform.devices.front();
  const std::lock_guard lock(m_mutex);
  const selection::situation now = situation();
  if (const selection::request& steered = resolve(nullptr); &steered != &m_any_device) {
    const selection::listed_device* const chosen = selection::decide(now, steered).chosen;
    if (chosen != nullptr && chosen->platform == &platform.description) return impl_for(*chosen);
  }
  const selection::pattern members{.backend = &platform.backend,
                                   .platform_number = listing_of(*platform.devices.front()).platform_number};
  return impl_for(*selection::decide(now, selection::devices_matching({}, members)).chosen);
}

int catalogue::score(const selection::request* wanted, device_impl& device) {
  const std::lock_guard lock(m_mutex);
  return selection::score(situation(), resolve(wanted), listing_of(device.root()));
}

explanation catalogue::explain(const selection::request* wanted) {
  const std::lock_guard lock(m_mutex);
  const selection::situation now = situation();
  const selection::request& request = resolve(wanted);
  const selection::decision made = selection::decide(now, request);
  if (made.chosen == nullptr) selection::load_for_failure(m_inventory, request);
  return selection::explain(now, request, made);
}

void catalogue::set_default(std::optional<selection::request> wanted) {
  const std::lock_guard lock(m_mutex);
  m_default_request = std::move(wanted);
  m_default_device = nullptr;
}

selection::situation catalogue::situation() {
  if (const std::uint64_t generation = registry_generation(); m_program_generation != generation) {
    selection::program images;
    for_each_kernel([&](const image::kernel& kernel) { images.add(kernel); });
    m_program = std::move(images);
    m_program_generation = generation;
    m_default_device = nullptr;
  }
  return {m_inventory, m_program, m_claims};
}

const selection::request& catalogue::resolve(const selection::request* wanted) const {
  if (active_checker != nullptr) return m_any_device; // The checker's device stands in for whichever is wanted.
  if (wanted != nullptr) return *wanted;
  if (m_default_request) return *m_default_request;
  return m_settings.steering ? *m_settings.steering : m_any_device;
}

device_impl& catalogue::impl_for(const selection::listed_device& listed) {
  if (std::ranges::find(m_entries, &listed, &entry::listed) == m_entries.end()) add_platform_of(listed);
  return *std::ranges::find(m_entries, &listed, &entry::listed)->impl;
}

void catalogue::add_platform_of(const selection::listed_device& member) {
  platform_impl& platform = m_platforms.emplace_back(*member.backend, *member.platform);
  for (const selection::listed_device& listed : m_inventory.devices(*member.backend)) {
    if (listed.platform != member.platform || listed.standing != selection::standing::visible) continue;
    m_entries.push_back(
        {&listed, std::make_unique<device_impl>(m_machine.driver_of(*listed.description), platform, listed.id)});
    platform.devices.push_back(m_entries.back().impl.get());
  }
}

const selection::listed_device& catalogue::listing_of(const device_impl& root) const {
  for (const entry& known : m_entries)
    if (known.impl.get() == &root) return *known.listed;
  FALX_UNREACHABLE();
}

void catalogue::say_once(const std::string& text) {
  if (std::ranges::find(m_said, text) != m_said.end()) return;
  m_said.push_back(text);
  std::fputs(("falx: " + text + "\n").c_str(), stderr);
}

} // namespace falx::detail

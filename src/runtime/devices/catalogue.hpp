#pragma once

#include "runtime/devices/device_impl.hpp"
#include "runtime/devices/local_machine.hpp"
#include "selection/decision.hpp"

#include <falx/explanation.hpp>

#include <deque>

namespace falx::detail {

/// This process's devices, and its choices among them. Any thread may call any member. A null request stands for the
/// default selector's.
class catalogue {
public:
  /// Reads the settings on first use, and throws `errc::invalid` each time if they do not parse. Loads no driver.
  static catalogue& instance();

  /// In listing order.
  std::vector<device_impl*> visible(const selection::pattern& wanted = {});

  /// Throws `errc::runtime`, with the whole record, if nothing meets the request.
  device_impl& choose(const selection::request* wanted);
  /// For a user's selector, which gave these scores to the devices of `visible()`. Throws as `choose` does.
  device_impl& choose_by_scores(const std::vector<int>& scores);
  /// See `preferred_device`.
  device_impl& choose_within(const platform_impl& platform);

  int score(const selection::request* wanted, device_impl& device);
  explanation explain(const selection::request* wanted);
  /// Overrides the default request. With nothing, the settings steer the default again.
  void set_default(std::optional<selection::request> wanted);

private:
  struct entry {
    const selection::listed_device* listed;
    std::unique_ptr<device_impl> impl;
  };

  catalogue();

  /// Returns the inputs of a decision, with the program's images as they are now.
  selection::situation situation();
  const selection::request& resolve(const selection::request* wanted) const;
  device_impl& impl_for(const selection::listed_device& listed);
  void add_platform_of(const selection::listed_device& member);
  const selection::listed_device& listing_of(const device_impl& root) const;
  /// Writes to standard error, unless it has written the same before.
  void say_once(const std::string& text);

  std::mutex m_mutex;
  const selection::settings m_settings;
  local_machine m_machine{m_settings};
  selection::inventory m_inventory{m_machine, m_settings};
  selection::machine_claims m_claims;

  selection::program m_program;
  std::optional<std::uint64_t> m_program_generation;

  const selection::request m_any_device = selection::any_device();
  std::optional<selection::request> m_default_request;
  /// Null until chosen for the present program and request.
  device_impl* m_default_device = nullptr;

  std::deque<platform_impl> m_platforms;
  std::vector<entry> m_entries;
  std::vector<std::string> m_said;
};

} // namespace falx::detail

#pragma once

#include "backends/registry.hpp"
#include "cases.hpp"
#include "cli/json.hpp"
#include "selection/explanation.hpp"

#include <sycl/exception.hpp>

/// The server, with a note of which back ends have been read.
struct watched_server : falx::selection::machine {
  static falx::selection::described_machine read() {
    static const auto server = falx::cli::parse_machine(falx::selection::read_small_file(TEST_DATA "/server.json", ""),
                                                        "", falx::backends::registry());
    return server;
  }
  const falx::selection::backend_description& backend(const falx::selection::backend_descriptor& which) override {
    if (const auto place = std::string_view("cho").find(which.name[0]); place < loaded.size() && which.name != "hip")
      loaded[place] = which.name[0];
    return data.backend(which);
  }
  std::vector<const falx::selection::device_description*>
  parts(const falx::selection::device_description& whole) override {
    return data.parts(whole);
  }
  std::vector<falx::selection::device_description>& cuda() { return data.backends["cuda"].platforms[0].devices; }
  std::vector<falx::selection::device_description>& opencl(int platform) {
    return data.backends["opencl"].platforms.at(platform).devices;
  }

  falx::selection::described_machine data = read();
  /// The initials of cuda, host and opencl, or dashes.
  std::string loaded = "---";
};

/// A process on the server. Change the machine and the program before asking anything.
struct scene {
  explicit scene(const variable_map& variables = {}, const std::optional<std::string>& config_text = {},
                 const falx::selection::registry& known = falx::backends::registry())
      : settings(falx::selection::read_settings(
            known, [&](const char* name) { return variables.contains(name) ? variables.at(name).c_str() : nullptr; },
            config_text ? std::optional(falx::selection::config_file{"sycl.conf", *config_text}) : std::nullopt)) {}

  falx::selection::situation now() { return {devices, images, *board}; }
  falx::selection::request default_request() const { return settings.steering.value_or(falx::selection::any_device()); }

  std::string choice(const falx::selection::request& wanted) {
    const auto* const chosen = decide(now(), wanted).chosen;
    return chosen == nullptr ? "errc::runtime" : chosen->description->name;
  }
  std::string choice() { return choice(default_request()); }

  std::string visible() {
    std::vector<std::string> names;
    for (const auto* device : devices.visible()) names.push_back(device->description->name);
    return names.empty() ? "none" : falx::selection::join(names, " ");
  }

  /// With every back end loaded, as the tools have them.
  falx::explanation record() {
    devices.load_all();
    return explain(now(), default_request(), decide(now(), default_request()));
  }

  watched_server server;
  falx::selection::program images;
  falx::selection::claims no_claims;
  falx::selection::claims* board = &no_claims;
  falx::selection::settings settings;
  falx::selection::inventory devices{server, settings};
};

/// The text of the `errc::invalid` that the action throws.
std::string refusal(const auto& action) {
  try {
    action();
  } catch (const sycl::exception& error) {
    return error.code() == sycl::errc::invalid ? error.what() : "the wrong code";
  }
  return "nothing was thrown";
}

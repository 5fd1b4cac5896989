#pragma once

#include <string>
#include <vector>

namespace falx {

enum class verdict : int {
  chosen,
  outranked, ///< It would do, and another device is preferred.
  unmatched, ///< It is not what was asked for.
  claimed,   ///< A free device was asked for, and another process has this one.
  no_code,   ///< The program holds no kernel that it can run.
  hidden,    ///< A mask or the allowlist keeps it out of `get_devices()`.
  dropped    ///< It can never run Falx's code, or is a second route to a card.
};

struct device_verdict {
  std::string id; ///< As in "cuda:1"; empty for a device that has no number.
  std::string backend;
  std::string type;
  std::string name;
  falx::verdict verdict = falx::verdict::dropped;
  std::string reason;
};

/// A back end that is missing, broken or not loaded.
struct backend_note {
  std::string backend;
  std::string what;
  std::string remedy; ///< May be empty.
};

/// The record of one choice of a device: what `falx explain`, FALX_EXPLAIN=1 and exceptions print.
struct explanation {
  std::string request; ///< The selector or setting that asked.
  std::string chosen;  ///< The device's id; empty where nothing meets the request.
  std::string program; ///< What its kernels were built for.
  /// The settings that counted, vendors' masks included, and those that were passed over, each with the reason.
  std::vector<std::string> settings;
  std::vector<std::string> ignored_settings;
  /// In listing order.
  std::vector<device_verdict> devices;
  std::vector<backend_note> backends;
  /// What a program prints on standard error when it makes this choice.
  std::vector<std::string> warnings;
  /// All of the above but the warnings, for people.
  std::string text;
};

} // namespace falx

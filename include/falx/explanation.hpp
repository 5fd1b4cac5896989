#pragma once

#include <sycl/detail/hide_macros.inc>

#include <string>
#include <vector>

namespace falx {

enum class verdict : int {
  chosen,
  outranked, ///< It is suitable, but another device ranks higher.
  unmatched, ///< It is not what was asked for.
  claimed,   ///< A free device was asked for, and another process has this one.
  no_code,   ///< The program holds no kernel that it can run.
  hidden,    ///< A mask or the allowlist keeps it out of `get_devices()`.
  dropped    ///< It cannot run Falx's code, or it is a GPU that another back end already provides.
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

/// Explains one device selection. `falx explain`, FALX_EXPLAIN=1 and exception messages print this.
struct explanation {
  std::string request; ///< The selector or setting that made the request.
  std::string chosen;  ///< The device's id; empty where nothing meets the request.
  std::string program; ///< The targets that the program's kernels were built for.
  /// The settings that affected the choice, including vendors' masks, and those that were ignored, each with the
  /// reason.
  std::vector<std::string> settings;
  std::vector<std::string> ignored_settings;
  /// The devices are in the order in which `sycl-ls` lists them.
  std::vector<device_verdict> devices;
  std::vector<backend_note> backends;
  /// What a program prints on standard error when it makes this choice.
  std::vector<std::string> warnings;
  /// A human-readable form of all the above except the warnings.
  std::string text;
};

} // namespace falx

#include <sycl/detail/restore_macros.inc>

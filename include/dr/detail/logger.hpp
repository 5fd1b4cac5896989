#pragma once

// A log for programs' own messages, silent until it is given a file. It needs {fmt}.

#include <fmt/format.h>

#include <ostream>

namespace dr {

class logger {
public:
  void set_file(std::ostream& file) { file_ = &file; }

  template <typename... Args> void debug(fmt::format_string<Args...> format, Args&&... args) {
    if (file_ != nullptr) *file_ << fmt::format(format, std::forward<Args>(args)...) << std::flush;
  }

private:
  std::ostream* file_ = nullptr;
};

inline constinit logger drlog;

} // namespace dr

#define DRLOG(format, ...) ::dr::drlog.debug(format "\n" __VA_OPT__(, ) __VA_ARGS__)

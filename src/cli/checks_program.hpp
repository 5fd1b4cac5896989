#pragma once

// The program that holds the kernels of `falx test`. src/checks/main.cpp says how it is called.

#include "cli/test_report.hpp"
#include "selection/listed_device.hpp"

#include <chrono>
#include <functional>
#include <memory>

namespace falx::cli {

class checks_program {
public:
  /// Takes the installed program if it has code for the device, and otherwise has falx++ build one from the installed
  /// source. Throws `errc::runtime`, with the remedy, if neither gives code.
  checks_program(const std::string& tool_folder, const selection::listed_device& device);

  /// Says where its code came from.
  const std::string& origin() const { return m_origin; }

  /// Runs every check, and gives each result to `take` as soon as it is known. A check that crashes, or that outlasts
  /// `limit`, fails, and the rest run in a new process.
  void run(std::chrono::seconds limit, const std::function<void(const check_result&)>& take) const;

private:
  struct folder_remover {
    void operator()(const std::string* path) const noexcept;
  };

  void build(const std::string& compiler, const std::string& source);

  const selection::listed_device& m_device;
  std::unique_ptr<const std::string, folder_remover> m_scratch;
  std::string m_path;
  std::string m_origin = "built in";
};

} // namespace falx::cli

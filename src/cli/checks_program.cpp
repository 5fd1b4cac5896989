#include "cli/checks_program.hpp"

#include "cli/binary.hpp"
#include "cli/child.hpp"
#include "errors/fail.hpp"
#include "selection/text.hpp"

#include <unistd.h>

#include <cstdio>
#include <filesystem>

namespace falx::cli {
namespace {

/// After this many, the device is taken to be dead, so that the command still ends within a minute.
constexpr unsigned most_hangs = 2;

bool has_code(const std::string& program, const selection::device_description& device) {
  return access(program.c_str(), X_OK) == 0 &&
         read_binary(program).images.coverage_on(device) != selection::coverage::none;
}

/// Returns the end of what a process wrote to standard error, as one line.
std::string last_words(const child_process& process) {
  constexpr std::size_t most = 600;
  std::string text = process.errors();
  if (text.size() > most) text = "..." + text.substr(text.size() - most);
  std::ranges::replace_if(text, [](unsigned char c) { return c < ' '; }, ' ');
  const std::string_view trimmed = selection::trim(text);
  return trimmed.empty() ? "" : fmt::format("; it printed: {}", trimmed);
}

check_result result_in(std::string_view line, const std::string& name) {
  if (line == "pass") return {name, check_outcome::pass};
  if (selection::consume(line, "skip")) return {name, check_outcome::skip, std::string(line)};
  selection::consume(line, "fail");
  return {name, check_outcome::fail, std::string(line)};
}

} // namespace

void checks_program::folder_remover::operator()(const std::string* path) const noexcept {
  std::error_code ignored;
  std::filesystem::remove_all(*path, ignored);
  delete path;
}

checks_program::checks_program(const std::string& tool_folder, const selection::listed_device& device)
    : m_device(device) {
  const std::string resources = tool_folder.substr(0, tool_folder.rfind('/')) + "/lib/falx";
  m_path = resources + "/falx-checks";
  if (!has_code(m_path, *device.description)) build(tool_folder + "/falx++", resources + "/checks/main.cpp");
}

void checks_program::build(const std::string& compiler, const std::string& source) {
  const selection::device_description& facts = *m_device.description;
  const std::string flag = "-fsycl-targets=" + facts.target->flag_for({facts.level, facts.isa_version});
  const std::string lack = fmt::format("the checks have no {} for {}", facts.target->code_name, m_device.id);
  for (const std::string& needed : {compiler, source})
    if (access(needed.c_str(), F_OK) != 0)
      fail(sycl::errc::runtime, "{}, and cannot be built with {}, since there is no {}: install Falx's compiler", lack,
           flag, needed);

  std::string folder = std::filesystem::temp_directory_path() / "falx-test-XXXXXX";
  if (mkdtemp(folder.data()) == nullptr)
    fail(sycl::errc::runtime, "{}, and {} cannot be made ({}): set TMPDIR to a folder in which to build them", lack,
         folder, std::generic_category().message(errno));
  m_scratch.reset(new std::string(folder));
  m_path = folder + "/falx-checks";
  m_origin = "built just now with " + flag;
  fmt::print(stderr, "falx: building the checks with {}\n", flag);
  child_process building({compiler, "-std=c++20", "-O2", flag, source, "-o", m_path}, {});
  while (building.read_line(std::chrono::hours(1))) {
  }
  building.stop();
  if (access(m_path.c_str(), F_OK) != 0)
    fail(sycl::errc::runtime, "{}, and falx++ {} failed:\n{}", lack, flag, selection::trim(building.errors()));
  if (!has_code(m_path, facts))
    fail(sycl::errc::runtime, "{}, and falx++ {} made none: {}\n{}", lack, flag,
         read_binary(m_path).images.shortfall_on(facts), selection::trim(building.errors()));
}

void checks_program::run(std::chrono::seconds limit, const std::function<void(const check_result&)>& take) const {
  const std::string names = output_of({m_path}, {});
  std::optional<child_process> worker;
  unsigned hangs = 0;
  std::size_t number = 0;
  for (const std::string_view name : selection::terms(names, '\n')) {
    check_result result{std::string(name), check_outcome::fail};
    if (hangs == most_hangs) {
      take({result.name, check_outcome::not_run, "the device has hung twice"});
      continue;
    }
    if (!worker)
      worker.emplace(std::vector{m_path, std::to_string(number)}, variable_list{{"FALX_DEVICE", m_device.id}});
    ++number;
    if (const std::optional<std::string> line = worker->read_line(limit)) {
      result = result_in(*line, result.name);
    } else if (worker->has_closed_output()) {
      result.details = "the process " + worker->stop();
    } else {
      result.details = fmt::format("it hung, and was stopped after {} s", limit.count());
      ++hangs;
    }
    if (result.outcome == check_outcome::fail) {
      result.details += last_words(*worker);
      worker.reset();
    }
    take(result);
  }
}

} // namespace falx::cli

// The log of calls, and the failures put into them.

#include "machine.hpp"

#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <mutex>

namespace stand_in {
namespace {

struct counts {
  std::mutex mutex;
  long all = 0;
  bool ended = false;
  std::map<std::string, long> by_name;
};

/// Never destroyed, since exit handlers still call the driver.
counts& tally() {
  static auto* const one = new counts;
  return *one;
}

[[gnu::constructor]] void announce() { log("loaded"); }

} // namespace

std::atomic<long> live = 0;

void log(const std::string& line) {
  const char* path = std::getenv("STAND_IN_OPENCL_LOG");
  if (std::FILE* file = path != nullptr ? std::fopen(path, "a") : nullptr) {
    std::fprintf(file, "%s\n", line.c_str());
    std::fclose(file);
  }
}

void shut_down() { tally().ended = true; }

bool fails(const char* call, const std::string& details) {
  const std::string name = call;
  log(details.empty() ? name : name + ' ' + details);
  const auto is_named_in = [&](const char* variable) {
    const char* value = std::getenv(variable);
    return value != nullptr && value == name;
  };
  if (is_named_in("STAND_IN_OPENCL_CRASH")) std::raise(SIGSEGV);
  while (is_named_in("STAND_IN_OPENCL_HANG")) pause();
  const std::scoped_lock lock(tally().mutex);
  if (tally().ended) return true;
  const long number = ++tally().all;
  const long number_by_name = ++tally().by_name[name];
  const char* wanted = std::getenv("STAND_IN_OPENCL_FAIL");
  return wanted != nullptr &&
         (wanted == name || wanted == std::to_string(number) || wanted == name + ':' + std::to_string(number_by_name));
}

} // namespace stand_in

long stand_in_opencl_live_objects() { return stand_in::live; }

long stand_in_opencl_restart_count() {
  auto& tally = stand_in::tally();
  const std::scoped_lock lock(tally.mutex);
  const long made = tally.all;
  tally.all = 0;
  tally.by_name.clear();
  return made;
}

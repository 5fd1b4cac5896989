#include "session.hpp"

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <ctime>

namespace bench {
namespace {

/// The clock's time, or the process's processor time if FALX_BENCH_CPU_TIME is set.
double seconds() {
  static const bool counts_processor = std::getenv("FALX_BENCH_CPU_TIME") != nullptr;
  if (counts_processor) return static_cast<double>(std::clock()) / CLOCKS_PER_SEC;
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

} // namespace

bool session::wants(const std::string& name) const {
  return wanted_.empty() || std::find(wanted_.begin(), wanted_.end(), name) != wanted_.end();
}

double session::time(const std::function<void()>& submit) {
  constexpr double shortest_batch = 0.004;
  constexpr double budget = 0.1;
  const auto time_batch = [&](int calls) {
    const double start = seconds();
    for (int call = 0; call < calls; ++call) submit();
    wait();
    return seconds() - start;
  };

  time_batch(1); // Warm up, so that compiling the kernel and faulting in its pages are not timed.
  int calls = 1;
  while (time_batch(calls) < shortest_batch) calls *= 2;
  std::vector<double> batches;
  for (double spent = 0; batches.size() < 3 || spent < budget; spent += batches.back())
    batches.push_back(time_batch(calls));
  std::sort(batches.begin(), batches.end());
  return batches[batches.size() / 2] / calls;
}

void session::report(const std::string& name, double value, bool correct, const char* unit) {
  if (correct)
    std::printf("%s\t%g\t%s\n", name.c_str(), value, unit);
  else
    std::printf("%s\twrong\n", name.c_str());
  std::fflush(stdout);
  release_all();
}

void session::announce(const std::string& device_name) { std::printf("device\t%s\n", device_name.c_str()); }

} // namespace bench

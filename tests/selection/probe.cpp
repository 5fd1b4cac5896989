// A program that does what its arguments say, in order, and prints what it got.

#include <falx/selection.hpp>
#include <sycl/sycl.hpp>

#include <dlfcn.h>
#include <unistd.h>

#include <fstream>
#include <iostream>

namespace {

/// The name that cases.tsv gives it. The stand-in CUDA driver's GPUs differ only in their UUIDs. HIP's are R0, R1...
std::string short_name(const sycl::device& device) {
  if (device.is_host()) return "H";
  if (device.get_backend() == sycl::backend::opencl) return device.get_info<sycl::info::device::name>();
  if (device.get_backend() == sycl::backend::hip) return "R" + device.get_info<sycl::info::device::name>().substr(13);
  return "N" + std::to_string(device.get_info<sycl::ext::intel::info::device::uuid>()[0] - 0xa0);
}

template <typename Selector> std::string choice(const Selector& selector, const std::string& prefix = "") {
  try {
    return prefix + short_name(sycl::device(selector));
  } catch (const sycl::exception& error) {
    if (error.code() != sycl::errc::runtime) throw;
    std::cerr << error.what() << '\n';
    return "errc::runtime";
  }
}

std::string table_row() {
  const std::string chosen = choice(sycl::default_selector_v);
  std::string visible;
  for (const sycl::device& device : sycl::device::get_devices()) visible += " " + short_name(device);
  return "visible" + (visible.empty() ? " none" : visible) + "; default " + chosen;
}

std::string use_default_queue() {
  sycl::queue q;
  int* const host = sycl::malloc_host<int>(1, q.get_context());
  int* const device = sycl::malloc_device<int>(1, q);
  q.copy(host, device, 1).wait();
  sycl::free(device, q);
  sycl::free(host, q);
  return short_name(q.get_device());
}

/// The child has started when this returns. It outlives this process, until its input ends.
void leave_child() {
  int started[2];
  if (pipe(started) != 0) std::abort();
  const bool parent = fork() != 0;
  close(started[1]);
  if (char none = 0; parent && read(started[0], &none, 1) == 0) return;
  std::cin.ignore();
  _exit(0);
}

void perform(const std::string& step, const std::string& argument) {
  const auto say = [](const std::string& text) { std::cout << text + '\n' << std::flush; };
  if (step == "row") say(table_row());
  if (step == "default") say(choice(sycl::default_selector_v));
  if (step == "cpu")
    say(choice(sycl::cpu_selector_v) + choice(sycl::cpu_selector()) + choice(sycl::aspect_selector(sycl::aspect::cpu)));
  if (step == "gpu") say(choice(sycl::gpu_selector_v));
  if (step == "scores") say(choice([](const sycl::device& d) { return sycl::default_selector_v(d); }));
  if (step == "filter") say(choice(sycl::ext::oneapi::filter_selector(argument), "selects "));
  if (step == "request") say(choice(falx::selector(argument)));
  if (step == "set") falx::set_default_device(argument);
  if (step == "queue") say(use_default_queue());
  if (step == "open" && dlopen(argument.c_str(), RTLD_NOW) == nullptr) say(dlerror());
  if (step == "libraries") std::cout << std::ifstream("/proc/self/maps").rdbuf();
  if (step == "fork") leave_child();
  if (step == "hold") std::cin.ignore();
}

} // namespace

int main(int argc, char** argv) try {
  for (const std::string& word : std::vector<std::string>(argv + 1, argv + argc))
    perform(word.substr(0, word.find('=')), word.substr(word.find('=') + 1));
} catch (const sycl::exception& error) {
  std::cout << (error.code() == sycl::errc::invalid ? "errc::invalid" : "another error") << '\n';
  std::cerr << error.what() << '\n';
  return 1;
}

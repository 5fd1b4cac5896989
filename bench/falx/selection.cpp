// The time to choose a device, after the first choice has loaded the drivers.

#include "../harness/sycl_session.hpp"

#include <falx/selection.hpp>

template <typename Choose> static void time_choice(bench::sycl_session& s, const char* name, Choose choose) {
  if (!s.wants(name)) return;
  const sycl::device first = choose();
  bool same = true;
  const double seconds = s.time([&] { same &= choose() == first; });
  s.report(name, seconds, same);
}

int main(int argc, char** argv) {
  bench::sycl_session s(argc, argv);
  const char* const type = s.is_gpu() ? "gpu:0" : "cpu:0";
  time_choice(s, "choose_default", [] { return sycl::device(); });
  time_choice(s, "choose_by_type",
              [&] { return sycl::device(s.is_gpu() ? sycl::gpu_selector_v : sycl::cpu_selector_v); });
  time_choice(s, "choose_by_aspect",
              [] { return sycl::device(sycl::aspect_selector(sycl::aspect::usm_device_allocations)); });
  time_choice(s, "choose_by_request", [] { return sycl::device(falx::selector("gpu:fp64,cpu")); });
  time_choice(s, "choose_by_filter", [&] { return sycl::device(sycl::ext::oneapi::filter_selector(type)); });
  time_choice(s, "choose_by_score",
              [] { return sycl::device([](const sycl::device& d) { return d.is_gpu() ? 1 : 0; }); });
}

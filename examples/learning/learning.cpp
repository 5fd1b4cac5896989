// A first look at devices: the default one, the built-in selectors, and a selector of one's own.

#include <falx/selection.hpp>
#include <sycl/sycl.hpp>

#include <iostream>

template <typename Selector> static void try_selector(const char* title, const Selector& selector) {
  std::cout << title << ": ";
  try {
    const sycl::device device(selector);
    std::cout << falx::device_id(device) << ", " << device.get_info<sycl::info::device::name>() << '\n';
  } catch (const sycl::exception& error) {
    if (error.code() != sycl::errc::runtime) throw;
    std::cout << "there is none\n";
  }
}

/// The top score wins, and a negative one never does. This takes the device with double precision that has the most
/// compute units.
static int most_units(const sycl::device& device) {
  if (!device.has(sycl::aspect::fp64)) return -1;
  return static_cast<int>(device.get_info<sycl::info::device::max_compute_units>());
}

int main() try {
  const sycl::device device;
  std::cout << "The default device is " << device.get_info<sycl::info::device::name>() << ", by "
            << device.get_info<sycl::info::device::vendor>() << ", with "
            << device.get_info<sycl::info::device::max_compute_units>() << " compute units and "
            << (device.get_info<sycl::info::device::global_mem_size>() >> 20) << " MiB.\n\n";

  try_selector("default", sycl::default_selector_v);
  try_selector("cpu", sycl::cpu_selector_v);
  try_selector("gpu", sycl::gpu_selector_v);
  try_selector("host", sycl::host_selector());
  try_selector("my own", most_units);

  std::cout << "\nWhy: " << falx::explain().text << '\n';
} catch (const sycl::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}

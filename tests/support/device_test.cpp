// The main function of every program of the device suite. A test is named "suite.name/DEVICE", as in
// "usm.copies_bytes/cuda_0", so `--gtest_filter='*/host_0'` picks a device, as ONEAPI_DEVICE_SELECTOR does.

#include "support/device_test.hpp"

#include "support/driver_faults.hpp"

#include <algorithm>
#include <functional>
#include <iostream>
#include <string>

namespace falx::test {
namespace {

struct declared_test {
  const char* suite;
  const char* name;
  const char* file;
  int line;
  device_body body;
};

std::vector<declared_test>& declared_tests() {
  static std::vector<declared_test> tests;
  return tests;
}

class function_test final : public testing::Test {
public:
  explicit function_test(std::function<void()> body) : body_(std::move(body)) {}
  void TestBody() override { body_(); }

private:
  std::function<void()> body_;
};

class function_factory final : public testing::internal::TestFactoryBase {
public:
  explicit function_factory(std::function<void()> body) : body_(std::move(body)) {}
  testing::Test* CreateTest() override { return new function_test(body_); }

private:
  std::function<void()> body_;
};

void register_test(const char* suite, const std::string& name, const char* file, int line, std::function<void()> body) {
  // RegisterTest would give the fixture an identity that differs from TEST's where GoogleTest is a shared library.
  testing::internal::MakeAndRegisterTestInfo(suite, name.c_str(), nullptr, nullptr, {file, line},
                                             testing::internal::GetTestTypeId(), nullptr, nullptr,
                                             new function_factory(std::move(body)));
}

void fail_for_each(const sycl::exception_list& errors) {
  for (const std::exception_ptr& error : errors) {
    try {
      std::rethrow_exception(error);
    } catch (const std::exception& caught) {
      ADD_FAILURE() << "unhandled asynchronous error: " << caught.what();
    }
  }
}

void run_on(const sycl::device& device, const declared_test& test) {
  const std::string_view fault = driver_fault(std::string(test.suite) + "." + test.name,
                                              device.get_platform().get_info<sycl::info::platform::name>(),
                                              device.get_info<sycl::info::device::driver_version>());
  if (!fault.empty()) GTEST_SKIP() << "a fault of the driver: " << fault;
  sycl::queue q(device, fail_for_each);
  test.body(q);
  q.wait_and_throw();
}

struct backend_entry {
  sycl::backend backend;
  const char* name;
  const char* when_absent;
};

constexpr backend_entry backends[] = {
    {sycl::backend::cuda, "cuda", "no NVIDIA GPU is visible; `falx ls` says why"},
    {sycl::backend::hip, "hip", "no AMD GPU is visible; `falx ls` says why"},
    {sycl::backend::host, "host", "the host device is hidden; `falx ls` says why"},
    {sycl::backend::opencl, "opencl", "no OpenCL device that takes SPIR-V is visible; `falx ls` says why"}};

void register_backend(const backend_entry& entry, const std::vector<sycl::device>& devices) {
  int count = 0;
  for (const sycl::device& device : devices) {
    if (device.get_backend() != entry.backend) continue;
    const std::string label = entry.name + ("_" + std::to_string(count++));
    if (!GTEST_FLAG_GET(list_tests))
      std::cout << label << " is " << device.get_info<sycl::info::device::name>() << " ("
                << device.get_platform().get_info<sycl::info::platform::name>() << ")\n";
    for (const declared_test& test : declared_tests())
      register_test(test.suite, test.name + ("/" + label), test.file, test.line, [=] { run_on(device, test); });
  }
  if (count == 0)
    register_test("absent", std::string("every_test/") + entry.name, __FILE__, __LINE__,
                  [=] { GTEST_SKIP() << entry.when_absent; });
}

} // namespace

bool add_device_test(const char* suite, const char* name, const char* file, int line, device_body body) {
  declared_tests().push_back({suite, name, file, line, body});
  return true;
}

} // namespace falx::test

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  const std::vector<sycl::device> devices = sycl::device::get_devices();
  if (devices.empty()) {
    std::cerr << "no device is visible, so nothing can be tested; `falx ls` says why\n";
    return 1;
  }
  for (const auto& entry : falx::test::backends) falx::test::register_backend(entry, devices);
  return RUN_ALL_TESTS();
}

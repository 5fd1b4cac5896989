// Fuzzes the parser of sycl.conf, and the choice of a device under the parsed settings.

#include "selection/scene.hpp"
#include "support/check.hpp"

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  try {
    scene({}, std::string(data, size)).record();
  } catch (const sycl::exception& error) {
    FALX_CHECK(error.code() == sycl::errc::invalid);
  }
  return 0;
}

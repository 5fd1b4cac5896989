// Fuzzes each selection variable's parser, and the choice of a device that follows. The first byte picks the parser.

#include "selection/scene.hpp"
#include "support/check.hpp"

using namespace falx::selection;

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  constexpr const char* names[] = {"FALX_DEVICE",
                                   "ONEAPI_DEVICE_SELECTOR",
                                   "SYCL_DEVICE_ALLOWLIST",
                                   "ACPP_VISIBILITY_MASK",
                                   "SYCL_DEVICE_FILTER",
                                   "COMPUTECPP_TARGET",
                                   "SYCL_BE",
                                   "LOCAL_RANK",
                                   "filter_selector"};
  if (size == 0) return 0;
  const std::string name = names[static_cast<unsigned char>(data[0]) % std::size(names)];
  const std::string value(data + 1, size - 1);
  try {
    scene s({{name, value}});
    const request wanted =
        name == "filter_selector" ? parse_filter_selector(setting(name, value), s.settings.known) : s.default_request();
    const listed_device* const lazily = decide(s.now(), wanted).chosen;
    s.record();
    FALX_CHECK(decide(s.now(), wanted).chosen == lazily);
  } catch (const sycl::exception& error) {
    FALX_CHECK(error.code() == sycl::errc::invalid && std::string_view(error.what()).starts_with(name));
  }
  return 0;
}

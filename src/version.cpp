#include <falx/version.hpp>

const char* falx::version() noexcept { return FALX_VERSION; }

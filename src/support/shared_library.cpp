#include "support/shared_library.hpp"

#include <dlfcn.h>

namespace falx::support {

shared_library::shared_library(const char* name) : handle_(dlopen(name, RTLD_LAZY | RTLD_LOCAL | RTLD_NODELETE)) {
  if (handle_ == nullptr) throw library_error(dlerror());
}

void* shared_library::address_of(const char* symbol) const noexcept { return dlsym(handle_, symbol); }

void* shared_library::required_address_of(const char* symbol) const {
  if (void* address = address_of(symbol)) return address;
  const char* reason = dlerror();
  throw library_error(reason != nullptr ? reason : std::string("undefined symbol: ") + symbol);
}

} // namespace falx::support

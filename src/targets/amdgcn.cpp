#include "targets/descriptor.hpp"

namespace falx::targets {

descriptor describe_amdgcn() {
  return {.id = image::target::amdgcn,
          .spellings = "hip (not built yet)",
          .recognise = [](std::string_view /*name*/) { return std::optional<spelling>(); },
          .built_by_default = false,
          .macros = [](unsigned /*level*/) { return macro_values{}; }};
}

} // namespace falx::targets

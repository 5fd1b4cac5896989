#include "backends/cuda/refinement_policy.hpp"

#include "errors/fail.hpp"
#include "support/text.hpp"

#include <cstdlib>

namespace falx::backends::cuda {

bool is_sampled() {
  constexpr unsigned period = 2048;
  constexpr unsigned run = 64;
  [[gnu::tls_model("initial-exec")]] thread_local constinit unsigned launches = 0;
  return launches++ % period < run;
}

bool refines_at_once() {
  const char* const setting = std::getenv("FALX_SPECIALIZE");
  std::string word = support::lower_case(setting != nullptr ? setting : "");
  std::erase_if(word,
                [](char letter) { return std::string_view(" \t\r\n\"'").find(letter) != std::string_view::npos; });
  if (!word.empty() && word != "auto" && word != "always")
    fail(sycl::errc::invalid,
         "FALX_SPECIALIZE=\"{:.64}\": write auto or always. FALX_DISABLE=stable-arguments switches specialising off",
         setting);
  return word == "always";
}

} // namespace falx::backends::cuda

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

refining requested_refining() {
  const char* const setting = std::getenv("FALX_SPECIALIZE");
  std::string word = support::lower_case(setting != nullptr ? setting : "");
  std::erase_if(word,
                [](char letter) { return std::string_view(" \t\r\n\"'").find(letter) != std::string_view::npos; });
  if (!word.empty() && word != "auto" && word != "always" && word != "stress")
    fail(
        sycl::errc::invalid,
        "FALX_SPECIALIZE=\"{:.64}\": write auto, always or stress. FALX_DISABLE=stable-arguments switches specialising "
        "off",
        setting);
  return word == "always" ? refining::always : word == "stress" ? refining::stress : refining::automatic;
}

} // namespace falx::backends::cuda

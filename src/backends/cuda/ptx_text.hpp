#pragma once

// Searches in PTX that is about to be patched. A patch that missed its place could give wrong results, so each throws.

#include "errors/fail.hpp"

#include <string_view>

namespace falx::backends::cuda {

[[noreturn]] inline void refuse_ptx(std::string_view fault, std::string_view text) {
  fail(sycl::errc::build, "cannot fit a kernel's PTX to its launch: {} \"{}\". Please report this as a bug in Falx",
       fault, text);
}

/// Where `directive` ends, on the first line that it starts.
inline std::size_t end_of_directive(std::string_view ptx, std::string_view directive, std::size_t from = 0) {
  for (std::size_t at = ptx.find(directive, from); at != std::string_view::npos; at = ptx.find(directive, at + 1))
    if (at == 0 || ptx[at - 1] == '\n') return at + directive.size();
  refuse_ptx("no line starts with", directive);
}

} // namespace falx::backends::cuda

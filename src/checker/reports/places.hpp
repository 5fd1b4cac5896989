#pragma once

// A place is a call chain, in a kernel or on the host. The host's are symbolised only when a report needs them.

#include "image/checked_abi.hpp"

#include <span>
#include <string>
#include <vector>

namespace falx::checking {

/// 0 is an unknown place.
using place = std::uint32_t;

struct frame {
  std::string function;
  /// If `line` is 0, this is a program or a library, with an offset.
  std::string file;
  unsigned line = 0;
  unsigned column = 0;

  std::string location() const;
};

/// Copies the chain, since its library may be closed before a report needs it.
place place_of(const image::checked_frame* innermost);
/// The innermost comes first.
place place_of(std::span<void* const> return_addresses);
/// The calling thread's stack.
place current_place();

/// The frames that a report shows, innermost first: the user's, and the library function that the first of those calls.
const std::vector<frame>& frames_of(place where);
/// The innermost frame of the user's, or else any frame. It is null if there is none.
const frame* users_frame(place where);

} // namespace falx::checking

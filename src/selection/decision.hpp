#pragma once

// The selector's step: a function of the machine, the program's images, the settings and the request.

#include "selection/claims.hpp"
#include "selection/inventory.hpp"
#include "selection/program.hpp"

namespace falx::selection {

/// Everything that a decision depends on, except the request.
struct situation {
  selection::inventory& inventory;
  const selection::program& program;
  selection::claims& claims;
};

struct decision {
  /// Null where nothing meets the request.
  const listed_device* chosen = nullptr;
  /// The index of the alternative that `chosen` meets, or the number of alternatives if nothing was chosen.
  std::size_t alternative = 0;
};

/// Loads only the back ends that could change the outcome. Where the request says `free`, claims what it chooses.
/// Throws `errc::invalid` for a UUID prefix that several devices have.
decision decide(const situation& given, const request& wanted);

/// The devices of the back ends loaded so far that one alternative accepts, best first, claimed or not.
std::vector<const listed_device*> ranked_matches(const situation& given, const request& wanted,
                                                 std::size_t alternative);

/// The request as a score function: greatest for the device that `decide` chooses, and negative for one that it never
/// could choose.
int score(const situation& given, const request& wanted, const listed_device& device);

/// Whether the two are GPUs of one model that differ only in their place in the listing.
bool tie(const program& images, const listed_device& left, const listed_device& right);

} // namespace falx::selection

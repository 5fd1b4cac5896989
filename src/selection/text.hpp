#pragma once

// Small operations on text. Letter case is ASCII's, whatever the locale.

#include "support/text.hpp"

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace falx::selection {

using support::lower_case;
using support::trim;

/// Without surrounding space and one pair of surrounding quotes.
std::string_view unquote(std::string_view text);
bool same_letters(std::string_view left, std::string_view right);
bool contains_letters(std::string_view text, std::string_view part);
/// Removes `prefix`, in any letter case, and the space after it. False, with nothing removed, if it is not there.
bool consume(std::string_view& text, std::string_view prefix);
bool is_digits(std::string_view text);

/// The trimmed pieces between separators, empty ones included.
std::vector<std::string_view> split(std::string_view text, char separator);
/// As `split`, without the empty ones.
std::vector<std::string_view> terms(std::string_view text, char separator);
std::string join(const std::vector<std::string>& pieces, std::string_view separator);

/// A user's text made fit for one line of a message: cut short, and with unprintable bytes escaped.
std::string excerpt(std::string_view text);

/// The choice that `word` is likely a misspelling of; empty if there is none.
std::string_view nearest(std::string_view word, std::span<const std::string_view> choices);

/// One line for each row, with the columns aligned.
std::vector<std::string> align(const std::vector<std::vector<std::string>>& rows);

} // namespace falx::selection

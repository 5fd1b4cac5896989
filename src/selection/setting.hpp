#pragma once

// The value of one variable or argument, with its origin, and the helpers that the grammars use to read or reject it.

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace falx::selection {

inline constexpr std::size_t max_value_bytes = 64 * 1024;

class setting {
public:
  enum class form : std::uint8_t { variable, call };

  /// `place` is "file:line", or empty. Throws `errc::invalid` if the text is over `max_value_bytes`.
  setting(std::string_view variable, std::string_view text, std::string place = {}, form kind = form::variable);

  /// As in `FALX_DEVICE=gpu (./sycl.conf:3)` or `filter_selector("gpu")`.
  std::string label() const;

  /// Throws `errc::invalid`. `fault` says what is wrong with `part`, and how to mend it.
  [[noreturn]] void reject(std::string_view part, std::string_view fault) const;
  /// Rejects a word that is not `wanted`, and suggests the nearest of `choices`, or else lists them.
  [[noreturn]] void reject_word(std::string_view word, std::string_view wanted,
                                std::span<const std::string_view> choices) const;

  /// A decimal number below 2^31. Rejects anything else.
  std::uint32_t number(std::string_view part) const;
  /// The value as on or off. Rejects anything else.
  bool flag() const;

  std::string name;
  /// Without surrounding space and quotes.
  std::string value;
  std::string origin;

private:
  form m_form;
};

} // namespace falx::selection

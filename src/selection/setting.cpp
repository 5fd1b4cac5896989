#include "selection/setting.hpp"

#include "errors/fail.hpp"
#include "selection/names.hpp"
#include "selection/text.hpp"

#include <limits>

namespace falx::selection {

setting::setting(std::string_view variable, std::string_view text, std::string place, form kind)
    : name(variable), origin(std::move(place)), m_form(kind) {
  if (text.size() > max_value_bytes)
    fail(sycl::errc::invalid, "{}{}: the value has {} bytes, over the limit of 64 KiB: shorten it", name,
         origin.empty() ? "" : " (" + origin + ")", text.size());
  value = unquote(text);
}

std::string setting::label() const {
  if (m_form == form::call) return name + "(\"" + excerpt(value) + "\")";
  return name + "=" + excerpt(value) + (origin.empty() ? "" : " (" + origin + ")");
}

void setting::reject(std::string_view part, std::string_view fault) const {
  fail(sycl::errc::invalid, "{}: \"{}\" {}", label(), excerpt(part), fault);
}

void setting::reject_word(std::string_view word, std::string_view wanted,
                          std::span<const std::string_view> choices) const {
  const std::string_view likely = nearest(word, choices);
  if (!likely.empty()) reject(word, fmt::format("is not {}: did you mean \"{}\"?", wanted, likely));
  reject(word, fmt::format("is not {}: write one of {}", wanted, join({choices.begin(), choices.end()}, ", ")));
}

std::uint32_t setting::number(std::string_view part) const {
  if (!is_digits(part)) reject(part, "is not a number: write decimal digits alone, counting from 0");
  const auto parsed = whole_number(part, 10);
  if (!parsed || *parsed > std::numeric_limits<std::int32_t>::max())
    reject(part, "is too large: write a number below 2147483648");
  return *parsed;
}

bool setting::flag() const {
  static constexpr std::string_view words[] = {"off", "on", "0", "1", "false", "true", "no", "yes"};
  for (std::size_t i = 0; i < std::size(words); ++i)
    if (same_letters(value, words[i])) return i % 2 == 1;
  reject(value, "is not a switch: write on or off, or 1 or 0");
}

} // namespace falx::selection

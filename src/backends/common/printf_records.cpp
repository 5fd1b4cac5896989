#include "backends/common/printf_records.hpp"

#include "image/spirv_abi.hpp"

#include <algorithm>
#include <bit>
#include <cstdio>
#include <utility>

namespace falx::backends {
namespace {

using image::format_conversion;

/// One record's format and arguments, read in order.
class record {
public:
  explicit record(std::span<const std::uint64_t> words) : m_rest(words), m_floats(next_word()) {}

  void print(std::string& out) {
    const std::string format = next_text();
    for (const char* at = format.c_str(); *at != '\0';) {
      if (*at != '%') {
        out += *at++;
        continue;
      }
      const format_conversion conversion(at + 1);
      if (conversion.takes_value())
        convert(with_numbers({at, conversion.end}), conversion.letter, out);
      else if (conversion.letter == '%')
        out += '%';
      at = conversion.end;
    }
  }

private:
  std::uint64_t next_word() {
    if (m_rest.empty()) return 0;
    return std::exchange(m_rest, m_rest.subspan(1)).front();
  }

  std::string next_text() {
    const auto* letters = reinterpret_cast<const char*>(m_rest.data());
    std::string text(letters, std::find(letters, letters + m_rest.size_bytes(), '\0'));
    m_rest = m_rest.subspan(std::min(text.size() / 8 + 1, m_rest.size()));
    return text;
  }

  bool next_is_float() { return (std::exchange(m_floats, m_floats >> 1) & 1) != 0; }

  /// Replaces each `*` in a conversion specification with the next argument.
  std::string with_numbers(std::string text) {
    for (std::size_t star = 0; (star = text.find('*')) < text.size() - 1;) {
      next_is_float();
      const auto number = static_cast<int>(next_word());
      if (number < 0 && text[star - 1] == '.')
        text.erase(star - 1, 2);
      else
        text.replace(star, 1, std::to_string(number));
    }
    return text;
  }

  void convert(std::string conversion, char letter, std::string& out) {
    const bool is_float = next_is_float();
    const auto is = [&](std::string_view letters) { return letters.find(letter) != std::string_view::npos; };
    if (letter == 's') {
      std::erase(conversion, 'l');
      return append(out, conversion, next_text().c_str());
    }
    const std::uint64_t word = next_word();
    if (is("fFeEgGaA")) {
      std::erase(conversion, 'L');
      append(out, conversion,
             is_float ? std::bit_cast<float>(static_cast<std::uint32_t>(word)) : std::bit_cast<double>(word));
    } else if (letter == 'p') {
      append(out, conversion, reinterpret_cast<void*>(word));
    } else if (is("diouxXbBc")) {
      if (conversion.find_first_of("ljztL") == std::string::npos)
        return append(out, conversion, static_cast<int>(word));
      append(out, conversion, word);
    } else {
      out += conversion;
    }
  }

  template <typename T> static void append(std::string& out, const std::string& conversion, T value) {
    const int length = std::snprintf(nullptr, 0, conversion.c_str(), value);
    if (length <= 0) return;
    const std::size_t start = out.size();
    out.resize(start + length);
    std::snprintf(&out[start], length + 1, conversion.c_str(), value);
  }

  std::span<const std::uint64_t> m_rest;
  std::uint64_t m_floats;
};

} // namespace

record_texts read_records(std::span<const std::uint64_t> words) {
  record_texts result;
  while (!words.empty()) {
    const std::size_t length = std::clamp<std::size_t>(static_cast<std::uint32_t>(words[0]), 1, words.size());
    record one(words.subspan(1, length - 1));
    if (words[0] >> 32 == 0)
      one.print(result.output);
    else if (result.first_failure.empty())
      one.print(result.first_failure);
    words = words.subspan(length);
  }
  return result;
}

} // namespace falx::backends

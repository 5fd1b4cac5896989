#pragma once

namespace falx::image {

/// One of a printf format's conversions, as both the device and the host read it.
struct format_conversion {
  static constexpr int absent = -1;
  static constexpr int from_argument = -2;

  const char* length = nullptr; ///< Where its letters for the value's size start.
  const char* end = nullptr;
  char letter = 0; ///< 0 where the format ends first.
  int width = absent;
  int precision = absent;

  /// `text` follows a percent sign.
  constexpr explicit format_conversion(const char* text) : end(text) {
    while (*end == '-' || *end == '+' || *end == ' ' || *end == '#' || *end == '0' || *end == '\'') ++end;
    width = read_number(absent);
    if (*end == '.') {
      ++end;
      precision = read_number(0);
    }
    length = end;
    while (*end == 'h' || *end == 'l' || *end == 'j' || *end == 'z' || *end == 't' || *end == 'L') ++end;
    letter = *end;
    if (letter != 0) ++end;
  }

  constexpr bool takes_value() const { return letter != 0 && letter != '%'; }

private:
  constexpr int read_number(int otherwise) {
    if (*end == '*') {
      ++end;
      return from_argument;
    }
    if (*end < '0' || *end > '9') return otherwise;
    int value = 0;
    for (; *end >= '0' && *end <= '9'; ++end) value = value < 100'000'000 ? value * 10 + (*end - '0') : value;
    return value;
  }
};

} // namespace falx::image

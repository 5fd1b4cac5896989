// printf for PTX kernels. The driver prints nonsense for the formats that `ptx_takes_format` refuses, so this rewrites
// those at run time.

#include "image/ptx_abi.hpp"

using falx::image::format_conversion;

extern "C" int driver_print(const char* format, void* values) asm("vprintf");

namespace {

/// Steps through printf's values, which are laid out as the members of a structure are.
struct value_reader {
  char* start;
  unsigned offset = 0;

  void* next(unsigned bytes) {
    offset = (offset + bytes - 1) / bytes * bytes + bytes;
    return start + offset - bytes;
  }
};

/// Steps over the conversion's values. One with the length `hh` is narrowed in place, because that length is dropped.
void take_values(const format_conversion& conversion, value_reader& values) {
  if (conversion.width == format_conversion::from_argument) values.next(sizeof(int));
  if (conversion.precision == format_conversion::from_argument) values.next(sizeof(int));
  const char size = *conversion.length;
  if (size == 'h' && conversion.length[1] == 'h') {
    int& value = *static_cast<int*>(values.next(sizeof(int)));
    const bool has_sign = conversion.letter == 'd' || conversion.letter == 'i';
    value = has_sign ? static_cast<signed char>(value) : static_cast<unsigned char>(value);
    return;
  }
  bool is_int = false;
  for (const char letter : "hdiuoxXc") is_int |= size == letter;
  values.next(is_int ? sizeof(int) : sizeof(long));
}

} // namespace

extern "C" [[gnu::noinline]] int __falx_ptx_print(const char* format, char* packed) {
  if (falx::image::ptx_takes_format(format)) return driver_print(format, packed);
  constexpr unsigned room = 512;
  char respelt[room];
  unsigned length = 0;
  const auto put = [&](char letter) {
    if (length < room) respelt[length++] = letter;
  };
  for (value_reader values{packed}; *format != '\0';) {
    put(*format);
    if (*format++ != '%') continue;
    const format_conversion conversion(format);
    if (conversion.takes_value()) take_values(conversion, values);
    for (; format != conversion.end; ++format) {
      const char letter = *format;
      if (letter != 'h' || format[1] != 'h')
        put(letter == 'j' || letter == 'z' || letter == 't' ? 'l' : letter == 'F' ? 'f' : letter);
    }
  }
  if (length == room)
    return driver_print("falx: a printf format with hh, j, z, t or F is limited to 511 bytes on this device\n",
                        nullptr);
  put('\0');
  return driver_print(respelt, packed);
}

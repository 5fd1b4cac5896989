#pragma once

// Checks of the standard library in kernels. Each function object is a body for `check_in_kernel`. The device
// suite runs them, and the compiler's tests build them again with other flags.

#include <algorithm>
#include <array>
#include <bit>
#include <bitset>
#include <cctype>
#include <cmath>
#include <complex>
#include <cstdlib>
#include <cstring>
#include <numeric>
#include <optional>
#include <random>
#include <string_view>
#include <variant>

namespace falx::test {

inline constexpr auto check_vocabulary_types = [](auto& check, int one) {
  std::optional<int> maybe;
  if (one > 0) maybe = 7;
  check(maybe.value() == 7);
  check(std::array{4, 5, 6}.at(one) == 5);

  const std::string_view text = "one two";
  check(text.at(one) == 'n' && text.substr(3 + one) == "two" && text.rfind('o') == 6);

  std::bitset<70> bits;
  bits.set(one).set(64 + one).flip(3 * one);
  check(bits.count() == 3 && bits.test(65) && (bits >> 64 * one).to_ulong() == 2);

  using number = std::variant<char, int, float>;
  const number a = one > 0 ? number(3 * one) : number('x');
  const number b = one > 0 ? number(0.5F) : number(2);
  check(std::get<int>(a) == 3 && std::get_if<char>(&a) == nullptr && a != b);
  check(std::visit([](auto x) { return sizeof x; }, b) == sizeof(float));
  check(std::visit([](auto x, auto y) { return static_cast<float>(x - y); }, a, b) == 2.5F);
};

inline constexpr auto check_c_library = [](auto& check, int one) {
  const char* const word = &"xabcab"[one];
  char text[16];
  check(std::strcmp(std::strcat(std::strcpy(text, word), word + 3), "abcabab") == 0);
  check(std::strncpy(text, word + 3, 3 + one)[3] == '\0' && text[4] == 'b');
  check(std::strcmp(std::strncat(text, word, one), "aba") == 0);
  check(std::strchr(word, 'b') == word + 1 && std::strrchr(word, 'b') == word + 4 && std::strchr(word, 0) == word + 5);
  check(std::strstr(word, "ca") == word + 2 && std::strstr(word, "abd") == nullptr);
  check(std::strspn(word, "ba") == 2 && std::strcspn(word, "z") == 5 && std::strpbrk(word, "zc") == word + 2);

  check(std::div(-7 * one, 2).quot == -3 && std::div(-7 * one, 2).rem == -1 && std::div(9L * one, 4L).rem == 1);
  check(std::atoi(&"x  -42z"[one]) == -42);
  const int sorted[] = {2, 3, 5, 7, 11};
  const int key = 7 * one;
  const auto order = [](const void* a, const void* b) {
    return *static_cast<const int*>(a) - *static_cast<const int*>(b);
  };
  check(std::bsearch(&key, sorted, 5, sizeof key, order) == sorted + 3);

  int letters = 0, marks = 0, spaces = 0, hexadecimal = 0, controls = 0;
  for (int c = -one; c != 256; ++c) {
    letters += std::isalpha(c) != 0;
    marks += std::ispunct(c) != 0;
    spaces += std::isspace(c) != 0;
    hexadecimal += std::isxdigit(c) != 0;
    controls += std::iscntrl(c) != 0;
  }
  check(letters == 52 && marks == 32 && spaces == 6 && hexadecimal == 22 && controls == 33);
  check(std::toupper('a' + one) == 'B' && std::tolower('Z' + one) == '[');
};

inline constexpr auto check_algorithms = [](auto& check, int one) {
  std::array<int, 6> values{};
  std::iota(values.begin(), values.end(), one);
  std::rotate(values.begin(), values.begin() + 1 + one, values.end());
  check(values == std::array{3, 4, 5, 6, 1, 2});
  std::nth_element(values.begin(), values.begin() + 2, values.end());
  check(values[2] == 3);
  std::partial_sort(values.begin(), values.end(), values.end());
  check(*std::lower_bound(values.begin(), values.end(), 4) == 4 && std::is_sorted(values.begin(), values.end()));
  check(std::inner_product(values.begin(), values.end(), values.begin(), 0) == 91);
  int many[40];
  for (int i = 0; i != 40; ++i) many[i] = i * (6 + one) % 40;
  std::sort(many, many + 40, std::greater());
  for (int i = 0; i != 40; ++i) check(many[i] == 39 - i);
  check(std::gcd(12 * one, 18) == 6 && std::clamp(9 * one, 0, 4) == 4 && std::popcount(7U * one) == 3);
};

inline constexpr auto check_complex_functions = [](auto& check, int one) {
  using complex = std::complex<float>;
  const auto near = [](complex a, complex b) { return std::abs(a - b) <= 4e-6F * std::abs(b); };
  for (const complex z : {complex(0.5F, 0.25F * one), complex(-3.0F * one, 2), complex(1e-9F, -2e-9F * one)}) {
    check(near(std::sin(std::asin(z)), z) && near(std::asin(z) + std::acos(z), 1.5707964F));
    check(near(std::sinh(std::asinh(z)), z));
    check(near(std::tan(std::atan(z)), z) && near(std::tanh(std::atanh(z)), z));
  }
  // On a branch cut, the sign of zero picks the side.
  check(near(std::acos(complex(2.0F * one, 0.0F)), complex(0, -1.3169579F)));
  check(near(std::acos(complex(2.0F * one, -0.0F)), complex(0, 1.3169579F)));
  check(near(std::acosh(complex(-2.0F * one, -0.0F)), complex(1.3169579F, -3.1415927F)));
  check(near(std::asinh(complex(3e38F * one, 3e38F)), complex(89.636565F, 0.78539816F)));
  check(std::atanh(complex(one, 0)).real() == INFINITY && std::proj(complex(-INFINITY, one)) == complex(INFINITY, 0));

  // Finite results whose plain formulas overflow or underflow on the way.
  const complex huge(2e38F * one, 2e38F);
  check(near(huge / (huge * 1.5F), 2 / 3.F) && near(std::log(huge * 1.5F), complex(88.94342F, 0.78539816F)));
  check(near(std::sqrt(huge * 1.5F), complex(1.9029767e19F, 7.8823875e18F)));
  check(near(std::sqrt(complex(0x1p-148F * one, 0)), 0x1p-74F));
  check(near(std::exp(complex(89.F * one, 0.8F)) / 1e38F, complex(3.1279434F, 3.2206511F)));
  check(near(std::sinh(complex(-89.5F * one, 0.8F)) / 1e38F, complex(-2.5785534F, 2.654978F)));
  check(std::cosh(complex(100.F * one, 0)) == complex(INFINITY, 0));
};

/// The values follow from the first outputs of the engines, which the standard fixes.
inline constexpr auto check_random_numbers = [](auto& check, int one) {
  std::minstd_rand small(one);
  // The second value is that of C++26's generate_canonical, which libstdc++ 16 uses.
  const float first = std::uniform_real_distribution<float>(0, 1e5F)(small);
  check(std::abs(first - 2.2477F) < 1e-3F || std::abs(first - 2.265F) < 1e-3F);
  check(std::uniform_int_distribution(1, 5 + one)(small) == 1);
  check(std::uniform_int_distribution<unsigned long>(0, ~0UL - one)(small) > 1UL << 40);

  std::mt19937 large(5488 + one);
  check(std::uniform_real_distribution<double>()(large) == (3499211612.0 + 581869302.0 * 0x1p32) / 0x1p64);
  std::normal_distribution<float> normal(10, 1);
  float sum = 0;
  for (int i = 0; i != 100 * one; ++i) sum += normal(small);
  check(std::abs(sum - 1000) < 50);
};

} // namespace falx::test

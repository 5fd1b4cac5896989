// The parts of the C library that kernels may call, and that are the same on every target. The compiler calls
// `falxc_NAME` in place of NAME. They are compiled to bitcode for the host's ABI, as the kernels that call them are.
// The locale is always "C", and nothing sets errno.

using size = decltype(sizeof 0);

namespace {

int clamp_exponent(long n) { return n > 65536 ? 65536 : n < -65536 ? -65536 : static_cast<int>(n); }

bool is_between(int c, int first, int last) { return c >= first && c <= last; }

} // namespace

template <typename T> struct division {
  T quot, rem;
};

#pragma clang diagnostic ignored "-Wreturn-type-c-linkage"

/// `f` is the precision's suffix in C's names.
#define FALX_MATHS(T, f)                                                                                               \
  T falxc_roundeven##f(T x) { return __builtin_rint##f(x); }                                                           \
  T falxc_nexttoward##f(T x, long double y) {                                                                          \
    const T infinity = __builtin_inff();                                                                               \
    if (__builtin_isunordered(x, y)) return __builtin_nan##f("");                                                      \
    return x == y ? static_cast<T>(y) : __builtin_nextafter##f(x, y > x ? infinity : -infinity);                       \
  }                                                                                                                    \
  T falxc_nan##f(const char*) { return __builtin_nan##f(""); }                                                         \
  T falxc_scalbn##f(T x, int n) { return __builtin_ldexp##f(x, n); }                                                   \
  T falxc_scalbln##f(T x, long n) { return __builtin_ldexp##f(x, clamp_exponent(n)); }                                 \
  long falxc_lround##f(T x) { return static_cast<long>(__builtin_round##f(x)); }                                       \
  long long falxc_llround##f(T x) { return static_cast<long long>(__builtin_round##f(x)); }                            \
  long falxc_lrint##f(T x) { return static_cast<long>(__builtin_rint##f(x)); }                                         \
  long long falxc_llrint##f(T x) { return static_cast<long long>(__builtin_rint##f(x)); }                              \
  void falxc_sincos##f(T x, T* sine, T* cosine) {                                                                      \
    *sine = __builtin_sin##f(x);                                                                                       \
    *cosine = __builtin_cos##f(x);                                                                                     \
  }

extern "C" {

#ifdef __aarch64__
// Here FP_ILOGB0 and FP_ILOGBNAN are not the least int, which is what the GPUs' libraries return.
int falxc_ilogbf(float x) { return x == 0 ? -__INT_MAX__ : __builtin_isnan(x) ? __INT_MAX__ : __builtin_ilogbf(x); }
int falxc_ilogb(double x) { return x == 0 ? -__INT_MAX__ : __builtin_isnan(x) ? __INT_MAX__ : __builtin_ilogb(x); }
#endif

FALX_MATHS(float, f)
FALX_MATHS(double, )

int falxc_isdigit(int c) { return is_between(c, '0', '9'); }
int falxc_islower(int c) { return is_between(c, 'a', 'z'); }
int falxc_isupper(int c) { return is_between(c, 'A', 'Z'); }
int falxc_tolower(int c) { return falxc_isupper(c) ? c - 'A' + 'a' : c; }
int falxc_toupper(int c) { return falxc_islower(c) ? c - 'a' + 'A' : c; }
int falxc_isalpha(int c) { return falxc_islower(c) || falxc_isupper(c); }
int falxc_isalnum(int c) { return falxc_isalpha(c) || falxc_isdigit(c); }
int falxc_isxdigit(int c) { return falxc_isdigit(c) || is_between(falxc_tolower(c), 'a', 'f'); }
int falxc_isblank(int c) { return c == ' ' || c == '\t'; }
int falxc_isspace(int c) { return c == ' ' || is_between(c, '\t', '\r'); }
int falxc_isascii(int c) { return is_between(c, 0, 127); }
int falxc_isprint(int c) { return is_between(c, ' ', '~'); }
int falxc_isgraph(int c) { return is_between(c, '!', '~'); }
int falxc_iscntrl(int c) { return falxc_isascii(c) && !falxc_isprint(c); }
int falxc_ispunct(int c) { return falxc_isgraph(c) && !falxc_isalnum(c); }

size falxc_strnlen(const char* text, size most) {
  size length = 0;
  while (length < most && text[length] != '\0') ++length;
  return length;
}

size falxc_strlen(const char* text) {
  size length = 0;
  while (text[length] != '\0') ++length;
  return length;
}

int falxc_strncmp(const unsigned char* a, const unsigned char* b, size count) {
  for (size i = 0; i < count; ++i)
    if (a[i] != b[i] || a[i] == '\0') return a[i] - b[i];
  return 0;
}

int falxc_strcmp(const unsigned char* a, const unsigned char* b) { return falxc_strncmp(a, b, ~size{0}); }

int falxc_memcmp(const unsigned char* a, const unsigned char* b, size count) {
  for (size i = 0; i < count; ++i)
    if (a[i] != b[i]) return a[i] - b[i];
  return 0;
}

const void* falxc_memchr(const unsigned char* bytes, int wanted, size count) {
  for (size i = 0; i < count; ++i)
    if (bytes[i] == static_cast<unsigned char>(wanted)) return bytes + i;
  return nullptr;
}

int falxc_bcmp(const unsigned char* a, const unsigned char* b, size count) { return falxc_memcmp(a, b, count); }

int falxc_strncasecmp(const unsigned char* a, const unsigned char* b, size count) {
  for (size i = 0; i < count; ++i)
    if (const int difference = falxc_tolower(a[i]) - falxc_tolower(b[i]); difference != 0 || a[i] == '\0')
      return difference;
  return 0;
}

int falxc_strcasecmp(const unsigned char* a, const unsigned char* b) { return falxc_strncasecmp(a, b, ~size{0}); }

const char* falxc_strchr(const char* text, int wanted) {
  for (; *text != static_cast<char>(wanted); ++text)
    if (*text == '\0') return nullptr;
  return text;
}

const char* falxc_memrchr(const char* bytes, int wanted, size count) {
  while (count-- != 0)
    if (bytes[count] == static_cast<char>(wanted)) return bytes + count;
  return nullptr;
}

const char* falxc_strrchr(const char* text, int wanted) { return falxc_memrchr(text, wanted, falxc_strlen(text) + 1); }

const char* falxc_strstr(const char* text, const char* wanted) {
  for (;; ++text) {
    size matched = 0;
    while (wanted[matched] != '\0' && text[matched] == wanted[matched]) ++matched;
    if (wanted[matched] == '\0') return text;
    if (*text == '\0') return nullptr;
  }
}

size falxc_strspn(const char* text, const char* set) {
  size length = 0;
  while (text[length] != '\0' && falxc_strchr(set, text[length]) != nullptr) ++length;
  return length;
}

size falxc_strcspn(const char* text, const char* set) {
  size length = 0;
  while (falxc_strchr(set, text[length]) == nullptr) ++length;
  return length;
}

const char* falxc_strpbrk(const char* text, const char* set) {
  text += falxc_strcspn(text, set);
  return *text != '\0' ? text : nullptr;
}

char* falxc_stpcpy(char* to, const char* from) {
  while ((*to = *from++) != '\0') ++to;
  return to;
}

char* falxc_strcpy(char* to, const char* from) {
  falxc_stpcpy(to, from);
  return to;
}

char* falxc_strncpy(char* to, const char* from, size count) {
  for (size i = 0; i < count; ++i) to[i] = *from != '\0' ? *from++ : '\0';
  return to;
}

char* falxc_strncat(char* to, const char* from, size most) {
  char* end = to + falxc_strlen(to);
  for (; most != 0 && *from != '\0'; --most) *end++ = *from++;
  *end = '\0';
  return to;
}

char* falxc_strcat(char* to, const char* from) { return falxc_strncat(to, from, ~size{0}); }

// These remain as calls under _FORTIFY_SOURCE and -fno-builtin.
#define FALX_MEMORY(name, Source)                                                                                      \
  void* falxc_##name(void* to, Source from, size count) { return __builtin_##name(to, from, count); }                  \
  void* falxc___##name##_chk(void* to, Source from, size count, size) { return __builtin_##name(to, from, count); }
FALX_MEMORY(memcpy, const void*)
FALX_MEMORY(memmove, const void*)
FALX_MEMORY(memset, int)
char* falxc___stpcpy_chk(char* to, const char* from, size) { return falxc_stpcpy(to, from); }
char* falxc___strcpy_chk(char* to, const char* from, size) { return falxc_strcpy(to, from); }
char* falxc___strcat_chk(char* to, const char* from, size) { return falxc_strcat(to, from); }
char* falxc___strncpy_chk(char* to, const char* from, size count, size) { return falxc_strncpy(to, from, count); }
char* falxc___strncat_chk(char* to, const char* from, size most, size) { return falxc_strncat(to, from, most); }

#define FALX_INTEGERS(T, prefix)                                                                                       \
  T falxc_##prefix##abs(T x) { return x < 0 ? -x : x; }                                                                \
  division<T> falxc_##prefix##div(T a, T b) { return {a / b, a % b}; }
FALX_INTEGERS(int, )
FALX_INTEGERS(long, l)
FALX_INTEGERS(long long, ll)
FALX_INTEGERS(long, imax)

long falxc_atol(const char* text) {
  while (falxc_isspace(*text)) ++text;
  const bool negative = *text == '-';
  if (negative || *text == '+') ++text;
  unsigned long value = 0;
  for (; falxc_isdigit(*text); ++text) value = value * 10 + (*text - '0');
  return static_cast<long>(negative ? -value : value);
}

long long falxc_atoll(const char* text) { return falxc_atol(text); }
int falxc_atoi(const char* text) { return static_cast<int>(falxc_atol(text)); }

const void* falxc_bsearch(const void* key, const char* first, size count, size bytes,
                          int (*compare)(const void*, const void*)) {
  while (count != 0) {
    const char* middle = first + count / 2 * bytes;
    const int order = compare(key, middle);
    if (order == 0) return middle;
    if (order > 0) first = middle + bytes;
    count = (count - (order > 0)) / 2;
  }
  return nullptr;
}

int falxc_putchar(int c) {
  __builtin_printf("%c", c);
  return static_cast<unsigned char>(c);
}

int falxc_puts(const char* text) { return __builtin_printf("%s\n", text); }

[[noreturn]] void __assert_fail(const char* condition, const char* file, unsigned line, const char* function) noexcept;

/// Replaces std::__glibcxx_assert_fail, which libstdc++'s assertions call.
void falxc__ZSt21__glibcxx_assert_failPKciS0_S0_(const char* file, int line, const char* function,
                                                 const char* condition) {
  __assert_fail(condition, file, line, function);
}

} // extern "C"

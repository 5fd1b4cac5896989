// Implements `sycl::stream` on the host: turns the records that a kernel left in its log into text, and prints that.

#include <sycl/detail/command_group.hpp>
#include <sycl/detail/stream_records.hpp>

#include <algorithm>
#include <bit>
#include <cstdio>
#include <map>
#include <span>
#include <sstream>
#include <string>

namespace falx::detail {
namespace {

/// Every value prints at least one character, and the log has room for a manipulator with each.
constexpr std::size_t records_per_character = 2;
constexpr std::size_t spare_records = 256;
constexpr std::size_t most_characters = std::size_t{8} << 20;
/// The limit on a field's width, and on a number's precision.
constexpr int widest_field = 4096;

/// One work-item's settings, and what it has written since its last flush.
struct writer {
  std::string pending;
  std::ios::fmtflags flags = std::ios::dec;
  int width = 0;
  int precision = 6;

  void choose(std::ios::fmtflags chosen, std::ios::fmtflags among) { flags = (flags & ~among) | chosen; }
};

class formatter {
public:
  formatter() { numbers_.imbue(std::locale::classic()); }

  void add(const stream_record& record) {
    writer& from = writers_[record.tag >> 8];
    const std::uint64_t bits = record.payload;
    const int setting = std::clamp(static_cast<int>(bits), 0, widest_field);
    switch (static_cast<record_kind>(record.tag & 0xFF)) {
    case record_kind::text:
      for (auto rest = bits; rest != 0; rest >>= 8) from.pending += static_cast<char>(rest);
      break;
    case record_kind::int16: return add_number(from, static_cast<std::int16_t>(bits));
    case record_kind::int32: return add_number(from, static_cast<std::int32_t>(bits));
    case record_kind::int64: return add_number(from, static_cast<std::int64_t>(bits));
    case record_kind::natural: return add_number(from, bits);
    case record_kind::float32: return add_number(from, std::bit_cast<float>(static_cast<std::uint32_t>(bits)));
    case record_kind::float64: return add_number(from, std::bit_cast<double>(bits));
    case record_kind::address: return add_number(from, std::bit_cast<const void*>(bits));
    case record_kind::manipulator: return manipulate(from, static_cast<sycl::stream_manipulator>(bits));
    case record_kind::width: from.width = setting; break;
    case record_kind::precision: from.precision = setting; break;
    }
  }

  /// Returns the flushed text in the order of its flushes, followed by the rest in the order of the work-items.
  const std::string& finish() {
    for (auto& [id, from] : writers_) flush(from);
    return text_;
  }

private:
  template <typename T> void add_number(writer& from, T number) {
    numbers_.str({});
    numbers_.flags(from.flags);
    numbers_.width(from.width);
    numbers_.precision(from.precision);
    numbers_ << number;
    from.pending += numbers_.view();
  }

  void flush(writer& from) {
    text_ += from.pending;
    from.pending.clear();
  }

  void manipulate(writer& from, sycl::stream_manipulator which) {
    using enum sycl::stream_manipulator;
    using std::ios;
    switch (which) {
    case endl: from.pending += '\n'; [[fallthrough]];
    case flush: return this->flush(from);
    case dec: return from.choose(ios::dec, ios::basefield);
    case hex: return from.choose(ios::hex, ios::basefield);
    case oct: return from.choose(ios::oct, ios::basefield);
    case noshowbase: return from.choose({}, ios::showbase);
    case showbase: return from.choose(ios::showbase, ios::showbase);
    case noshowpos: return from.choose({}, ios::showpos);
    case showpos: return from.choose(ios::showpos, ios::showpos);
    case fixed: return from.choose(ios::fixed, ios::floatfield);
    case scientific: return from.choose(ios::scientific, ios::floatfield);
    case hexfloat: return from.choose(ios::fixed | ios::scientific, ios::floatfield);
    case defaultfloat: return from.choose({}, ios::floatfield);
    }
  }

  std::map<std::uint64_t, writer> writers_;
  std::ostringstream numbers_;
  std::string text_;
};

void print_log(const void* copy, std::size_t bytes) {
  const auto* log = static_cast<const stream_log*>(copy);
  const std::size_t capacity = (bytes - sizeof(stream_log)) / sizeof(stream_record);
  const std::span records(reinterpret_cast<const stream_record*>(log + 1),
                          std::min<std::size_t>(log->claimed, capacity));
  formatter format;
  for (const stream_record& record : records) format.add(record);
  const std::string& text = format.finish();
  std::fwrite(text.data(), 1, text.size(), stdout);
  std::fflush(stdout);
  if (log->claimed > capacity)
    std::fputs("falx: a sycl::stream was full, and some output is lost; give it a larger totalBufferSize\n", stderr);
}

} // namespace

stream_memory open_stream(sycl::handler& handler, std::size_t characters) {
  const std::size_t capacity = std::min(characters, most_characters) * records_per_character + spare_records;
  const std::size_t bytes = sizeof(stream_log) + capacity * sizeof(stream_record);
  void* log = commands_of(handler).attach_output(bytes, sizeof(stream_log), print_log);
  return {static_cast<stream_log*>(log), static_cast<std::uint32_t>(capacity)};
}

} // namespace falx::detail

#pragma once

#include <sycl/detail/hide_macros.inc>

#include <sycl/detail/adl.hpp>
#include <sycl/detail/builtins.hpp>
#include <sycl/detail/lanes.hpp>
#include <sycl/detail/stream_records.hpp>
#include <sycl/h_item.hpp>
#include <sycl/multi_ptr.hpp>
#include <sycl/nd_item.hpp>
#include <sycl/property_list.hpp>

namespace falx::detail::adl_barrier {

struct stream_setting {
  record_kind kind;
  int value;
};

} // namespace falx::detail::adl_barrier

namespace falx::detail {

/// Converts each operand of `operator<<` to records in the stream's buffer.
class stream_writer {
public:
  explicit stream_writer(const stream_memory& memory) : memory_(memory) {}

  template <typename... T> void all(const T&... values) const { (write(values), ...); }

private:
  void append(record_kind kind, std::uint64_t payload) const {
    auto* claimed = static_cast<std::uint32_t*>(__falx_scoped(&memory_.log->claimed, sycl::memory_scope::device));
    // Checking before the increment keeps the count from wrapping around, however much the kernel writes.
    if (__atomic_load_n(claimed, __ATOMIC_RELAXED) > memory_.capacity) return;
    const std::uint32_t index = __atomic_fetch_add(claimed, 1, __ATOMIC_RELAXED);
    if (index >= memory_.capacity) return;
    // The threads of a hierarchical kernel's work-group all have the same global id.
    const std::uint64_t writer =
        detail::linearize(detail::global_id<3>(), detail::global_size<3>()) * detail::thread_count<3>().size() +
        detail::linearize(detail::thread_id<3>(), detail::thread_count<3>());
    reinterpret_cast<stream_record*>(memory_.log + 1)[index] = {writer << 8 | static_cast<std::uint8_t>(kind), payload};
  }

  void write(const char* text) const {
    while (*text != '\0') {
      std::uint64_t characters = 0;
      for (int shift = 0; shift != 64 && *text != '\0'; shift += 8)
        characters |= std::uint64_t{static_cast<unsigned char>(*text++)} << shift;
      append(record_kind::text, characters);
    }
  }
  void write(char* text) const { write(static_cast<const char*>(text)); }
  void write(char character) const { append(record_kind::text, static_cast<unsigned char>(character)); }
  void write(bool truth) const { write(truth ? "true" : "false"); }
  void write(double number) const { append(record_kind::float64, __builtin_bit_cast(std::uint64_t, number)); }
  void write(sycl::stream_manipulator which) const { append(record_kind::manipulator, static_cast<int>(which)); }
  void write(stream_setting setting) const { append(setting.kind, static_cast<std::uint64_t>(setting.value)); }

  template <typename T> void write(const T& value) const {
    if constexpr (has_lanes_v<T>)
      write_list(value, lanes<T>::count);
    else if constexpr (std::is_enum_v<T>)
      write(+static_cast<std::underlying_type_t<T>>(value));
    else if constexpr (std::is_unsigned_v<T>)
      append(record_kind::natural, value);
    else if constexpr (std::is_integral_v<T>)
      append(sizeof(T) == 8   ? record_kind::int64
             : sizeof(T) == 4 ? record_kind::int32
                              : record_kind::int16,
             static_cast<std::uint64_t>(value));
    else if constexpr (std::is_pointer_v<std::decay_t<T>> || std::is_null_pointer_v<T>)
      append(record_kind::address, reinterpret_cast<std::uintptr_t>(static_cast<std::decay_t<const T>>(value)));
    else
      append(record_kind::float32, __builtin_bit_cast(std::uint32_t, static_cast<float>(value)));
  }

  template <typename List> void write_list(const List& list, int count) const {
    for (int i = 0; i != count; ++i) all(i == 0 ? "" : ", ", list[i]);
  }

  template <typename T, sycl::addrspace Space, sycl::access::decorated Decorated>
  void write(const sycl::multi_ptr<T, Space, Decorated>& pointer) const {
    write(static_cast<const volatile void*>(pointer.get()));
  }
  template <int D> void write(const sycl::id<D>& id) const {
    write('{');
    write_list(id, D);
    write('}');
  }
  template <int D> void write(const sycl::range<D>& range) const { write(sycl::id<D>(range)); }
  template <int D, bool WithOffset> void write(const sycl::item<D, WithOffset>& item) const {
    all("item(range: ", item.get_range(), ", id: ", item.get_id(), ')');
  }
  template <int D> void write(const sycl::nd_range<D>& range) const {
    all("nd_range(global_range: ", range.get_global_range(), ", local_range: ", range.get_local_range(), ')');
  }
  template <int D> void write(const sycl::nd_item<D>& item) const {
    all("nd_item(global_id: ", item.get_global_id(), ", local_id: ", item.get_local_id(), ')');
  }
  template <int D> void write(const sycl::group<D>& group) const {
    all("group(id: ", group.get_group_id(), ", group_range: ", group.get_group_range(),
        ", local_range: ", group.get_local_range(), ')');
  }
  template <int D> void write(const sycl::h_item<D>& item) const {
    all("h_item(global: ", item.get_global(), ", logical_local: ", item.get_logical_local(),
        ", physical_local: ", item.get_physical_local(), ')');
  }

  const stream_memory& memory_;
};

} // namespace falx::detail

namespace sycl {

inline constexpr stream_manipulator flush = stream_manipulator::flush;
inline constexpr stream_manipulator dec = stream_manipulator::dec;
inline constexpr stream_manipulator hex = stream_manipulator::hex;
inline constexpr stream_manipulator oct = stream_manipulator::oct;
inline constexpr stream_manipulator noshowbase = stream_manipulator::noshowbase;
inline constexpr stream_manipulator showbase = stream_manipulator::showbase;
inline constexpr stream_manipulator noshowpos = stream_manipulator::noshowpos;
inline constexpr stream_manipulator showpos = stream_manipulator::showpos;
inline constexpr stream_manipulator endl = stream_manipulator::endl;
inline constexpr stream_manipulator fixed = stream_manipulator::fixed;
inline constexpr stream_manipulator scientific = stream_manipulator::scientific;
inline constexpr stream_manipulator hexfloat = stream_manipulator::hexfloat;
inline constexpr stream_manipulator defaultfloat = stream_manipulator::defaultfloat;

constexpr falx::detail::stream_setting setprecision(int precision) {
  return {falx::detail::record_kind::precision, precision};
}
constexpr falx::detail::stream_setting setw(int width) { return {falx::detail::record_kind::width, width}; }

/// A work-item's output between flushes is never mixed with another's, however long it is. A manipulator holds for the
/// rest of that work-item's output.
class stream {
public:
  stream(std::size_t totalBufferSize, std::size_t workItemBufferSize, handler& cgh,
         const property_list& /*propList*/ = {})
      : memory_(falx::detail::open_stream(cgh, totalBufferSize)), total_size_(totalBufferSize),
        work_item_size_(workItemBufferSize) {}

  std::size_t size() const noexcept { return total_size_; }
  std::size_t get_size() const { return total_size_; }
  std::size_t get_work_item_buffer_size() const { return work_item_size_; }
  std::size_t get_max_statement_size() const { return work_item_size_; }

  // No property applies to a stream.
  template <typename Property> bool has_property() const noexcept { return false; }
  template <typename Property> Property get_property() const { return property_list{}.get_property<Property>(); }

  friend bool operator==(const stream& a, const stream& b) noexcept { return a.memory_.log == b.memory_.log; }
  friend bool operator!=(const stream& a, const stream& b) noexcept { return !(a == b); }

private:
  template <typename T> friend const stream& operator<<(const stream& os, const T& rhs);
  friend std::hash<stream>;

  falx::detail::stream_memory memory_;
  std::size_t total_size_;
  std::size_t work_item_size_;
};

template <typename T> const stream& operator<<(const stream& os, const T& rhs) {
  falx::detail::stream_writer(os.memory_).all(rhs);
  return os;
}

} // namespace sycl

template <> struct std::hash<sycl::stream> {
  std::size_t operator()(const sycl::stream& stream) const noexcept {
    return reinterpret_cast<std::uintptr_t>(stream.memory_.log);
  }
};

#include <sycl/detail/restore_macros.inc>

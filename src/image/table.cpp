#include "image/table.hpp"

#include "image/format_1_migration.hpp"
#include "image/validation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <type_traits>

namespace falx::image {
namespace {

static_assert(std::endian::native == std::endian::little, "tables are little-endian");

constexpr std::string_view magic = "FALXIMG\n";
constexpr std::size_t module_alignment = 8;

// The fields of each record, in their stored order, for both directions. A field that a later format added is read only
// where `io.version` has it.

template <typename T, typename Record>
concept record_of = std::is_same_v<std::remove_const_t<T>, Record>;

void fields(auto& io, record_of<launch_value> auto& v) { io(v.source, v.offset, v.bytes); }
void fields(auto& io, record_of<formula_step> auto& s) {
  io(s.does);
  if (s.does == formula_step::operation::value) io(s.value);
  if (s.does == formula_step::operation::number) io(s.number);
}
void fields(auto& io, record_of<patch_site> auto& s) {
  io(s.kind, s.offset, s.placeholder);
  if (s.kind == patch_kind::launch_constant) io(s.value, s.destination);
  if (s.has_formula()) io(s.destination, s.computed.formula, s.computed.bits);
  if (s.kind == patch_kind::division) io(s.computed.dividend, s.computed.is_signed, s.computed.gives_remainder);
}
void fields(auto& io, record_of<noalias_pointer> auto& p) { io(p.offset, p.written); }
void fields(auto& io, record_of<alternative> auto& a) {
  io(a.index, a.patch_sites, a.noalias_pointers);
  if (io.version >= 4) io(a.machine_code);
}
void fields(auto& io, record_of<requirements> auto& r) {
  io(r.aspects, r.group_size[0], r.group_size[1], r.group_size[2], r.sub_group_size);
}
void fields(auto& io, record_of<code> auto& c) {
  io(c.target, c.level, c.isa_version, c.index, c.symbol, c.sub_group_size, c.static_local_bytes, c.item_bytes,
     c.flags);
  if (io.version >= 2) io(c.patch_sites, c.alternatives, c.own_requirements);
  if (io.version >= 3) io(c.architectures.first, c.architectures.last);
  if (io.version >= 4) io(c.machine_code, c.threads);
}
void fields(auto& io, record_of<omission> auto& o) { io(o.target, o.reason); }
void fields(auto& io, record_of<binding> auto& b) { io(b.variable, b.offset, b.bytes, b.constant); }
void fields(auto& io, record_of<kernel> auto& k) {
  io(k.name, k.kind, k.dimensions, k.slot, k.name_key, k.argument_bytes, k.argument_alignment, k.aspects,
     k.required_group_size[0], k.required_group_size[1], k.required_group_size[2], k.required_sub_group_size,
     k.unfinished, k.bindings, k.codes, k.omissions);
  if (io.version >= 3) io(k.has_captures, k.walks_range);
}
void fields(auto& io, record_of<table> auto& t) { io(t.address_count, t.function_count, t.kernels); }

/// FNV-1a.
std::uint32_t checksum(std::string_view bytes) {
  std::uint32_t hash = 2166136261U;
  for (const unsigned char byte : bytes) hash = (hash ^ byte) * 16777619U;
  return hash;
}

std::size_t padding(std::size_t offset) { return -offset % module_alignment; }

struct writer {
  static constexpr std::uint32_t version = format_version;
  std::string bytes;

  void operator()(const auto&... values) { (put(values), ...); }

  void put(const std::string& text) {
    put(static_cast<std::uint32_t>(text.size()));
    bytes += text;
  }
  template <typename T> void put(const std::vector<T>& items) {
    put(static_cast<std::uint32_t>(items.size()));
    for (const T& item : items) put(item);
  }
  template <typename T> void put(const std::optional<T>& item) {
    put(item.has_value());
    if (item) put(*item);
  }
  template <typename T> void put(const T& value) {
    if constexpr (std::is_scalar_v<T>)
      bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
    else
      fields(*this, value);
  }
};

struct reader {
  std::string_view rest;
  std::uint32_t version = 0;

  void operator()(auto&... values) { (get(values), ...); }

  std::string_view take(std::uint64_t count) {
    require(count <= rest.size(), "it ends early");
    const auto taken = rest.substr(0, count);
    rest.remove_prefix(count);
    return taken;
  }
  template <typename T> T next() {
    T value{};
    get(value);
    return value;
  }

  void get(bool& flag) { flag = next<std::uint8_t>() != 0; }
  void get(std::string& text) { text = take(next<std::uint32_t>()); }
  template <typename T> void get(std::vector<T>& items) {
    for (auto count = next<std::uint32_t>(); count > 0; --count) items.push_back(next<T>());
  }
  template <typename T> void get(std::optional<T>& item) {
    if (next<bool>()) item = next<T>();
  }
  template <typename T> void get(T& value) {
    if constexpr (std::is_scalar_v<T>)
      std::memcpy(&value, take(sizeof value).data(), sizeof value);
    else
      fields(*this, value);
  }
};

table decode_one(reader& input) {
  const char* const start = input.rest.data();
  require(input.take(magic.size()) == magic, "it does not start as a table does");
  const auto version = input.next<std::uint32_t>();
  if (version > format_version)
    throw format_error(fmt::format("the program's image table has format {}, but this Falx reads formats up to {}: use "
                                   "the libfalx of the Falx that built it, or a newer one",
                                   version, format_version));
  require(version > 0, "its format is 0");

  const auto expected_checksum = input.next<std::uint32_t>();
  reader records{input.take(input.next<std::uint64_t>()), version};
  require(checksum(records.rest) == expected_checksum, "its checksum is wrong");
  auto contents = records.next<table>();
  for (const auto size : records.next<std::vector<std::uint64_t>>()) {
    input.take(padding(input.rest.data() - start));
    contents.modules.push_back(input.take(size));
    require(input.next<char>() == '\0', "a module has no end");
  }
  validate_kernels(contents);
  if (version == 1) migrate_format_1(contents);
  validate_launch_records(contents);
  return contents;
}

} // namespace

constant_layout::constant_layout(const kernel& described) {
  for (const binding& each : described.bindings) {
    if (!each.constant || each.bytes == 0) {
      offsets.push_back(0);
      continue;
    }
    // A type's alignment divides its size.
    const std::uint64_t alignment = std::uint64_t{1} << std::min(std::countr_zero(each.bytes), 8);
    offsets.push_back((bytes + alignment - 1) / alignment * alignment);
    bytes = offsets.back() + each.bytes;
  }
}

std::string encode(const table& contents) {
  std::vector<std::uint64_t> module_sizes;
  for (const auto module : contents.modules) module_sizes.push_back(module.size());
  writer records;
  records(contents, module_sizes);

  writer output{std::string(magic)};
  output(format_version, checksum(records.bytes), std::uint64_t{records.bytes.size()});
  output.bytes += records.bytes;
  for (const auto module : contents.modules) {
    output.bytes.append(padding(output.bytes.size()), '\0');
    output.bytes.append(module).push_back('\0');
  }
  return std::move(output.bytes);
}

std::vector<table> decode(std::string_view bytes) {
  std::vector<table> tables;
  reader input{bytes};
  for (;;) {
    input.take(std::min(input.rest.find_first_not_of('\0'), input.rest.size()));
    if (input.rest.empty()) return tables;
    tables.push_back(decode_one(input));
  }
}

} // namespace falx::image

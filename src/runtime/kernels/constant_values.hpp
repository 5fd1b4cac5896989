#pragma once

#include <cstddef>
#include <cstring>
#include <map>
#include <memory>

namespace falx::detail {

/// The values that specialization constants have been given, by the address of their ids.
class constant_values {
public:
  bool empty() const { return m_values.empty(); }

  void set(const void* id, const void* value, std::size_t bytes) {
    auto copy = std::make_shared<chunk[]>(bytes / sizeof(chunk) + 1);
    std::memcpy(copy.get(), value, bytes);
    m_values[id] = std::move(copy);
  }

  /// Returns the value that was set or else the default, which is stored in the id itself.
  const void* get(const void* id) const {
    const auto found = m_values.find(id);
    return found != m_values.end() ? found->second.get() : id;
  }

  void add_missing(const constant_values& other) { m_values.insert(other.m_values.begin(), other.m_values.end()); }

private:
  struct alignas(128) chunk {
    std::byte bytes[128];
  };

  std::map<const void*, std::shared_ptr<const chunk[]>> m_values;
};

} // namespace falx::detail

#pragma once

// Reference counting for the objects that every command makes, which are reused so that submitting need not allocate.

#include <array>
#include <atomic>
#include <cstdint>
#include <utility>

namespace falx::detail {

/// `T` derives from this, and has a `clear()` that makes it as new while keeping its capacity.
template <typename T> class recycled {
public:
  /// Comes with one reference.
  static T* take() {
    for (auto& slot : spares)
      if (slot.load(std::memory_order_relaxed) != nullptr)
        if (T* spare = slot.exchange(nullptr, std::memory_order_acquire)) return spare;
    return new T;
  }

  void retain() noexcept { m_references.fetch_add(1, std::memory_order_relaxed); }

  void release() noexcept {
    if (m_references.load(std::memory_order_acquire) != 1 && m_references.fetch_sub(1, std::memory_order_acq_rel) != 1)
      return;
    m_references.store(1, std::memory_order_relaxed);
    T* self = static_cast<T*>(this);
    self->clear();
    for (auto& slot : spares) {
      T* empty = nullptr;
      if (slot.load(std::memory_order_relaxed) == nullptr &&
          slot.compare_exchange_strong(empty, self, std::memory_order_release, std::memory_order_relaxed))
        return;
    }
    delete self;
  }

private:
  static inline std::array<std::atomic<T*>, 32> spares{};

  std::atomic<std::uint32_t> m_references{1};
};

template <typename T> class counted {
public:
  counted() noexcept = default;
  explicit counted(T* object) noexcept : m_object(object) {
    if (m_object != nullptr) m_object->retain();
  }
  counted(const counted& other) noexcept : counted(other.m_object) {}
  counted(counted&& other) noexcept : m_object(other.detach()) {}
  counted& operator=(counted other) noexcept {
    std::swap(m_object, other.m_object);
    return *this;
  }
  ~counted() {
    if (m_object != nullptr) m_object->release();
  }

  static counted make() {
    counted made;
    made.m_object = T::take();
    return made;
  }

  /// Hands its reference to the caller.
  T* detach() noexcept { return std::exchange(m_object, nullptr); }

  T* get() const noexcept { return m_object; }
  T& operator*() const noexcept { return *m_object; }
  T* operator->() const noexcept { return m_object; }
  explicit operator bool() const noexcept { return m_object != nullptr; }
  bool operator==(const counted&) const = default;

private:
  T* m_object = nullptr;
};

} // namespace falx::detail

#pragma once

// Reference counting for the objects that every submission makes. They are reused, so that submitting need not
// allocate, and each thread keeps its own spares, so that threads share nothing.

#include <atomic>
#include <cstdint>
#include <utility>

namespace falx::detail {

/// `T` derives from this, and has a `clear()` that resets it while keeping its capacity.
template <typename T> class recycled {
public:
  /// Returns a spare or a new object, with one reference.
  static T* take() {
    if (spares.first == nullptr) return new T;
    ++spares.room;
    return std::exchange(spares.first, spares.first->m_next_spare);
  }

  // Each owner releases its writes as it drops its reference, and the last one acquires them all. A count of 1 cannot
  // rise meanwhile, since only an owner may retain.
  void retain() noexcept { m_references.fetch_add(1, std::memory_order_relaxed); }

  void release() noexcept {
    if (m_references.load(std::memory_order_acquire) == 1 || m_references.fetch_sub(1, std::memory_order_acq_rel) == 1)
      recycle();
  }

private:
  struct spare_list {
    T* first;
    unsigned room;
    bool is_swept_at_exit;
  };

  /// Frees the thread's spares. It leaves no room for more, because static destructors may still release objects.
  struct sweeper {
    ~sweeper() {
      while (spares.first != nullptr) delete take();
      spares.room = 0;
    }
  };

  [[gnu::noinline]] void recycle() noexcept {
    m_references.store(1, std::memory_order_relaxed);
    T* self = static_cast<T*>(this);
    self->clear();
    if (spares.room == 0) return delete self;
    if (!spares.is_swept_at_exit) {
      thread_local const sweeper at_thread_exit;
      spares.is_swept_at_exit = true;
    }
    --spares.room;
    m_next_spare = std::exchange(spares.first, self);
  }

  [[gnu::tls_model("initial-exec")]] static inline constinit thread_local spare_list spares{nullptr, 32, false};

  std::atomic<std::uint32_t> m_references{1};
  T* m_next_spare = nullptr;
};

/// A counted reference to a `recycled` object.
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

  /// Transfers the reference to the caller.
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

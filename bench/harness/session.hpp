#pragma once

// What every benchmark program shares, whichever compiler builds its kernels.
//
// A program's arguments name the cases to run: all, if there are none. It prints a line of tab-separated fields for
// each, "NAME VALUE UNIT" or "NAME wrong", after one line "device NAME".

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

namespace bench {

class session {
public:
  session(int argc, char** argv) : wanted_(argv + 1, argv + argc) {}
  virtual ~session() = default;

  virtual bool is_gpu() const = 0;
  /// Returns device memory, which is freed when the current case is reported.
  virtual void* allocate(std::size_t bytes) = 0;
  /// The same for memory that the host may use too.
  virtual void* allocate_shared(std::size_t bytes) { return allocate(bytes); }
  /// Returns when the copy is complete.
  virtual void copy(void* to, const void* from, std::size_t bytes) = 0;
  virtual void wait() = 0;

  bool wants(const std::string& name) const;
  int size(int on_cpu, int on_gpu) const { return is_gpu() ? on_gpu : on_cpu; }

  /// The median time of one call, in seconds, over several batches of calls that each end with a wait.
  double time(const std::function<void()>& submit);
  void report(const std::string& name, double value, bool correct, const char* unit = "s");

  template <typename T> T* array(std::size_t count) { return static_cast<T*>(allocate(count * sizeof(T))); }
  template <typename T> T* shared_array(std::size_t count) {
    return static_cast<T*>(allocate_shared(count * sizeof(T)));
  }

  template <typename T> T* upload(const std::vector<T>& values) {
    T* memory = array<T>(values.size());
    copy(memory, values.data(), values.size() * sizeof(T));
    return memory;
  }

  template <typename T> std::vector<T> download(const T* memory, std::size_t count) {
    std::vector<T> values(count);
    copy(values.data(), memory, count * sizeof(T));
    return values;
  }

protected:
  static void announce(const std::string& device_name);
  virtual void release_all() = 0;

private:
  std::vector<std::string> wanted_;
};

} // namespace bench

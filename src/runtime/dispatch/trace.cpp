#include "runtime/dispatch/trace.hpp"

#include "errors/fail.hpp"
#include "runtime/commands/graph_segment.hpp"
#include "runtime/common/clock.hpp"
#include "support/text.hpp"
#include "support/thread_id.hpp"

#include <nlohmann/json.hpp>

#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <map>
#include <set>

namespace falx::detail::trace {
namespace {

using nlohmann::json;

struct span {
  const stream* where;
  std::string name;
  const char* category;
  std::size_t bytes;
  marker_ptr start;
  marker_ptr end;
};

/// In the format's terms a device is a process, and a stream is a thread. Host tasks are process 0.
class trace_file {
public:
  explicit trace_file(std::FILE* file) : m_file(file) {
    std::fputs("{\"traceEvents\":[\n", m_file);
    name_track("process_name", 0, 0, "host tasks");
  }

  void add(span pending) {
    m_pending.push_back(std::move(pending));
    if (m_pending.size() < m_flush_at) return;
    flush();
    m_flush_at = 2 * m_pending.size() + batch;
  }

  void flush() {
    std::erase_if(m_pending, [this](const span& each) { return try_write(each); });
    std::fflush(m_file);
  }

  void write_span(const std::string& name, const char* category, int process, long thread, std::uint64_t start,
                  std::uint64_t end, std::size_t bytes) {
    json event{{"ph", "X"},      {"name", name},  {"cat", category},
               {"pid", process}, {"tid", thread}, {"ts", microseconds(m_origin, start)}};
    event["dur"] = microseconds(start, end);
    if (bytes != 0) event["args"]["bytes"] = bytes;
    write(event);
  }

  void close() {
    flush();
    std::fputs("\n]}\n", m_file);
    if (std::fclose(m_file) != 0) std::perror("falx: FALX_TRACE");
  }

private:
  static constexpr std::size_t batch = 256;

  static double microseconds(std::uint64_t from, std::uint64_t to) {
    return to > from ? static_cast<double>(to - from) / 1000 : 0;
  }

  bool try_write(const span& each) {
    try {
      if (!each.end->recorded()->reached()) return false;
      write_span(each.name, each.category, process_of(*each.where), each.where->index, each.start->recorded()->time(),
                 each.end->recorded()->time(), each.bytes);
    } catch (const sycl::exception&) {
      // Work that failed has no times, and its queue reports the failure.
    }
    return true;
  }

  int process_of(const stream& where) {
    const device_impl& device = where.device;
    const auto [entry, added] = m_processes.emplace(&device, m_processes.size() + 1);
    if (added) name_track("process_name", entry->second, 0, device.id + " " + device.description.name);
    if (m_streams.insert(&where).second)
      name_track("thread_name", entry->second, where.index, "stream " + std::to_string(where.index));
    return entry->second;
  }

  void name_track(const char* what, int process, long thread, const std::string& name) {
    write({{"ph", "M"}, {"name", what}, {"pid", process}, {"tid", thread}, {"args", {{"name", name}}}});
  }

  void write(const json& event) {
    std::fputs(std::exchange(m_separator, ",\n"), m_file);
    std::fputs(event.dump(-1, ' ', false, json::error_handler_t::replace).c_str(), m_file);
  }

  std::FILE* m_file;
  const char* m_separator = "";
  const std::uint64_t m_origin = now();
  std::vector<span> m_pending;
  std::size_t m_flush_at = batch;
  std::map<const device_impl*, int> m_processes;
  std::set<const stream*> m_streams;
};

constinit std::mutex mutex;
constinit std::atomic<trace_file*> active{nullptr};

template <typename Action> void with_file(Action action) {
  if (!enabled()) return;
  const std::lock_guard lock(mutex);
  if (trace_file* open = active) action(*open);
}

trace_file* open_file() {
  const char* setting = secure_getenv("FALX_TRACE");
  std::string path(support::trim(setting != nullptr ? setting : ""));
  if (path.empty()) return nullptr;
  if (const std::size_t at = path.find("%p"); at != path.npos) path.replace(at, 2, std::to_string(getpid()));
  std::FILE* file = std::fopen(path.c_str(), "we");
  if (file == nullptr)
    fail(sycl::errc::runtime, "FALX_TRACE={}: cannot write the file: {}", path, std::generic_category().message(errno));
  // The file is unbuffered, because a child process would write a buffer's contents a second time.
  std::setvbuf(file, nullptr, _IONBF, 0);
  return new trace_file(file);
}

} // namespace

void start() { [[maybe_unused]] static const trace_file* const opened = active = open_file(); }

bool enabled() noexcept { return active.load(std::memory_order_relaxed) != nullptr; }

void add(const stream& where, const command& what, marker_ptr start, marker_ptr end) noexcept {
  const auto record = [&](std::string name, const char* category, std::size_t bytes) {
    with_file([&](trace_file& open) { open.add({&where, std::move(name), category, bytes, start, end}); });
  };
  if (const auto* launch = std::get_if<kernel_launch>(&what))
    record(launch->kernel->record.description.name, "kernel", 0);
  if (const auto* copy = std::get_if<memory_copy>(&what)) record("copy", "copy", copy->source.bytes());
  if (const auto* fill = std::get_if<memory_fill>(&what)) record("fill", "fill", fill->destination.bytes());
  if (std::holds_alternative<native_call>(what)) record("native command", "native", 0);
  if (const auto* replay = std::get_if<graph_replay>(&what)) record(replay->segment->name, "graph", 0);
  if (const auto* hint = std::get_if<memory_prefetch>(&what)) record("prefetch", "prefetch", hint->bytes);
}

void add_host_task(std::uint64_t start, std::uint64_t end) noexcept {
  with_file(
      [&](trace_file& open) { open.write_span("host task", "host_task", 0, support::thread_id(), start, end, 0); });
}

void flush() noexcept {
  with_file([](trace_file& open) { open.flush(); });
}

void close() noexcept {
  with_file([](trace_file& open) {
    active = nullptr;
    open.close();
  });
}

void abandon() noexcept { active = nullptr; }

} // namespace falx::detail::trace

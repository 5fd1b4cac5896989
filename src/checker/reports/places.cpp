#include "checker/reports/places.hpp"

#include "checker/base/budget.hpp"
#include "support/library_files.hpp"

#include <dlfcn.h>
#include <execinfo.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <link.h>
#include <spawn.h>
#include <sys/socket.h>
#include <unistd.h>

#include <deque>
#include <filesystem>
#include <functional>
#include <map>
#include <utility>

namespace falx::checking {
namespace {

/// The llvm-symbolizer of Falx's own LLVM. Its path is absolute, or relative to Falx's prefix.
std::string own_symboliser() {
  Dl_info library{};
  if (dladdr(reinterpret_cast<void*>(own_symboliser), &library) == 0) return "";
  return std::filesystem::path(library.dli_fname).parent_path() / ".." / FALX_SYMBOLIZER;
}

/// A running llvm-symbolizer. It ends when the program does, since its input then closes.
class symboliser {
public:
  /// Returns the frames at an address of a file, innermost first. There are none if it cannot be run.
  std::vector<frame> ask(const std::string& file, std::uintptr_t address) {
    if (std::exchange(m_process, getpid()) != getpid()) start();
    const std::string question = fmt::format("\"{}\" {:#x}\n", file, address);
    std::vector<frame> frames;
    if (send(m_socket, question.data(), question.size(), MSG_NOSIGNAL) < 0) return frames;
    for (std::string function; !(function = read_line()).empty();) {
      frame& found = frames.emplace_back(function, read_line());
      for (unsigned* number : {&found.column, &found.line}) {
        const std::size_t colon = std::min(found.file.rfind(':'), found.file.size());
        *number = colon < found.file.size() ? std::strtoul(&found.file[colon + 1], nullptr, 10) : 0;
        found.file.resize(colon);
      }
    }
    return frames;
  }

private:
  void start() {
    int ends[2];
    m_socket = -1;
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) return;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    const std::string own = own_symboliser();
    const char* const program = access(own.c_str(), X_OK) == 0 ? own.c_str() : "llvm-symbolizer";
    // It must not fetch debug information over the network, as DEBUGINFOD_URLS would make it.
    const char* const arguments[] = {program, "--no-debuginfod", nullptr};
    if (pid_t child = 0; posix_spawnp(&child, program, &actions, nullptr, const_cast<char**>(arguments), environ) != 0)
      fmt::print(stderr, "falx: cannot run llvm-symbolizer, so the host's frames have no lines; put it on PATH\n");
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    m_socket = ends[0];
  }

  std::string read_line() const {
    std::string line;
    for (char letter = 0; TEMP_FAILURE_RETRY(read(m_socket, &letter, 1)) == 1 && letter != '\n';) line += letter;
    return line;
  }

  pid_t m_process = 0; ///< A child of a fork starts a symboliser of its own.
  int m_socket = -1;
};

struct place_record {
  /// Null for a kernel's place, and once the host's has been symbolised.
  const std::vector<void*>* addresses = nullptr;
  std::vector<frame> frames;
};

[[clang::no_destroy]] std::deque<place_record> places(1);
[[clang::no_destroy]] std::map<std::vector<void*>, place> host_places;
symboliser line_finder;

bool is_users(const frame& each) { return each.line != 0 && !support::is_library_file(each.file); }

/// Drops a function's result, template arguments and parameters, which can fill a screen.
std::string shortened(std::string_view function) {
  std::string name;
  unsigned depth = 0;
  for (std::size_t i = 0; i != function.size(); ++i) {
    const char letter = function[i];
    const bool is_operator = name.ends_with("operator") || name.ends_with("operator<");
    const bool opens = letter == '<' || (letter == '(' && !function.substr(i).starts_with("(anonymous"));
    if (opens && (depth != 0 || !is_operator))
      ++depth;
    else if (depth == 0)
      name += letter;
    else if (letter == '>' || (letter == ')' && !function.substr(0, i).ends_with("anonymous namespace")))
      --depth;
  }
  if (name.ends_with(" const")) name.resize(name.rfind(' '));
  // An instance of a template is named with its result's type.
  const bool has_own_space = name.find("operator ") != name.npos || name.find("(anonymous") != name.npos;
  return has_own_space ? name : name.substr(name.rfind(' ') + 1);
}

std::vector<frame> worth_showing(std::vector<frame> all) {
  for (frame& each : all) each.function = shortened(each.function);
  const auto first = std::ranges::find_if(all, is_users);
  if (first == all.end()) return all;
  all.erase(std::remove_if(first, all.end(), std::not_fn(is_users)), all.end());
  all.erase(all.begin(), first != all.begin() && std::prev(first)->line != 0 ? std::prev(first) : first);
  return all;
}

void add_frames_at(void* return_address, std::vector<frame>& frames) {
  Dl_info symbol{};
  link_map* module = nullptr;
  const char* const call = static_cast<const char*>(return_address) - 1;
  if (dladdr1(call, &symbol, reinterpret_cast<void**>(&module), RTLD_DL_LINKMAP) == 0) return;
  std::error_code ignored;
  const std::filesystem::path file =
      *module->l_name != '\0' ? module->l_name : std::filesystem::read_symlink("/proc/self/exe", ignored);
  for (const char* system : {"libfalx", "libc.so", "libstdc++", "libpthread", "ld-linux"})
    if (file.filename().string().starts_with(system)) return;
  const std::uintptr_t offset = reinterpret_cast<std::uintptr_t>(call) - module->l_addr;
  std::vector<frame> found = line_finder.ask(file, offset);
  if (found.empty()) found.push_back({symbol.dli_sname != nullptr ? symbol.dli_sname : "??"});
  if (found.front().line == 0) found.front().file = fmt::format("({}+{:#x})", file.filename().string(), offset);
  frames.insert(frames.end(), found.begin(), found.end());
}

place add_place(place_record record) {
  constexpr std::size_t usual_bytes = 512;
  charge(usual_bytes);
  places.push_back(std::move(record));
  return static_cast<place>(places.size() - 1);
}

} // namespace

std::string frame::location() const {
  if (line == 0) return file;
  return column != 0 ? fmt::format("{}:{}:{}", file, line, column) : fmt::format("{}:{}", file, line);
}

place place_of(const image::checked_frame* innermost) {
  std::vector<frame> frames;
  for (const image::checked_frame* each = innermost; each != nullptr; each = each->caller)
    frames.push_back({each->function, each->file, each->line, each->column});
  return add_place({nullptr, worth_showing(std::move(frames))});
}

place place_of(std::span<void* const> return_addresses) {
  const auto [entry, is_new] = host_places.try_emplace({return_addresses.begin(), return_addresses.end()});
  if (is_new) entry->second = add_place({&entry->first});
  return entry->second;
}

place current_place() {
  std::array<void*, 32> addresses;
  return place_of(std::span(addresses).first(backtrace(addresses.data(), addresses.size())));
}

const std::vector<frame>& frames_of(place where) {
  place_record& record = places[where];
  if (const std::vector<void*>* addresses = std::exchange(record.addresses, nullptr)) {
    for (void* each : *addresses) add_frames_at(each, record.frames);
    record.frames = worth_showing(std::move(record.frames));
  }
  return record.frames;
}

const frame* users_frame(place where) {
  const std::vector<frame>& frames = frames_of(where);
  const auto found = std::ranges::find_if(frames, is_users);
  return found != frames.end() ? &*found : frames.empty() ? nullptr : &frames.front();
}

} // namespace falx::checking

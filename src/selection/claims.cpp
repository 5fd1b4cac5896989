#include "selection/claims.hpp"

#include "errors/fail.hpp"
#include "selection/names.hpp"
#include "selection/text.hpp"

#include <pwd.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <memory>

namespace falx::selection {
namespace {

// Every version of Falx on a machine must agree on these names. A claim is "falx/KEY". Beside it, its holder binds
// "falx/KEY/PID/UID/COMMAND", which others read in /proc/net/unix.

std::string user_name(std::string_view number) {
  passwd entry{};
  passwd* found = nullptr;
  char strings[4096];
  if (const auto id = whole_number(number, 10)) getpwuid_r(*id, &entry, strings, sizeof strings, &found);
  return found == nullptr ? excerpt(number) : found->pw_name;
}

} // namespace

machine_claims::machine_claims() {
  if (const char* const lent = std::getenv(loan_variable))
    for (const std::string_view word : terms(lent, ',')) m_loan.emplace_back(word);
}

std::string machine_claims::socket_name(const std::string& key) const {
  const bool lent = !m_loan.empty() && std::find(m_loan.begin() + 1, m_loan.end(), key) != m_loan.end();
  return lent ? fmt::format("falx/{}+{:.10}", key, m_loan.front()) : "falx/" + key;
}

bool machine_claims::bind_name(const std::string& name) {
  sockaddr_un address{.sun_family = AF_UNIX};
  const std::size_t length = name.copy(address.sun_path + 1, sizeof address.sun_path - 1);
  const int descriptor = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
  if (descriptor >= 0 &&
      bind(descriptor, reinterpret_cast<sockaddr*>(&address), offsetof(sockaddr_un, sun_path) + 1 + length) == 0) {
    m_sockets.push_back(descriptor);
    return true;
  }
  const int error = errno;
  if (descriptor >= 0) close(descriptor);
  if (error != EADDRINUSE)
    fail(sycl::errc::runtime, "cannot claim a device: {}", std::generic_category().message(error));
  return false;
}

bool machine_claims::holds(const std::string& key) { return std::ranges::find(m_keys, key) != m_keys.end(); }

bool machine_claims::take(const std::string& key) {
  if (holds(key)) return true;
  const std::string name = socket_name(key);
  if (!bind_name(name)) return false;
  m_keys.push_back(key);
  bind_name(fmt::format("{}/{}/{}/{}", name, getpid(), getuid(), excerpt(program_invocation_short_name)));
  return true;
}

std::string machine_claims::holder(const std::string& key) {
  if (holds(key)) return {};
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> sockets(std::fopen("/proc/net/unix", "re"), std::fclose);
  const std::string name = " @" + socket_name(key);
  std::string found;
  for (char line[512]; sockets && std::fgets(line, sizeof line, sockets.get()) != nullptr;) {
    const std::size_t start = std::string_view(line).find(name);
    if (start == name.npos) continue;
    const auto fields = split(line + start + name.size(), '/');
    if (!fields.front().empty()) continue;
    if (fields.size() == 4)
      return fmt::format("process {} ({}) of user {}", excerpt(fields[1]), excerpt(fields[3]), user_name(fields[2]));
    found = "another process";
  }
  return found;
}

void machine_claims::release_all() noexcept {
  for (const int descriptor : m_sockets) close(descriptor);
  m_sockets.clear();
  m_keys.clear();
}

std::string machine_claims::loan() const { return fmt::format("{},{}", getpid(), join(m_keys, ",")); }

} // namespace falx::selection

#include "selection/config_file.hpp"

#include "errors/fail.hpp"
#include "selection/text.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <memory>

namespace falx::selection {
namespace {

/// Returns the variable, or nothing in a privileged program, which must not be made to read and quote an arbitrary
/// file.
std::string path_variable(const char* name) {
  const char* const value = secure_getenv(name);
  return value == nullptr ? "" : setting(name, value).value;
}

std::string user_folder() {
  if (const std::string folder = path_variable("XDG_CONFIG_HOME"); !folder.empty()) return folder + "/falx";
  const std::string home = path_variable("HOME");
  return home.empty() ? "" : home + "/.config/falx";
}

std::string installation_folder(const std::string& falx_folder) {
  if (falx_folder.empty()) return {};
  const std::string prefix = falx_folder.substr(0, falx_folder.rfind('/'));
  return (prefix == "/usr" ? "" : prefix) + "/etc/falx";
}

/// A `#` inside the quotes around the value, or inside a regex's braces, starts no comment.
std::string_view without_comment(std::string_view value) {
  std::size_t from = 0;
  if (value.starts_with('"') || value.starts_with('\'')) from = value.find(value.front(), 1) + 1;
  const std::size_t last_close = value.rfind("}}");
  for (std::size_t at = from; at < value.size(); ++at) {
    if (value[at] == '#') return value.substr(0, at);
    if (last_close != value.npos && at < last_close && value.substr(at).starts_with("{{")) at = value.find("}}", at);
  }
  return value;
}

bool is_name(std::string_view text) {
  return !text.empty() && lower_case(text).find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") == text.npos;
}

setting parse_line(const std::string_view line, std::string place) {
  const std::size_t sign = line.find('=');
  std::string_view name = trim(line.substr(0, sign));
  if (!consume(name, "export ")) consume(name, "export\t");
  if (sign == line.npos || !is_name(name))
    fail(sycl::errc::invalid, "{}: \"{}\" is not a setting: write NAME=value, or start a comment with #", place,
         excerpt(line));
  return {name, trim(without_comment(trim(line.substr(sign + 1)))), std::move(place)};
}

} // namespace

std::string read_small_file(const std::string& path, std::string_view role) {
  const auto refuse = [&] {
    fail(sycl::errc::invalid, "{}: cannot read {}: {}", role, path, std::generic_category().message(errno));
  };
  // Opening a named pipe that has no writer would otherwise wait for ever.
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (descriptor < 0) refuse();
  fcntl(descriptor, F_SETFL, 0);
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(fdopen(descriptor, "r"), std::fclose);
  if (!file) refuse();

  std::string text;
  char block[4096];
  while (const std::size_t count = std::fread(block, 1, sizeof block, file.get())) {
    text.append(block, count);
    if (text.size() > max_file_bytes) fail(sycl::errc::invalid, "{}: {} is over the limit of 1 MiB", role, path);
  }
  if (std::ferror(file.get()) != 0) refuse();
  return text;
}

std::string real_folder_of(const std::string& file) {
  char resolved[PATH_MAX];
  if (realpath(file.c_str(), resolved) == nullptr) return {};
  const std::string_view path = resolved;
  return std::string(path.substr(0, std::max<std::size_t>(path.rfind('/'), 1)));
}

std::optional<config_file> find_config_file(const std::string& program_folder, const std::string& falx_folder) {
  if (const std::string named = path_variable("SYCL_CONFIG_FILE_NAME"); !named.empty())
    return config_file{named, read_small_file(named, "SYCL_CONFIG_FILE_NAME")};
  for (const std::string& folder : {program_folder, user_folder(), installation_folder(falx_folder)}) {
    const std::string path = folder + "/sycl.conf";
    if (!folder.empty() && access(path.c_str(), F_OK) == 0)
      return config_file{path, read_small_file(path, "sycl.conf")};
  }
  return {};
}

std::vector<setting> parse_config_file(const config_file& file) {
  std::string_view rest = file.text;
  if (rest.find('\0') != rest.npos)
    fail(sycl::errc::invalid, "{}: it holds zero bytes, as UTF-16 does: save it as UTF-8 text", file.path);
  if (constexpr std::string_view byte_order_mark = "\xef\xbb\xbf"; rest.starts_with(byte_order_mark))
    rest.remove_prefix(byte_order_mark.size());

  std::vector<setting> assignments;
  for (std::size_t number = 1; !rest.empty(); ++number) {
    const std::size_t length = std::min(rest.find_first_of("\r\n"), rest.size());
    if (const std::string_view line = trim(rest.substr(0, length)); !line.empty() && !line.starts_with('#'))
      assignments.push_back(parse_line(line, fmt::format("{}:{}", file.path, number)));
    rest.remove_prefix(length);
    rest.remove_prefix(rest.starts_with("\r\n") ? 2 : std::min<std::size_t>(rest.size(), 1));
  }
  return assignments;
}

} // namespace falx::selection

#include "driver/process.hpp"

#include "driver/targets.hpp"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Program.h>
#include <llvm/Support/raw_ostream.h>

#include <csignal>
#include <cstring>

namespace falx::driver {
namespace {

int execute(llvm::ArrayRef<llvm::StringRef> command, const redirection& streams) {
  const auto unless_empty = [](llvm::StringRef path) { return path.empty() ? std::nullopt : std::optional(path); };
  std::string error;
  const int status = llvm::sys::ExecuteAndWait(
      command.front(), command, std::nullopt, {unless_empty(streams.input), unless_empty(streams.output), std::nullopt},
      0, 0, &error);
  if (status >= 0) return status;
  // Print no message when the reader closed the pipe early, as in `falx++ -E app.cpp | head`.
  if (error == strsignal(SIGPIPE)) return 128 + SIGPIPE;
  throw usage_error(fmt::format("{} failed: {}", command.front().str(), error));
}

} // namespace

temporary_file::temporary_file(std::string_view extension) {
  llvm::SmallString<128> path;
  if (const auto error = llvm::sys::fs::createTemporaryFile("falx", extension, path))
    throw usage_error("cannot make a temporary file: " + error.message());
  m_path = std::string(path);
}

temporary_file::~temporary_file() { static_cast<void>(llvm::sys::fs::remove(m_path)); }

void temporary_file::write(std::string_view contents) const {
  if (const auto error = llvm::sys::writeFileWithEncoding(m_path, contents))
    throw usage_error(fmt::format("cannot write {}: {}", m_path, error.message()));
}

std::string read_file(const std::string& path) {
  const auto contents = llvm::MemoryBuffer::getFileOrSTDIN(path);
  if (!contents) throw usage_error(fmt::format("cannot read {}: {}", path, contents.getError().message()));
  return (*contents)->getBuffer().str();
}

int run(const std::string& program, std::initializer_list<words> argument_groups, const redirection& streams) {
  std::vector<llvm::StringRef> command{program};
  for (const words& group : argument_groups) llvm::append_range(command, group);
  if (llvm::sys::commandLineFitsWithinSystemLimits(program, command)) return execute(command, streams);

  std::string quoted;
  llvm::raw_string_ostream out(quoted);
  for (const llvm::StringRef argument : llvm::drop_begin(command)) {
    llvm::sys::printArg(out, argument, true);
    out << '\n';
  }
  const temporary_file response("rsp");
  response.write(quoted);
  return execute({program, "@" + response.path()}, streams);
}

} // namespace falx::driver

#include "cli/binary.hpp"

#include "cli/child.hpp"
#include "cli/elf.hpp"
#include "errors/fail.hpp"
#include "selection/config_file.hpp"
#include "selection/text.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdlib>

namespace falx::cli {
namespace {

class mapped_file {
public:
  explicit mapped_file(const std::string& path) {
    const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    struct stat status{};
    if (descriptor < 0 || fstat(descriptor, &status) != 0)
      fail(sycl::errc::invalid, "cannot read {}: {}", path, std::generic_category().message(errno));
    void* const start = mmap(nullptr, status.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    close(descriptor);
    if (start == MAP_FAILED) fail(sycl::errc::invalid, "cannot read {}: it is empty, or not a file", path);
    bytes = {static_cast<const char*>(start), static_cast<std::size_t>(status.st_size)};
  }
  mapped_file(const mapped_file&) = delete;
  mapped_file& operator=(const mapped_file&) = delete;
  ~mapped_file() { munmap(const_cast<char*>(bytes.data()), bytes.size()); }

  std::string_view bytes;
};

/// Returns whether the file is linked dynamically.
bool add_kernels(const std::string& path, selection::program& images) {
  const mapped_file file(path);
  try {
    for (const image::table& table : image::decode(elf_section(file.bytes, image::table_section)))
      for (const image::kernel& kernel : table.kernels) images.add(kernel);
    return !elf_section(file.bytes, ".dynamic").empty();
  } catch (const std::runtime_error& error) {
    fail(sycl::errc::invalid, "{}: {}", path, error.what());
  }
}

std::string locate(const std::string& name) {
  const char* const folders = std::getenv("PATH");
  if (name.find('/') != name.npos || access(name.c_str(), F_OK) == 0 || folders == nullptr) return name;
  for (const std::string_view folder : selection::terms(folders, ':'))
    if (std::string path = fmt::format("{}/{}", folder, name); access(path.c_str(), X_OK) == 0) return path;
  return name;
}

/// The dynamic linker's own list, as `ldd` prints it: only the linker knows all its rules for searching. In this mode
/// it maps the libraries and starts neither them nor the program.
std::string linked_libraries(const std::string& path) {
  Dl_info linker{};
  dladdr(reinterpret_cast<void*>(getauxval(AT_BASE)), &linker);
  const std::unique_ptr<char, void (*)(void*)> real_path(realpath(path.c_str(), nullptr), std::free);
  return output_of({linker.dli_fname, "--list", real_path ? real_path.get() : path},
                   {{"LD_TRACE_LOADED_OBJECTS", "1"}});
}

} // namespace

binary read_binary(const std::string& name) {
  const std::string path = locate(name);
  binary found{selection::real_folder_of(path)};
  if (!add_kernels(path, found.images)) return found;

  // Each line is "NAME => PATH (ADDRESS)", "NAME => not found" or "PATH (ADDRESS)".
  const std::string libraries = linked_libraries(path);
  for (const std::string_view line : selection::terms(libraries, '\n')) {
    const std::size_t arrow = line.find(" => ");
    const std::string_view place = arrow == line.npos ? line : line.substr(arrow + 4);
    const std::size_t address = place.rfind(" (0x");
    if (place == "not found")
      found.missing_libraries.emplace_back(line.substr(0, arrow));
    else if (address != place.npos && (arrow != line.npos || place.find('/') != place.npos))
      add_kernels(std::string(place.substr(0, address)), found.images);
  }
  return found;
}

} // namespace falx::cli

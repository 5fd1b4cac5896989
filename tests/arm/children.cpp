// Preloaded into a program under qemu-user, this starts the program's AArch64 children through qemu.sh. The kernel
// could not run them, and qemu passes each `exec` straight to it.

#include <dlfcn.h>
#include <elf.h>
#include <spawn.h>
#include <unistd.h>

#include <cstdlib>
#include <fstream>
#include <string_view>
#include <vector>

namespace {

/// qemu.sh preloads this again where it is needed, and no other child could load it.
[[gnu::constructor]] void hide_from_children() { unsetenv("LD_PRELOAD"); }

struct command {
  command(const char* path, char* const* arguments) : file(path) {
    // This finds the sysroot's shell. The machine's own could not start the programs that it is given.
    if (std::string_view(path) == "sh") path = "/bin/sh";
    Elf64_Ehdr header{};
    std::ifstream(path).read(reinterpret_cast<char*>(&header), sizeof header);
    if (header.e_machine == EM_AARCH64) {
      file = EMULATOR;
      words = {const_cast<char*>(file), const_cast<char*>(path)};
      ++arguments;
    }
    for (; *arguments != nullptr; ++arguments) words.push_back(*arguments);
    words.push_back(nullptr);
  }

  const char* file;
  std::vector<char*> words;
};

} // namespace

#define FALX_SPAWN(name)                                                                                               \
  [[gnu::visibility("default")]] int name(pid_t* child, const char* path, const posix_spawn_file_actions_t* actions,   \
                                          const posix_spawnattr_t* attributes, char* const* arguments,                 \
                                          char* const* variables) {                                                    \
    const command started(path, arguments);                                                                            \
    return reinterpret_cast<decltype(&name)>(dlsym(RTLD_NEXT, #name))(child, started.file, actions, attributes,        \
                                                                      started.words.data(), variables);                \
  }

extern "C" {

FALX_SPAWN(posix_spawn)
FALX_SPAWN(posix_spawnp)

[[gnu::visibility("default")]] int execvp(const char* path, char* const* arguments) noexcept {
  const command started(path, arguments);
  // `falx explain` sets this for the dynamic linker. The shell that runs qemu.sh must not obey it.
  if (started.file != path && std::getenv("LD_TRACE_LOADED_OBJECTS") != nullptr) {
    unsetenv("LD_TRACE_LOADED_OBJECTS");
    setenv("QEMU_SET_ENV", "LD_TRACE_LOADED_OBJECTS=1", 1);
  }
  return execvpe(started.file, started.words.data(), environ);
}

[[gnu::visibility("default")]] int execve(const char* path, char* const* arguments, char* const* variables) noexcept {
  const command started(path, arguments);
  return reinterpret_cast<decltype(&execve)>(dlsym(RTLD_NEXT, "execve"))(started.file, started.words.data(), variables);
}

} // extern "C"

#pragma once

// Programs run as a user would run them, on the stand-in drivers.

#include "cases.hpp"

#include <gtest/gtest.h>

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <filesystem>

using command_line = std::vector<std::string>;

/// A folder that lasts as long as the object.
struct scratch_folder {
  scratch_folder() { EXPECT_NE(mkdtemp(path.data()), nullptr); }
  scratch_folder(const scratch_folder&) = delete;
  ~scratch_folder() { std::filesystem::remove_all(path); }

  std::string write(const std::string& name, const std::string& text) const {
    const std::filesystem::path file = path + "/" + name;
    std::filesystem::create_directories(file.parent_path());
    std::ofstream(file) << text;
    return file;
  }
  std::string read(const std::string& name) const {
    std::string text;
    std::getline(std::ifstream(path + "/" + name), text, '\0');
    return text;
  }

  std::string path = testing::TempDir() + "falx test XXXXXX";
};

struct outcome {
  int status = 0; ///< Negative for a signal.
  std::string out;
  std::string errors;
  std::string cuda_calls;
  std::string opencl_calls;
  std::string hip_calls;
};

/// It sees the server of cases.tsv, and none of the caller's settings. Its input stays open until `finish`.
class process {
public:
  explicit process(command_line words, variable_map variables = {}) {
    variables.insert({{"LD_LIBRARY_PATH", STAND_IN_FOLDERS},
                      {"STAND_IN_CUDA_GPUS", "4"},
                      {"STAND_IN_CUDA_LOG", m_files.path + "/cuda"},
                      {"STAND_IN_OPENCL_LOG", m_files.path + "/opencl"},
                      {"STAND_IN_HIP_LOG", m_files.path + "/hip"},
                      {"HOME", m_files.path}});
    for (const char* kept : {"PATH", "ASAN_OPTIONS", "LSAN_OPTIONS", "TSAN_OPTIONS"})
      if (const char* const value = std::getenv(kept)) variables.insert({kept, value});
    command_line assignments;
    for (const auto& [name, value] : variables) assignments.push_back(name + "=" + value);

    int input[2], output[2];
    EXPECT_EQ(pipe2(input, O_CLOEXEC) | pipe2(output, O_CLOEXEC), 0);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input[0], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output[1], STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, (m_files.path + "/errors").c_str(), O_WRONLY | O_CREAT,
                                     0600);
    EXPECT_EQ(
        posix_spawnp(&id, words[0].c_str(), &actions, nullptr, pointers(words).data(), pointers(assignments).data()),
        0);
    posix_spawn_file_actions_destroy(&actions);
    close(input[0]);
    close(output[1]);
    m_input = input[1];
    m_output = fdopen(output[0], "r");
  }
  process(const process&) = delete;
  ~process() {
    if (m_output != nullptr) finish();
  }

  /// Waits for the next line of its output.
  std::string line() {
    std::string text;
    for (int c = 0; (c = std::fgetc(m_output)) != EOF && c != '\n';) text += static_cast<char>(c);
    return text;
  }

  /// Ends one "hold" of the probe.
  void release() const { EXPECT_EQ(write(m_input, "\n", 1), 1); }

  std::string errors() const { return m_files.read("errors"); }

  /// Sends the signal, and waits until the process has ended.
  void end_by(int signal) const {
    kill(id, signal);
    siginfo_t ended{};
    waitid(P_PID, id, &ended, WEXITED | WNOWAIT);
  }

  outcome finish() {
    close(m_input);
    std::string out;
    for (int c = 0; (c = std::fgetc(m_output)) != EOF;) out += static_cast<char>(c);
    std::fclose(std::exchange(m_output, nullptr));
    int status = 0;
    waitpid(id, &status, 0);
    return {WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status),
            out,
            errors(),
            m_files.read("cuda"),
            m_files.read("opencl"),
            m_files.read("hip")};
  }

  pid_t id = 0;

private:
  static std::vector<char*> pointers(command_line& words) {
    std::vector<char*> found;
    for (std::string& word : words) found.push_back(word.data());
    found.push_back(nullptr);
    return found;
  }

  scratch_folder m_files;
  int m_input = -1;
  std::FILE* m_output = nullptr;
};

inline outcome run(const command_line& words, const variable_map& variables = {}) {
  return process(words, variables).finish();
}

#pragma once

#include <sys/syscall.h>
#include <unistd.h>

namespace falx::support {

/// The kernel's number for the calling thread. glibc has `gettid` only from version 2.30.
inline pid_t thread_id() { return static_cast<pid_t>(syscall(SYS_gettid)); }

inline bool is_main_thread() { return thread_id() == getpid(); }

} // namespace falx::support

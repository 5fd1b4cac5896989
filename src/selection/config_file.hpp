#pragma once

// sycl.conf: where it is, and its lines.

#include "selection/setting.hpp"

#include <optional>
#include <vector>

namespace falx::selection {

inline constexpr std::size_t max_file_bytes = 1024 * 1024;

struct config_file {
  std::string path;
  std::string text;
};

/// Reads a file of the user's, which `role` names in messages. Throws `errc::invalid` if it cannot be read, or is over
/// `max_file_bytes`.
std::string read_small_file(const std::string& path, std::string_view role);

/// The folder that holds a file, after following links; empty if there is no such file.
std::string real_folder_of(const std::string& file);

/// The first found of: SYCL_CONFIG_FILE_NAME, sycl.conf in `program_folder`, the user's, and that of the installation
/// whose bin or lib is `falx_folder`. Either folder may be empty. Throws `errc::invalid`.
std::optional<config_file> find_config_file(const std::string& program_folder, const std::string& falx_folder);

/// Its assignments, in order, with the names as written. Throws `errc::invalid`.
std::vector<setting> parse_config_file(const config_file& file);

} // namespace falx::selection

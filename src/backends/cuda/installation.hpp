#pragma once

// Where NVIDIA's driver is installed. `root` is the folder that holds dev/, etc/, opt/ and usr/.

#include "support/shared_library.hpp"

#include <cstdint>
#include <string>
#include <vector>

namespace falx::backends::cuda {

/// Under WSL 2 the driver is Windows's, and on a Jetson it is a part of JetPack. Neither need have the usual driver's
/// kernel module, its device files, or a card on the PCI bus.
enum class system_kind : std::uint8_t { usual, wsl, jetson };

system_kind kind_of_system(const std::string& root);

/// Where that system keeps the driver's libraries, which it names to the dynamic linker only through ld.so.conf.
std::vector<std::string> driver_folders(const std::string& root);

/// Looks first where the dynamic linker does, so that Falx and the program's CUDA libraries use one driver, and then in
/// `driver_folders`. Throws support::library_error.
support::shared_library open_driver(const std::string& root = "", const std::string& name = "libcuda.so.1");

} // namespace falx::backends::cuda

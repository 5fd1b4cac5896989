#pragma once

// The device code in a module that the front end has just written.

#include "lowering/unit/compile.hpp"
#include "plugin/compilation.hpp"

#include <llvm/ADT/MapVector.h>

namespace falx::plugin {

struct found_kernel {
  lowering::kernel kernel; ///< Its description has no slot or name key yet.
  const kernel_source* source = nullptr;
  llvm::Constant* slot = nullptr;
  llvm::Constant* name_key = nullptr;
  bool declares_aspects = false;
};

struct device_code {
  llvm::Module* module;
  std::vector<found_kernel> kernels;
  std::vector<llvm::Function*> exports;
  std::vector<llvm::GlobalVariable*> bound_variables;
  std::vector<lowering::diagnostic> diagnostics;
  capture_set missing_captures; ///< Those that its kernels make, and the host's do not.
};

/// Consumes the module's annotations. Marks SYCL_EXTERNAL functions and bound variables as marks.hpp says.
device_code find_device_code(llvm::Module& module, const source_facts& facts);

/// Gives each kernel of a target's parse the slot, the name key and the layout of arguments that it has in the host's
/// parse, and drops those that the host lacks. `target` names the target in the diagnostics that this adds to `code`.
void match_kernels(const device_code& host, device_code& code, const std::string& target);

/// The host's addresses that device code refers to, with their indices. All the modules of a file share one list.
using address_list = llvm::MapVector<llvm::Constant*, std::uint32_t>;

/// Copies out all that the kernels and exports reach, and returns it as the bitcode of an extracted module. It adds
/// constants of `host` to `addresses`.
std::string extract(device_code& code, llvm::Module& host, address_list& addresses);

/// The device code of every parse that a file needs.
struct extracted_file {
  std::vector<lowering::source_module> modules; ///< Empty if the file has no device code, or has an error.
  address_list addresses;
  std::vector<std::string> exports;
  bool limits_contraction = false;
  /// The diagnostics, for the caller to report, and the captures that would cure some of them if the host made them
  /// too.
  lowering::diagnostic_list diagnostics;
  capture_set missing_captures;
};

/// Parses the file for each target that the host's parse cannot serve, and extracts a module from each parse.
extracted_file extract_file(device_code& host, compilation& file);

lowering::diagnostic error_at(const found_kernel& kernel, const std::string& fault);
lowering::diagnostic warning_at(const found_kernel& kernel, const std::string& fault);

} // namespace falx::plugin

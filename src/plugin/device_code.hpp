#pragma once

// The device code in a module that the front end has just written.

#include "plugin/compilation.hpp"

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
  std::vector<lowering::diagnostic> errors;
};

/// Consumes the module's annotations. Marks SYCL_EXTERNAL functions and bound variables as marks.hpp says.
device_code find_device_code(llvm::Module& module, const source_facts& facts);

/// Gives each kernel of the second parse the slot and name key of its twin in the first. Where the two parses disagree,
/// adds to the errors of `device`.
void match_kernels(const device_code& host, device_code& device);

struct extraction {
  std::string bitcode; ///< An extracted module.
  std::vector<llvm::Constant*> addresses;
};

/// Copies out all that the kernels and exports reach. The addresses are constants of `host`.
extraction extract(device_code& code, llvm::Module& host);

lowering::diagnostic error_at(const found_kernel& kernel, const std::string& fault);

} // namespace falx::plugin

#pragma once

#include "image/checked_abi.hpp"

#include <llvm/ADT/StringMap.h>
#include <llvm/IR/IRBuilder.h>

#include <map>

namespace falx::lowering::checked {

/// Builds a module's `image::checked_site`s and their source locations. Those are constants in the program, so reports
/// of kernels need neither debug information nor a symboliser.
class site_table {
public:
  explicit site_table(llvm::Module& module);

  /// Returns the address of a new site, which lies after all the earlier ones.
  llvm::Constant* add(const llvm::Instruction& place, image::checked_operation operation,
                      image::checked_scope scope = image::checked_scope::system, std::uint8_t order = 0);
  /// Defines the table. No site may be added after this.
  void finish();

private:
  llvm::Constant* frames_of(const llvm::Instruction& place);
  llvm::Constant* text(llvm::StringRef contents);

  llvm::Module& m_module;
  llvm::IRBuilder<> m_builder;
  llvm::StructType* m_type;
  /// Stands for the table until its size is known.
  llvm::GlobalVariable* m_placeholder;
  std::vector<llvm::Constant*> m_sites;
  llvm::StringMap<llvm::Constant*> m_texts;
  std::map<llvm::Constant*, llvm::Constant*> m_frames;
};

/// Adds a private variable that holds the value.
llvm::GlobalVariable* add_variable(llvm::Module& module, llvm::Constant* value, bool is_constant, llvm::StringRef name);

/// Calls the checker's function `__falx_check_NAME`, which image/checked_abi.hpp declares.
llvm::CallInst* call_checker(llvm::IRBuilder<>& b, llvm::StringRef name, llvm::Type* result,
                             llvm::ArrayRef<llvm::Value*> arguments);

} // namespace falx::lowering::checked

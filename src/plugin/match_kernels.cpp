// The host launches the kernels of its own parse, with its own layout of their captures. This file ties the kernels of
// a target's parse to those.

#include "plugin/device_code.hpp"

#include <llvm/IR/IRBuilder.h>

namespace falx::plugin {
namespace {

/// Has the kernel copy its captures from where the host puts them to where its own parse expects them. Once the kernel
/// is simplified, it reads most of them straight from the arguments again.
void rearrange_captures(const found_kernel& kernel, const found_kernel& hosts) {
  llvm::Function& entry = *kernel.kernel.function;
  const image::kernel& own = kernel.kernel.description;
  llvm::IRBuilder<> builder(&entry.getEntryBlock().front());
  llvm::AllocaInst* copy = builder.CreateAlloca(llvm::ArrayType::get(builder.getInt8Ty(), own.argument_bytes));
  const llvm::Align alignment(own.argument_alignment);
  const llvm::Align hosts_alignment(hosts.kernel.description.argument_alignment);
  copy->setAlignment(alignment);
  entry.getArg(0)->replaceAllUsesWith(copy);
  for (const auto& [key, place] : kernel.source->captures) {
    const std::uint64_t from = hosts.source->captures.at(key).offset;
    llvm::Value* destination = builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), copy, place.offset);
    llvm::Value* source = builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), entry.getArg(0), from);
    builder.CreateMemCpy(destination, llvm::commonAlignment(alignment, place.offset), source,
                         llvm::commonAlignment(hosts_alignment, from), place.bytes);
  }
}

/// Adds an error to `code` if the kernel needs a capture that the host does not supply.
void adopt_arguments(found_kernel& kernel, const found_kernel& hosts, const std::string& target, device_code& code) {
  image::kernel& own = kernel.kernel.description;
  bool moved = own.argument_alignment > hosts.kernel.description.argument_alignment ||
               own.argument_bytes > hosts.kernel.description.argument_bytes;
  for (const auto& [key, place] : kernel.source->captures) {
    const auto supplied = hosts.source->captures.find(key);
    if (supplied == hosts.source->captures.end()) {
      const std::string what = place.variable.empty() ? "a value" : "'" + place.variable + "'";
      code.diagnostics.push_back(
          error_at(kernel, "captures other variables in its branch for " + target + " than in host code, which lacks " +
                               what + " or lays it out differently; list its captures between the brackets"));
      return;
    }
    moved |= supplied->second.offset != place.offset;
  }
  if (moved) rearrange_captures(kernel, hosts);
  own.argument_bytes = hosts.kernel.description.argument_bytes;
  own.argument_alignment = hosts.kernel.description.argument_alignment;
}

} // namespace

void match_kernels(const device_code& host, device_code& code, const std::string& target) {
  // Kernels from one expansion of a macro can share an identity; they match in order.
  llvm::StringMap<std::vector<const found_kernel*>> unmatched;
  for (const found_kernel& each : llvm::reverse(host.kernels)) unmatched[each.source->identity].push_back(&each);

  for (found_kernel& each : std::exchange(code.kernels, {})) {
    auto& twins = unmatched[each.source->identity];
    if (twins.empty()) {
      code.diagnostics.push_back(
          warning_at(each, "exists for " + target + " but not in host code, so nothing can launch it"));
      continue;
    }
    const found_kernel& twin = *twins.back();
    twins.pop_back();
    each.slot = twin.slot;
    each.name_key = twin.name_key;
    adopt_arguments(each, twin, target, code);
    code.kernels.push_back(each);
  }
}

} // namespace falx::plugin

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

void note_missing(const capture_place& place, const kernel_source& hosts, device_code& code) {
  for (const auto& capture : place.through)
    if (llvm::none_of(hosts.captures, [&](const auto& other) { return other.second.through.contains(capture); }))
      code.missing_captures.insert(capture);
}

std::string fault_of(const capture_place& place, const kernel_source& hosts, const std::string& target) {
  const std::string what = place.variable.empty() ? "a value" : "'" + place.variable + "'";
  if (llvm::none_of(hosts.captures, [&](const auto& other) { return other.second.variable == place.variable; }))
    return "captures other variables in its branch for " + target + " than in host code, which lacks " + what +
           "; declare it for the host too, and list it between the lambda's brackets";
  return "captures " + what + ", which has another layout for " + target +
         " than in host code; if it holds or points to a lambda, list that lambda's captures between its brackets";
}

/// Adds an error to `code` if the kernel needs a capture that the host does not supply.
void adopt_arguments(found_kernel& kernel, const found_kernel& hosts, const std::string& target, device_code& code) {
  image::kernel& own = kernel.kernel.description;
  bool moved = own.argument_alignment > hosts.kernel.description.argument_alignment ||
               own.argument_bytes > hosts.kernel.description.argument_bytes;
  const capture_place* lacking = nullptr;
  for (const auto& [key, place] : kernel.source->captures) {
    if (const auto supplied = hosts.source->captures.find(key); supplied != hosts.source->captures.end()) {
      moved |= supplied->second.offset != place.offset;
    } else {
      lacking = &place;
      note_missing(place, *hosts.source, code);
    }
  }
  if (lacking != nullptr)
    return code.diagnostics.push_back(error_at(kernel, fault_of(*lacking, *hosts.source, target)));
  if (moved) rearrange_captures(kernel, hosts);
  own.argument_bytes = hosts.kernel.description.argument_bytes;
  own.argument_alignment = hosts.kernel.description.argument_alignment;
}

/// Gives a slot to each kernel that has none, if it shares its identity of that rank with one kernel of the host's
/// alone. Kernels that share even the strictest identity match in order, if both parses have as many.
void match_by(std::size_t rank, const device_code& host, device_code& code, const std::string& target) {
  llvm::DenseSet<const llvm::Constant*> taken;
  for (const found_kernel& each : code.kernels) taken.insert(each.slot);
  const auto key_of = [&](const found_kernel& each) {
    return std::tuple(each.source->identities[rank], each.kernel.description.kind, each.kernel.description.dimensions);
  };
  using candidates = std::pair<std::vector<found_kernel*>, std::vector<const found_kernel*>>;
  std::map<decltype(key_of(host.kernels.front())), candidates> groups;
  for (found_kernel& each : code.kernels)
    if (each.slot == nullptr) groups[key_of(each)].first.push_back(&each);
  for (const found_kernel& each : host.kernels)
    if (!taken.contains(each.slot)) groups[key_of(each)].second.push_back(&each);

  for (const auto& [own, hosts] : llvm::make_second_range(groups)) {
    if (own.size() != hosts.size() || (rank != 0 && own.size() != 1)) continue;
    for (const auto [kernel, twin] : llvm::zip(own, hosts)) {
      kernel->slot = twin->slot;
      kernel->name_key = twin->name_key;
      adopt_arguments(*kernel, *twin, target, code);
    }
  }
}

} // namespace

void match_kernels(const device_code& host, device_code& code, const std::string& target) {
  if (code.kernels.empty()) return;
  for (found_kernel& each : code.kernels) each.slot = nullptr;
  for (std::size_t rank = 0; rank < code.kernels.front().source->identities.size(); ++rank)
    match_by(rank, host, code, target);

  for (const found_kernel& each : code.kernels)
    if (each.slot == nullptr)
      code.diagnostics.push_back(
          warning_at(each, "exists for " + target + " but not in host code, so nothing can launch it"));
  std::erase_if(code.kernels, [](const found_kernel& each) { return each.slot == nullptr; });
}

} // namespace falx::plugin

#include "lowering/amdgcn/unsupported.hpp"

#include "lowering/analysis/layouts.hpp"
#include "lowering/analysis/reachability.hpp"
#include "lowering/transforms/isolate.hpp"

#include <fmt/format.h>

namespace falx::lowering::amdgcn {
namespace {

std::uint64_t local_bytes_of(llvm::Function& kernel) {
  std::uint64_t bytes = 0;
  for (const llvm::GlobalObject* object : reached_from(kernel))
    if (object->getAddressSpace() == local_address_space)
      bytes += kernel.getDataLayout().getTypeAllocSize(object->getValueType());
  return bytes;
}

bool prints_wide_value(const llvm::Instruction& one) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&one);
  if (call == nullptr || call->getCalledOperand()->getName() != "printf") return false;
  return llvm::any_of(call->args(), [](const llvm::Value* value) {
    const llvm::Type* type = value->getType();
    return type->isAggregateType() || type->isVectorTy() || type->getScalarSizeInBits() > 64;
  });
}

} // namespace

std::string find_impossible_request(const kernel& source, image::amdgcn_level level) {
  const image::kernel& described = source.description;
  if (const auto size = sub_group_width(described, level);
      size > level.wavefront_size() || !llvm::is_contained(image::amdgcn_wide_sub_group_sizes, size))
    return fmt::format("it requires sub-groups of {}, and AMD GPUs have 8, 16, 32 and, before RDNA, 64", size);
  const auto [x, y, z] = described.required_group_size;
  if (std::uint64_t{x} * y * z > image::amdgcn_max_group_size)
    return "it requires work-groups larger than AMD GPUs have";
  const std::uint64_t room = std::uint64_t{1024} * (level.processor == 0x950 ? 160 : 64);
  if (const std::uint64_t bytes = local_bytes_of(*source.function); bytes > room)
    return fmt::format("it requires {} bytes of local memory, and {} has {}", bytes, level.processor_name(), room);
  return {};
}

std::string find_unsupported(const kernel& source, const llvm::DataLayout& device) {
  if (const std::uint32_t bytes = source.description.argument_bytes; bytes > image::amdgcn_max_argument_bytes)
    return fmt::format("it captures {} bytes, and AMD GPUs take {}", bytes, image::amdgcn_max_argument_bytes);
  const std::unique_ptr<llvm::Module> module = isolate(*source.function);
  for (const llvm::Function& function : *module)
    if (llvm::any_of(llvm::instructions(function), prints_wide_value))
      return "it gives printf a value that is neither a pointer nor a number of at most 64 bits";
  return lays_out_differently(*module, device) ? "it has a structure that the GPU would lay out unlike the host" : "";
}

} // namespace falx::lowering::amdgcn

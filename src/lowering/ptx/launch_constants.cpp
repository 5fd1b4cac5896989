#include "lowering/ptx/launch_constants.hpp"

#include "lowering/analysis/arguments.hpp"
#include "lowering/editing.hpp"
#include "lowering/ptx/common.hpp"
#include "lowering/ptx/marks.hpp"
#include "lowering/target.hpp"

#include <fmt/format.h>
#include <llvm/IR/InlineAsm.h>

namespace falx::lowering::ptx {

llvm::Value* launch_constant_reader::read(image::value_source source, std::uint64_t offset, unsigned bytes,
                                          std::uint64_t least, std::uint64_t most) {
  llvm::Value*& known = m_known[{source, offset, bytes}];
  if (known != nullptr) return known;

  const unsigned bits = 8 * bytes;
  // The two sources that are parameters have the numbers of their positions.
  const auto number = static_cast<unsigned>(source);
  const std::string reading =
      source == image::value_source::group_size
          ? fmt::format("mov.u32 $0, %ntid.{};", "xyz"[offset / 4])
          : fmt::format("ld.param.b{} $0, [{}_param_{}+{}];", bits, m_entry.getName().str(), number, offset);
  builder out(&m_entry.getEntryBlock(), m_entry.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  llvm::CallInst* call = out.CreateCall(llvm::InlineAsm::get(
      llvm::FunctionType::get(out.getIntNTy(bits), false),
      fmt::format("{} {}{} {} {} {} $0", reading, mark_start, constant_mark.data(), number, offset, bytes),
      bytes == 4 ? "=r" : "=l", false));
  mark_effect_free(*call);
  if (most != UINT64_MAX) call->addRangeRetAttr({llvm::APInt(bits, least), llvm::APInt(bits, most + 1)});
  return known = call;
}

bool is_launch_constant(const llvm::Value& value) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&value);
  const auto* assembly = call != nullptr ? llvm::dyn_cast<llvm::InlineAsm>(call->getCalledOperand()) : nullptr;
  return assembly != nullptr && assembly->getAsmString().split(mark_start).second.starts_with(constant_mark);
}

void mark_constant_arguments(llvm::Function& entry) {
  launch_constant_reader values(entry);
  for (llvm::LoadInst* load : instructions_of<llvm::LoadInst>(entry)) {
    const llvm::Type* type = load->getType();
    if (!load->hasMetadata(launch_constant_mark) || !(type->isIntegerTy(32) || type->isIntegerTy(64))) continue;
    const unsigned bytes = type->getIntegerBitWidth() / 8;
    if (const auto offset = argument_offset(*load);
        offset && *offset % bytes == 0 && entry.getParamAlign(0).valueOrOne() >= bytes)
      replace(*load, values.read(image::value_source::arguments, *offset, bytes));
  }
}

} // namespace falx::lowering::ptx

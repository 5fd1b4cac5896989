#include "lowering/spirv/translator/passes/zero_offset.hpp"

#include "lowering/analysis/arguments.hpp"
#include "lowering/spirv/translator/common/builtin_calls.hpp"

namespace falx::lowering::spirv {

std::uint64_t assume_no_offset(const kernel& source) {
  std::uint64_t flags = 0;
  for (const offset_load& found : offset_loads(*source.function, source.description)) {
    llvm::LoadInst* load = found.load;
    if (!load->hasMetadata(launch_constant_mark)) continue;
    builder out(load);
    replace(*load, out.CreateSelect(read_switch(out, image::spirv_switch::usual), out.getInt64(0),
                                    builder(load).Insert(load->clone())));
    flags = image::spirv_usually_no_offset;
  }
  return flags;
}

} // namespace falx::lowering::spirv

#include "cpu/compiled_module.hpp"

#include "image/host_architectures.hpp"
#include "lowering/pipeline.hpp"
#include "lowering/target.hpp"

#include <llvm-c/Error.h>
#include <llvm-c/LLJIT.h>
#include <llvm/AsmParser/Parser.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Target/TargetMachine.h>

#include <stdexcept>

namespace falx::test {
namespace {

const std::string triple = std::string(image::own_architecture.name) + "-unknown-linux-gnu";

constexpr const char* declarations = R"(
declare i64 @__falx_global_id(i32) #9
declare i64 @__falx_global_size(i32) #9
declare i64 @__falx_local_id(i32) #9
declare i64 @__falx_local_size(i32) #9
declare i64 @__falx_group_id(i32) #9
declare i32 @__falx_sub_group_id() #9
declare i32 @__falx_sub_group_lane() #9
declare i32 @__falx_sub_group_size() #9
declare void @__falx_barrier() convergent nounwind
declare void @__falx_sub_group_barrier() convergent nounwind
declare i32 @__falx_shuffle_32(i32, i32) convergent nounwind
declare i64 @__falx_shuffle_64(i64, i32) convergent nounwind
declare i64 @__falx_ballot(i1) convergent nounwind
attributes #9 = { nounwind willreturn speculatable memory(none) }
)";

void check(LLVMErrorRef error) { llvm::cantFail(llvm::unwrap(error)); }

std::vector<unsigned> levels_here() {
  std::vector<unsigned> levels;
#ifdef __aarch64__
  levels.push_back(static_cast<unsigned>(image::host_level::neon));
#else
  if (__builtin_cpu_supports("x86-64-v3")) levels.push_back(static_cast<unsigned>(image::host_level::avx2));
  if (__builtin_cpu_supports("x86-64-v4")) levels.push_back(static_cast<unsigned>(image::host_level::avx512));
#endif
  return levels;
}

/// Memory that starts filled with a pattern, and is followed by guard bytes that must keep it.
class scratch_memory {
public:
  explicit scratch_memory(std::size_t bytes) : m_bytes(bytes), m_storage(bytes + 4096, pattern) {}

  char* data() {
    const auto address = reinterpret_cast<std::uintptr_t>(m_storage.data());
    return m_storage.data() + (llvm::alignTo(address, image::host_memory_alignment) - address);
  }
  bool is_overrun() {
    return m_storage.find_first_not_of(pattern, data() - m_storage.data() + m_bytes) != std::string::npos;
  }

private:
  static constexpr char pattern = 0x5b;
  std::size_t m_bytes;
  std::string m_storage;
};

} // namespace

struct compiled_module::engine {
  LLVMOrcLLJITRef jit = nullptr;
  ~engine() { check(LLVMOrcDisposeLLJIT(jit)); }
};

compiled_module::compiled_module(const std::string& text, const std::string& passes) {
  llvm::LLVMContext context;
  llvm::SMDiagnostic problem;
  const auto machine = lowering::make_machine(triple, "", "", 2);
  const std::string header = "target datalayout = \"" + machine->createDataLayout().getStringRepresentation() +
                             "\"\ntarget triple = \"" + triple + "\"\n";
  const auto module = llvm::parseAssemblyString(header + text + declarations, problem, context);
  if (!module) throw std::invalid_argument((problem.getMessage() + ": " + problem.getLineContents()).str());
  lowering::verify(*module, "parsing");
  lowering::pass_runner(machine.get()).run(*module, passes);

  const lowering::result lowered =
      lowering::lower_host(*module, {.contract = false, .levels = levels_here(), .verify = true});
  m_codes = lowered.kernels.at(0).codes;
  m_remark = lowered.diagnostics.at(0).text;

#ifdef __aarch64__
  // Outlined atomics are in a static library, where the JIT cannot find them.
  for (llvm::Function& function : *module) function.addFnAttr("target-features", "+neon");
#endif
  const std::string object = llvm::cantFail(lowering::emit(*module, *machine, lowering::output_kind::object));
  m_engine = std::make_unique<engine>();
  check(LLVMOrcCreateLLJIT(&m_engine->jit, nullptr));
  check(LLVMOrcLLJITAddObjectFile(m_engine->jit, LLVMOrcLLJITGetMainJITDylib(m_engine->jit),
                                  llvm::wrap(llvm::MemoryBuffer::getMemBufferCopy(object).release())));
}

compiled_module::~compiled_module() = default;

void compiled_module::run(const image::code& code, const void* arguments, const launch_shape& shape,
                          std::uint64_t split) const {
  LLVMOrcExecutorAddress address = 0;
  check(LLVMOrcLLJITLookup(m_engine->jit, &address, code.symbol.c_str()));
  image::host_geometry geometry{.local_bytes = code.static_local_bytes};
  for (int axis = 0; axis < 3; ++axis) {
    geometry.local_size[axis] = shape.group_size[axis];
    geometry.group_count[axis] = shape.group_count[axis];
    geometry.global_size[axis] = shape.group_size[axis] * shape.group_count[axis];
  }
  scratch_memory local(code.static_local_bytes);
  scratch_memory items(code.item_bytes * llvm::alignTo(shape.group_items(), image::host_item_granule));
  const auto entry = reinterpret_cast<image::host_function>(address);
  entry(arguments, &geometry, 0, split, local.data(), items.data());
  entry(arguments, &geometry, split, shape.groups(), local.data(), items.data());
  if (local.is_overrun() || items.is_overrun()) throw std::runtime_error(code.symbol + " wrote past its memory");
}

} // namespace falx::test

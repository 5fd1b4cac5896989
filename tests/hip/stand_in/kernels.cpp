// Modules and launches. A code object's metadata is MessagePack, in which this finds its keys by their bytes.

#include "state.hpp"

#include <dlfcn.h>
#include <elf.h>

#include <cstring>

using namespace stand_in_hip;

struct ihipModuleSymbol_t {
  hipModule_t owner;
  std::string symbol;
  unsigned max_threads;
  unsigned local_bytes;
  unsigned private_bytes;
};

struct ihipModule_t {
  int device;
  std::string image;
  std::map<std::string, ihipModuleSymbol_t> functions;
};

namespace {

using sizes = std::array<unsigned, 3>;

constexpr unsigned max_local_bytes = 64 << 10;
constexpr std::string_view triple = "amdgcn-amd-amdhsa--";

std::string packed(const std::string& text) {
  const auto size = static_cast<char>(text.size());
  if (text.size() < 32) return static_cast<char>(0xa0 | size) + text;
  if (text.size() < 256) return std::string{'\xd9', size} + text;
  return std::string{'\xda', static_cast<char>(text.size() >> 8), size} + text;
}

/// Returns the number after the last such key. A kernel's keys are sorted, so those that matter precede its ".symbol".
unsigned last_number(std::string_view metadata, const std::string& key) {
  const std::size_t found = metadata.rfind(packed(key));
  if (found == metadata.npos) return 0;
  const auto* at = reinterpret_cast<const unsigned char*>(metadata.data() + found + packed(key).size());
  if (*at < 0x80) return *at;
  unsigned number = 0;
  for (int i = 1; i <= 1 << (*at - 0xcc); ++i) number = number << 8 | at[i];
  return number;
}

bool is_for(const std::string& image, const std::string& target_id) {
  const std::size_t start = image.find(triple);
  if (start == image.npos) return false;
  const std::string built = image.substr(start + triple.size(), 16);
  return built.starts_with(target_id.substr(0, target_id.find(':'))) || built.find("-generic") != built.npos;
}

struct executors {
  std::mutex mutex;
  executor given;
};

executors& the_executors() {
  static auto* const all = new executors;
  return *all;
}

executor executor_in_library() {
  const char* const path = std::getenv("STAND_IN_HIP_EXECUTOR");
  void* const library = path != nullptr ? dlopen(path, RTLD_NOW) : RTLD_DEFAULT;
  void* const found = path != nullptr && library == nullptr ? nullptr : dlsym(library, "falx_stand_in_hip_run");
  if (path != nullptr && found == nullptr) {
    std::fprintf(stderr, "STAND_IN_HIP_EXECUTOR: %s\n", dlerror());
    std::abort();
  }
  return reinterpret_cast<decltype(&falx_stand_in_hip_run)>(found);
}

hipError_t check_launch(hipFunction_t function, sizes blocks, sizes size, unsigned local_bytes, hipStream_t stream) {
  if (function->owner->device != hipGetStreamDeviceId(stream)) return hipErrorInvalidDevice;
  if (std::ranges::min(blocks) == 0 || blocks[0] > INT32_MAX || std::max(blocks[1], blocks[2]) > UINT16_MAX ||
      std::uint64_t{local_bytes} + function->local_bytes > max_local_bytes)
    return hipErrorInvalidValue;
  if (std::ranges::min(size) == 0 || std::uint64_t{blocks[0]} * size[0] > UINT32_MAX)
    return hipErrorInvalidConfiguration;
  return size[0] * size[1] * size[2] > function->max_threads ? hipErrorLaunchFailure : hipSuccess;
}

hipError_t run(hipFunction_t function, sizes blocks, sizes size, unsigned local_bytes, hipStream_t stream,
               void** parameters) {
  if (const hipError_t refusal = check_launch(function, blocks, size, local_bytes, stream)) return noted(refusal);
  log("launch " + function->symbol);
  the_state().prolong_if_asked(stream);
  const std::scoped_lock lock(the_executors().mutex);
  [[clang::no_destroy]] static const executor in_library = executor_in_library();
  const executor& chosen = the_executors().given ? the_executors().given : in_library;
  if (!chosen) return hipSuccess;
  return noted(static_cast<hipError_t>(chosen(function->owner->image.data(), function->symbol.c_str(), blocks.data(),
                                              size.data(), local_bytes, parameters)));
}

} // namespace

void stand_in_hip::set_executor(executor function) {
  const std::scoped_lock lock(the_executors().mutex);
  the_executors().given = std::move(function);
}

std::string stand_in_hip::code_object(const std::string& target_id, const std::vector<std::string>& symbols) {
  std::string metadata = packed(std::string(triple) + target_id);
  for (const std::string& symbol : symbols)
    metadata +=
        packed(".max_flat_workgroup_size") + std::string{'\xcd', 4, 0} + packed(".symbol") + packed(symbol + ".kd");
  Elf64_Ehdr header{.e_machine = EM_AMDGPU, .e_shoff = sizeof header + metadata.size()};
  std::memcpy(header.e_ident, ELFMAG, SELFMAG);
  return std::string(reinterpret_cast<const char*>(&header), sizeof header) + metadata;
}

hipError_t hipModuleLoadData(hipModule_t* module, const void* image) {
  ENTER();
  const auto* const bytes = static_cast<const char*>(image);
  if (std::strncmp(bytes, ELFMAG, SELFMAG) != 0) return noted(hipErrorInvalidImage);
  Elf64_Ehdr header;
  std::memcpy(&header, image, sizeof header);
  std::string copy(bytes, header.e_shoff + std::size_t{header.e_shnum} * header.e_shentsize);
  if (!is_for(copy, the_state().visible.at(current_device).target_id)) return noted(hipErrorNoBinaryForGpu);
  *module = new ihipModule_t{current_device, std::move(copy)};
  ++the_state().events_and_modules;
  log("module");
  return hipSuccess;
}

hipError_t hipModuleUnload(hipModule_t module) {
  ENTER_RELEASE();
  delete module;
  --the_state().events_and_modules;
  return outcome;
}

hipError_t hipModuleGetFunction(hipFunction_t* function, hipModule_t module, const char* symbol) {
  ENTER();
  const std::size_t end = module->image.find(packed(".symbol") + packed(symbol + std::string(".kd")));
  if (end == std::string::npos) return noted(hipErrorNotFound);
  const std::string_view before(module->image.data(), end);
  const ihipModuleSymbol_t found{module, symbol, last_number(before, ".max_flat_workgroup_size"),
                                 last_number(before, ".group_segment_fixed_size"),
                                 last_number(before, ".private_segment_fixed_size")};
  *function = &module->functions.try_emplace(symbol, found).first->second;
  return hipSuccess;
}

const char* hipKernelNameRef(hipFunction_t function) { return function->symbol.c_str(); }

hipError_t hipFuncGetAttribute(int* value, hipFunction_attribute which, hipFunction_t function) {
  ENTER();
  if (function->owner->device != current_device) return noted(hipErrorInvalidDevice);
  switch (which) {
  case HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK: *value = static_cast<int>(function->max_threads); break;
  case HIP_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES: *value = static_cast<int>(function->local_bytes); break;
  case HIP_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES: *value = static_cast<int>(function->private_bytes); break;
  }
  return hipSuccess;
}

hipError_t hipModuleOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, hipFunction_t /*function*/, int threads,
                                                              std::size_t /*local_bytes*/) {
  ENTER();
  if (threads <= 0) return noted(hipErrorInvalidValue);
  *blocks = std::min(2048 / threads, 32);
  return hipSuccess;
}

hipError_t hipModuleLaunchKernel(hipFunction_t function, unsigned blocks_x, unsigned blocks_y, unsigned blocks_z,
                                 unsigned size_x, unsigned size_y, unsigned size_z, unsigned local_bytes,
                                 hipStream_t stream, void** parameters, void** /*extra*/) {
  ENTER_UNLOCKED();
  return run(function, {blocks_x, blocks_y, blocks_z}, {size_x, size_y, size_z}, local_bytes, stream, parameters);
}

hipError_t hipModuleLaunchCooperativeKernel(hipFunction_t function, unsigned blocks_x, unsigned blocks_y,
                                            unsigned blocks_z, unsigned size_x, unsigned size_y, unsigned size_z,
                                            unsigned local_bytes, hipStream_t stream, void** parameters) {
  ENTER_UNLOCKED();
  return run(function, {blocks_x, blocks_y, blocks_z}, {size_x, size_y, size_z}, local_bytes, stream, parameters);
}

// Modules, launches, streams and events.

#include "journal.hpp"
#include "state.hpp"

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <fstream>
#include <utility>

using namespace stand_in_cuda;

struct CUfunc_st {
  std::string_view symbol;
  std::string_view ptx;
  unsigned register_limit = 0;
  unsigned max_threads = 0;
  unsigned max_local_bytes = 48 << 10;
  CUmodule owner = nullptr;
};

struct CUmod_st {
  std::string_view ptx;
  unsigned register_limit = 0;
  std::map<std::string, CUfunc_st> functions;
};

struct alignas(falx::support::false_sharing_bytes) CUstream_st {
  CUcontext owner;
  std::chrono::hours lag{0}; ///< How far slow kernels have put its events' times ahead.
};

struct alignas(falx::support::false_sharing_bytes) CUevent_st {
  bool timed;
  std::atomic<std::chrono::steady_clock::time_point> time;
  std::atomic<bool> behind_kernel = false; ///< It was recorded in a busy stream.
};

namespace {

std::string_view kept(const std::string& text) { return *the_state().texts.insert(text).first; }

/// The back end's own kernel, which does what its PTX says so that fills work.
CUresult run_fill(void** parameters, std::uint64_t threads, CUstream stream) {
  const auto word = [&](int index) { return *static_cast<const std::uint64_t*>(parameters[index]); };
  return in_stream(stream, [start = word(0), pair = std::array{word(1), word(2)}, pairs = std::min(word(3), threads)] {
    for (std::uint64_t i = 0; i < pairs; ++i)
      std::memcpy(reinterpret_cast<void*>(start + i * sizeof pair), &pair, sizeof pair);
  });
}

bool is_pending(CUevent event) { return event->behind_kernel && the_state().kernel_runs; }

CUresult check_shape(const CUDA_KERNEL_NODE_PARAMS& kernel) {
  const auto [function, blocks_x, blocks_y, blocks_z, size_x, size_y, size_z, local_bytes, parameters, extra] = kernel;
  if (std::min({blocks_x, blocks_y, blocks_z, size_x, size_y, size_z}) == 0 || blocks_x > 0x7fffffff ||
      std::max(blocks_y, blocks_z) > 65535 || size_z > 64 || local_bytes > function->max_local_bytes)
    return CUDA_ERROR_INVALID_VALUE;
  return size_x * size_y * size_z > function->max_threads ? CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES : CUDA_SUCCESS;
}

/// What the journal will hold, without the symbol and the PTX.
launch entry_for(const CUDA_KERNEL_NODE_PARAMS& kernel) {
  const auto* arguments = static_cast<const unsigned char*>(kernel.parameters[0]);
  return {.blocks = {kernel.blocks_x, kernel.blocks_y, kernel.blocks_z},
          .block_size = {kernel.size_x, kernel.size_y, kernel.size_z},
          .local_bytes = kernel.shared_bytes,
          .register_limit = kernel.function->register_limit,
          .geometry = *static_cast<const falx::image::ptx_geometry*>(kernel.parameters[1]),
          .first_argument_byte = arguments != nullptr ? *arguments : 0U};
}

CUresult run(const CUlaunchConfig& request, CUfunction function, void** parameters) {
  const auto [blocks_x, blocks_y, blocks_z, size_x, size_y, size_z, local_bytes, stream, attributes, count] = request;
  const CUDA_KERNEL_NODE_PARAMS kernel{function, blocks_x, blocks_y,    blocks_z,  size_x,
                                       size_y,   size_z,   local_bytes, parameters};
  if (stream->owner != current_context) return CUDA_ERROR_INVALID_HANDLE;
  if (const CUresult refusal = check_shape(kernel)) return refusal;
  log("launch " + std::string(function->symbol));
  if (stream != the_state().captured) start_kernel_in(stream);
  if (function->symbol == "falx_fill") return run_fill(parameters, std::uint64_t{blocks_x} * size_x, stream);
  launch shape = entry_for(kernel);
  shape.early = count == 1 && attributes->id == CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION &&
                attributes->value[0] == 1;
  if (stream == the_state().captured)
    return in_stream(stream, [=] { note_launch(shape, function->symbol, function->ptx); });
  prolong_if_asked(stream);
  if (const char* slow = the_state().slow_text; slow != nullptr && function->ptx.find(slow) != std::string::npos)
    stream->lag += std::chrono::hours(1);
  note_launch(shape, function->symbol, function->ptx);
  return CUDA_SUCCESS;
}

CUresult compile(CUmodule* module, const void* image, unsigned count, CUjit_option* options, void** values) {
  std::map<CUjit_option, void*> given;
  for (unsigned i = 0; i < count; ++i) given[options[i]] = values[i];
  const auto number = [&](CUjit_option option) { return reinterpret_cast<std::uintptr_t>(given[option]); };
  const std::string ptx = static_cast<const char*>(image);
  if (ptx.find(".version") == std::string::npos) {
    std::snprintf(static_cast<char*>(given[CU_JIT_ERROR_LOG_BUFFER]), number(CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES),
                  "Missing .version directive");
    return CUDA_ERROR_INVALID_PTX;
  }
  const std::clock_t end = std::clock() + setting("STAND_IN_CUDA_COMPILE_MS", 0) * CLOCKS_PER_SEC / 1000;
  while (std::clock() < end) {
  }
  if (const char* folder = std::getenv("STAND_IN_CUDA_PTX"))
    std::ofstream(folder + ("/" + std::to_string(std::hash<std::string>{}(ptx)) + ".ptx")) << ptx;
  *module = new CUmod_st{kept(ptx), static_cast<unsigned>(number(CU_JIT_MAX_REGISTERS))};
  ++the_state().live.modules;
  return CUDA_SUCCESS;
}

CUresult create_stream(CUstream* stream) {
  *stream = new CUstream_st{current_context};
  ++the_state().live.streams;
  return CUDA_SUCCESS;
}

} // namespace

void stand_in_cuda::slow_down_kernels_with(const char* text) { the_state().slow_text = text; }

CUresult stand_in_cuda::make_kernel_effect(const CUDA_KERNEL_NODE_PARAMS& kernel, std::function<void()>& effect) {
  if (const CUresult refusal = check_shape(kernel)) return refusal;
  effect = [shape = entry_for(kernel), symbol = kernel.function->symbol, ptx = kernel.function->ptx] {
    log("launch " + std::string(symbol));
    note_launch(shape, symbol, ptx);
  };
  return CUDA_SUCCESS;
}

CUresult cuModuleLoadDataEx(CUmodule* module, const void* image, unsigned count, CUjit_option* options, void** values) {
  ENTER(context);
  if (const CUresult refusal = compile(module, image, count, options, values)) return refusal;
  the_state().held_up += !the_state().busy.empty();
  log("module");
  return CUDA_SUCCESS;
}

CUresult cuModuleGetLoadingMode(CUmoduleLoadingMode* mode) {
  ENTER_UNLOCKED(start);
  const char* const asked = std::getenv("CUDA_MODULE_LOADING");
  *mode = asked != nullptr && asked == std::string_view("EAGER") ? CU_MODULE_EAGER_LOADING : CU_MODULE_LAZY_LOADING;
  return CUDA_SUCCESS;
}

// A library is a module here, and a kernel is a function. Only getting the function counts as a load.

CUresult cuLibraryLoadData(CUlibrary* library, const void* image, CUjit_option* options, void** values, unsigned count,
                           CUlibraryOption* /*library_options*/, void** /*library_values*/,
                           unsigned /*library_count*/) {
  ENTER(start);
  return compile(reinterpret_cast<CUmodule*>(library), image, count, options, values);
}

CUresult cuLibraryUnload(CUlibrary library) { return cuModuleUnload(reinterpret_cast<CUmodule>(library)); }

CUresult cuLibraryGetKernel(CUkernel* kernel, CUlibrary library, const char* symbol) {
  return cuModuleGetFunction(reinterpret_cast<CUfunction*>(kernel), reinterpret_cast<CUmodule>(library), symbol);
}

CUresult cuKernelGetFunction(CUfunction* function, CUkernel kernel) {
  ENTER(context);
  the_state().held_up += !the_state().busy.empty();
  log("module");
  *function = reinterpret_cast<CUfunction>(kernel);
  return CUDA_SUCCESS;
}

CUresult cuModuleUnload(CUmodule module) {
  ENTER_RELEASE();
  delete module;
  --the_state().live.modules;
  return outcome;
}

CUresult cuModuleGetFunction(CUfunction* function, CUmodule module, const char* symbol) {
  ENTER(context);
  if (module->ptx.find(std::string(".entry ") + symbol + "(") == std::string::npos) return CUDA_ERROR_NOT_FOUND;
  const unsigned limit = module->register_limit != 0 ? module->register_limit : 255;
  const unsigned max_threads = std::min(65536 / std::min(the_state().kernel_registers, limit) / 128 * 128, 1024U);
  *function = &module->functions.try_emplace(symbol, kept(symbol), module->ptx, module->register_limit, max_threads)
                   .first->second;
  (*function)->owner = module;
  return CUDA_SUCCESS;
}

CUresult cuFuncGetModule(CUmodule* module, CUfunction function) {
  ENTER(context);
  *module = function->owner;
  return CUDA_SUCCESS;
}

CUresult cuFuncGetName(const char** name, CUfunction function) {
  ENTER(context);
  *name = function->symbol.data();
  return CUDA_SUCCESS;
}

/// Every function takes a pointer and a `ptx_geometry`.
CUresult cuFuncGetParamInfo(CUfunction /*function*/, std::size_t index, std::size_t* offset, std::size_t* bytes) {
  ENTER(context);
  if (index > 1) return CUDA_ERROR_INVALID_VALUE;
  *offset = index * sizeof(void*);
  *bytes = index == 0 ? sizeof(void*) : sizeof(falx::image::ptx_geometry);
  return CUDA_SUCCESS;
}

CUresult cuFuncGetAttribute(int* value, CUfunction_attribute which, CUfunction function) {
  ENTER(context);
  *value = which == CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK ? static_cast<int>(function->max_threads) : 0;
  return CUDA_SUCCESS;
}

CUresult cuFuncSetAttribute(CUfunction function, CUfunction_attribute which, int value) {
  ENTER(context);
  if (which != CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES) return CUDA_ERROR_INVALID_VALUE;
  function->max_local_bytes = value;
  return CUDA_SUCCESS;
}

CUresult cuOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, CUfunction /*function*/, int threads,
                                                     std::size_t /*local_bytes*/) {
  ENTER(context);
  if (threads <= 0) return CUDA_ERROR_INVALID_VALUE;
  *blocks = std::min(2048 / threads, 32);
  return CUDA_SUCCESS;
}

CUresult cuLaunchKernel(CUfunction function, unsigned blocks_x, unsigned blocks_y, unsigned blocks_z, unsigned size_x,
                        unsigned size_y, unsigned size_z, unsigned local_bytes, CUstream stream, void** parameters,
                        void** /*extra*/) {
  ENTER_UNLOCKED(context);
  return run({blocks_x, blocks_y, blocks_z, size_x, size_y, size_z, local_bytes, stream}, function, parameters);
}

CUresult cuLaunchCooperativeKernel(CUfunction function, unsigned blocks_x, unsigned blocks_y, unsigned blocks_z,
                                   unsigned size_x, unsigned size_y, unsigned size_z, unsigned local_bytes,
                                   CUstream stream, void** parameters) {
  ENTER_UNLOCKED(context);
  return run({blocks_x, blocks_y, blocks_z, size_x, size_y, size_z, local_bytes, stream}, function, parameters);
}

CUresult cuLaunchKernelEx(const CUlaunchConfig* request, CUfunction function, void** parameters, void** /*extra*/) {
  ENTER_UNLOCKED(context);
  return run(*request, function, parameters);
}

CUresult cuStreamCreate(CUstream* stream, unsigned /*flags*/) {
  ENTER(context);
  return create_stream(stream);
}

CUresult cuCtxGetStreamPriorityRange(int* least, int* greatest) {
  ENTER(context);
  if (least != nullptr) *least = 0;
  if (greatest != nullptr) *greatest = -5;
  return CUDA_SUCCESS;
}

CUresult cuStreamCreateWithPriority(CUstream* stream, unsigned /*flags*/, int priority) {
  ENTER(context);
  note_argument(priority);
  return create_stream(stream);
}

CUresult cuStreamDestroy_v2(CUstream stream) {
  ENTER_RELEASE();
  forget_order_of(stream);
  delete stream;
  --the_state().live.streams;
  return outcome;
}

CUresult cuStreamGetCtx(CUstream stream, CUcontext* context) {
  ENTER(start);
  *context = stream->owner;
  return CUDA_SUCCESS;
}

CUresult cuThreadExchangeStreamCaptureMode(CUstreamCaptureMode* mode) {
  ENTER_UNLOCKED(nothing);
  thread_local CUstreamCaptureMode current = CU_STREAM_CAPTURE_MODE_GLOBAL;
  std::swap(current, *mode);
  return CUDA_SUCCESS;
}

CUresult cuStreamIsCapturing(CUstream stream, CUstreamCaptureStatus* status) {
  ENTER_UNLOCKED(context);
  *status = stream == the_state().captured ? CU_STREAM_CAPTURE_STATUS_ACTIVE : CU_STREAM_CAPTURE_STATUS_NONE;
  return CUDA_SUCCESS;
}

CUresult cuStreamQuery(CUstream stream) {
  ENTER_UNLOCKED(context);
  if (stream == the_state().captured) return CUDA_ERROR_INVALID_VALUE;
  if (is_busy(stream)) return CUDA_ERROR_NOT_READY;
  learn_end_of(stream);
  return CUDA_SUCCESS;
}

CUresult cuStreamSynchronize(CUstream stream) {
  ENTER_UNLOCKED(context);
  if (stream == the_state().captured) return CUDA_ERROR_INVALID_VALUE;
  if (is_busy(stream)) wait_for_kernel();
  learn_end_of(stream);
  return CUDA_SUCCESS;
}

CUresult cuStreamWaitEvent(CUstream stream, CUevent event, unsigned /*flags*/) {
  ENTER_UNLOCKED(context);
  order_after(stream, event, true);
  if (!is_pending(event)) return CUDA_SUCCESS;
  const std::scoped_lock lock(the_state().mutex);
  if (the_state().kernel_runs) the_state().busy.push_back(stream);
  return CUDA_SUCCESS;
}

CUresult cuEventCreate(CUevent* event, unsigned flags) {
  ENTER(context);
  *event = new CUevent_st{(flags & CU_EVENT_DISABLE_TIMING) == 0};
  ++the_state().live.events;
  return CUDA_SUCCESS;
}

CUresult cuEventDestroy_v2(CUevent event) {
  ENTER_RELEASE();
  forget_order_of(event);
  delete event;
  --the_state().live.events;
  return outcome;
}

CUresult cuEventRecord(CUevent event, CUstream stream) {
  ENTER_UNLOCKED(context);
  order_after(event, stream, false);
  event->behind_kernel = is_busy(stream);
  event->time = std::chrono::steady_clock::now() + stream->lag;
  return CUDA_SUCCESS;
}

CUresult cuEventQuery(CUevent event) {
  ENTER_UNLOCKED(context);
  if (is_pending(event)) return CUDA_ERROR_NOT_READY;
  learn_end_of(event);
  return CUDA_SUCCESS;
}

CUresult cuEventSynchronize(CUevent event) {
  ENTER_UNLOCKED(context);
  if (is_pending(event)) wait_for_kernel();
  learn_end_of(event);
  return CUDA_SUCCESS;
}

CUresult cuEventElapsedTime(float* milliseconds, CUevent start, CUevent end) {
  ENTER_UNLOCKED(context);
  *milliseconds = std::chrono::duration<float, std::milli>(end->time.load() - start->time.load()).count();
  return start->timed && end->timed ? CUDA_SUCCESS : CUDA_ERROR_INVALID_HANDLE;
}

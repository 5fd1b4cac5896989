// falx-lower runs the lowering outside Clang.
//
//   falx-lower finish PROGRAM OBJECT     for falx++: writes the object that finishes the program's waiting kernels
//   falx-lower neutral FILE [OPTION...]  prints the neutral form of an extracted module
//   falx-lower TARGET FILE [OPTION...]   prints what a target, such as ptx, makes of a neutral module
//
// FILE is LLVM text or bitcode, and the options are those of lowering/options.hpp. With `show=STEP`, it prints what
// that step leaves in place of the end result.

#include "image/sections.hpp"
#include "lowering/neutral/neutral.hpp"
#include "lowering/pipeline.hpp"
#include "lowering/unit/linking.hpp"
#include "lowering/unit/lowerings.hpp"

#include <llvm/IRReader/IRReader.h>
#include <llvm/Object/ObjectFile.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/InitLLVM.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/SourceMgr.h>

namespace {

using namespace falx::lowering;

const llvm::ExitOnError checked("falx-lower: ");

/// Returns false if any is an error.
bool print(llvm::ArrayRef<diagnostic> diagnostics, bool remarks) {
  constexpr const char* labels[] = {"error", "warning", "remark", "remark", "note"};
  bool clean = true;
  for (const diagnostic& each : diagnostics) {
    const llvm::StringRef label = labels[static_cast<unsigned>(each.level)];
    if (label == "remark" && !remarks) continue;
    if (!each.file.empty()) llvm::errs() << each.file << ':' << each.line << ':' << each.column << ": ";
    llvm::errs() << label << ": " << each.text << '\n';
    print(each.notes, remarks);
    clean &= each.level != diagnostic::severity::error;
  }
  return clean;
}

bool finish(const std::string& program, const std::string& object, const std::string& resource_directory) {
  const auto file = checked(llvm::object::ObjectFile::createObjectFile(program));
  for (const llvm::object::SectionRef& section : file.getBinary()->sections()) {
    if (std::string_view(checked(section.getName())) != falx::image::bitcode_section) continue;
    const finished_kernels finished = finish_kernels(checked(section.getContents()), resource_directory);
    if (!print(finished.diagnostics, false)) return false;
    checked(llvm::writeToOutput(object, [&](llvm::raw_ostream& out) {
      out << finished.object;
      return llvm::Error::success();
    }));
  }
  return true;
}

void print(const falx::image::formula_step& step) {
  using operation = falx::image::formula_step::operation;
  constexpr const char* names[] = {"",     "",     "zext", "sext", "add", "sub",  "mul",  "udiv", "sdiv", "shl",
                                   "lshr", "ashr", "and",  "or",   "xor", "umin", "smin", "umax", "smax"};
  llvm::outs() << ' ' << names[static_cast<unsigned>(step.does)];
  if (step.does == operation::number) llvm::outs() << static_cast<std::int64_t>(step.number);
  if (step.does == operation::value)
    llvm::outs() << "source" << static_cast<unsigned>(step.value.source) << '[' << step.value.offset << ':'
                 << unsigned{step.value.bytes} << ']';
}

void print(llvm::ArrayRef<falx::image::patch_site> sites) {
  constexpr const char* kinds[] = {"launch_constant", "launch_bounds",   "wait",     "trigger",     "isa_version",
                                   "level",           "stable_argument", "division", "rolled_loop", "block_start",
                                   "block_index",     "block_end"};
  for (const auto& [kind, offset, placeholder, value, destination, computed] : sites) {
    llvm::outs() << "//   " << kinds[static_cast<unsigned>(kind)] << " at " << offset << " '" << placeholder << "'";
    if (kind == falx::image::patch_kind::launch_constant)
      llvm::outs() << ": " << destination << " from source " << static_cast<unsigned>(value.source) << ", offset "
                   << value.offset << ", " << unsigned{value.bytes} << " bytes";
    if (!computed.formula.empty()) llvm::outs() << ": " << destination << " with";
    for (const falx::image::formula_step& step : computed.formula) print(step);
    llvm::outs() << '\n';
  }
}

/// Prints what the image table would record about a code's patch sites and alternatives, if it has any.
void print_records(const falx::image::code& code) {
  if (code.patch_sites.empty()) return;
  llvm::outs() << "// records of " << code.symbol << ", level " << code.level << ", ISA " << code.isa_version << '\n';
  print(code.patch_sites);
  for (const falx::image::alternative& other : code.alternatives) {
    llvm::outs() << "// alternative for noalias";
    for (const auto [offset, written] : other.noalias_pointers) llvm::outs() << (written ? " w" : " r") << offset;
    llvm::outs() << '\n';
    print(other.patch_sites);
  }
}

bool show(llvm::StringRef step, const std::string& file, options settings) {
  llvm::LLVMContext context;
  llvm::SMDiagnostic error;
  auto module = llvm::parseIRFile(file, error, context);
  if (module == nullptr) {
    error.print("falx-lower", llvm::errs());
    return false;
  }
  if (step == "neutral") {
    const neutral_modules neutral = make_neutral(std::move(module), settings, settings.optimisation == 0);
    if (settings.show.empty()) llvm::outs() << *neutral.simplified;
    for (const checked_kernel& kernel : neutral.kernels)
      if (!kernel.host_only.text.empty()) print(kernel.host_only, true);
    return print(neutral.diagnostics, true);
  }

  const falx::image::target target = falx::targets::find(step)->id;
  settings.levels = settings.targets[target].levels;
  const result lowered = lower(target, *module, settings);
  for (const lowered_kernel& kernel : lowered.kernels)
    if (!kernel.omission.empty())
      llvm::errs() << "kernel " << kernel.slot << " is left out: " << kernel.omission << '\n';
  if (settings.show.empty()) {
    if (step == "host") llvm::outs() << *module;
    for (const std::string& bytes : lowered.modules) llvm::outs() << bytes;
    for (const lowered_kernel& kernel : lowered.kernels) llvm::for_each(kernel.codes, print_records);
  }
  return print(lowered.diagnostics, true);
}

} // namespace

int main(int argc, char** argv) {
  const llvm::InitLLVM llvm_state(argc, argv);
  const std::vector<std::string> words(argv + 1, argv + argc);
  const std::string directory = llvm::sys::path::parent_path(llvm::sys::fs::getMainExecutable(argv[0], nullptr)).str();

  if (words.size() == 3 && words[0] == "finish") return finish(words[1], words[2], directory) ? 0 : 1;
  if (words.size() >= 2 && (words[0] == "neutral" || falx::targets::find(words[0]) != nullptr)) {
    options settings = parse_options(std::span(words).subspan(2));
    if (settings.resource_directory.empty()) settings.resource_directory = directory;
    return show(words[0], words[1], settings) ? 0 : 1;
  }
  llvm::errs() << "usage: falx-lower neutral|TARGET FILE [OPTION=VALUE...]\n"
                  "       falx-lower finish PROGRAM OBJECT\n";
  return 2;
}

#pragma once

// Everything that differs between the versions of LLVM and Clang that Falx builds with. No other file may test a
// version, which the test `llvm_versions` checks. docs/llvm.md says how to add one.
//
// This header includes nothing else of LLVM or Clang, so that the lowering stays free of Clang and falx++ of the IR.
// Its functions are therefore templates, whose bodies are checked only where they are called.

#include <llvm/Config/llvm-config.h>

#include <array>

namespace clang::driver {}
namespace llvm {
class ConstantInt;
}

namespace falx::llvm_versions {

constexpr unsigned major = LLVM_VERSION_MAJOR;

#if LLVM_VERSION_MAJOR >= 22

#define FALX_CLANG_OPTIONS_HEADER <clang/Options/Options.h>
#define FALX_PASS_PLUGIN_HEADER <llvm/Plugins/PassPlugin.h>

/// The namespace of `options` and `getDriverOptTable`.
namespace clang_driver = clang;

/// The type that a class's declaration declares.
auto type_of(const auto& record) { return record.getASTContext().getCanonicalTagType(&record); }

/// These two set up a new `CompilerInstance`, in this order.
void share_file_system(auto& compiler, auto& other) { compiler.setVirtualFileSystem(other.getVirtualFileSystemPtr()); }
void create_diagnostics(auto& compiler) { compiler.createDiagnostics(); }

/// The one file that calls `dependency_collectors` names this macro, after its includes and outside any namespace.
#define FALX_REACH_DEPENDENCY_COLLECTORS
decltype(auto) dependency_collectors(auto& compiler) { return compiler.getDependencyCollectors(); }

/// The mask of a call of `llvm.masked.store`.
auto* mask_of_store(const auto& store) { return store.getArgOperand(2); }
auto alignment_of_store(const auto& store) { return store.getParamAlign(1).valueOrOne(); }

/// What an `OptPassGate` is told for two passes of the code generator.
constexpr const char* gvn_pass = "gvn";
constexpr const char* slsr_pass = "slsr";

/// Whether `llvm.fma` of halves is rounded only once, on a CPU that has no instruction for it.
constexpr bool cpu_rounds_half_fma_once = true;

/// `ex2.approx.ftz.f32`.
constexpr const char* ptx_exp2_intrinsic = "llvm.nvvm.ex2.approx.ftz";
/// Whether the PTX back end writes the scope of a compare-and-swap.
constexpr bool ptx_swaps_have_scopes = true;
/// Whether the PTX back end takes `llvm.canonicalize` of a vector.
constexpr bool ptx_canonicalizes_vectors = true;
/// The newest version of PTX that it writes, and the compute capabilities that need a newer one.
constexpr unsigned ptx_newest_isa_version = 90;
constexpr std::array<unsigned, 0> ptx_missing_levels{};

/// Whether the AMD back end allows for an integer atomic operation's being on the host's memory.
constexpr bool amdgcn_expands_remote_atomics = true;

#else

#define FALX_CLANG_OPTIONS_HEADER <clang/Driver/Options.h>
#define FALX_PASS_PLUGIN_HEADER <llvm/Passes/PassPlugin.h>

namespace clang_driver = clang::driver;

auto type_of(const auto& record) { return record.getASTContext().getRecordType(&record); }

void share_file_system(auto& compiler, auto& other) { compiler.createFileManager(&other.getVirtualFileSystem()); }
void create_diagnostics(auto& compiler) { compiler.createDiagnostics(compiler.getVirtualFileSystem()); }

// The list is private and has no accessor. C++ lets an explicit instantiation name a private member.
struct collectors_key {
  friend auto member_for(collectors_key key);
};
template <auto Member> struct collectors_member {
  friend auto member_for(collectors_key /*key*/) { return Member; }
};
#define FALX_REACH_DEPENDENCY_COLLECTORS                                                                               \
  template struct falx::llvm_versions::collectors_member<&clang::CompilerInstance::DependencyCollectors>;
template <typename Key = collectors_key> decltype(auto) dependency_collectors(auto& compiler) {
  return compiler.*member_for(Key());
}

auto* mask_of_store(const auto& store) { return store.getArgOperand(3); }
auto alignment_of_store(const auto& store) { return cast<llvm::ConstantInt>(store.getArgOperand(2))->getAlignValue(); }

constexpr const char* gvn_pass = "Global Value Numbering";
constexpr const char* slsr_pass = "Straight line strength reduction";

constexpr bool cpu_rounds_half_fma_once = false;

constexpr const char* ptx_exp2_intrinsic = "llvm.nvvm.ex2.approx.ftz.f";
constexpr bool ptx_swaps_have_scopes = false;
constexpr bool ptx_canonicalizes_vectors = false;
constexpr unsigned ptx_newest_isa_version = 88;
constexpr std::array ptx_missing_levels{88U, 110U};

constexpr bool amdgcn_expands_remote_atomics = false;

#endif

} // namespace falx::llvm_versions

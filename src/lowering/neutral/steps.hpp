#pragma once

// The steps of make_neutral, in order, with what each assumes.
//
// Unless a step says otherwise, it takes any control flow, irreducible too, and any types. None moves, merges or drops
// an access to memory or an atomic operation, and so none relies on aliasing. Only LLVM's own passes do that, in
// `flatten`, and they keep to the attributes that the steps before it set.

#include "lowering/target.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Instructions.h>

namespace falx::lowering::neutral {

/// Removes what belongs to the host alone: unwinding, instrumentation, annotations, processor features, thread-local
/// storage, and the branches that `__falx_is_device` rules out.
///
/// It assumes that nothing throws, which `check` confirms later. A sanitizer's check goes together with its handler,
/// since some of them test for behaviour that C++ defines. Instrumentation whose result is used stays.
void remove_host_details(llvm::Module& module);

/// Gives constrained floating-point operations, as from -ffp-model=strict, their plain forms.
///
/// It assumes that kernels round to nearest and that nobody reads their exception flags. An operation that names
/// another rounding stays, and `check` refuses it. It runs before `flatten`, which does not inline across `strictfp`.
void relax_strict_fp(llvm::Module& module);

/// Numbers the labels whose addresses are taken, and makes each computed goto a switch on those numbers.
///
/// It assumes that such an address is used only to jump, as GNU C requires. It runs before `flatten`, because a
/// function with `indirectbr` cannot be inlined.
void replace_computed_gotos(llvm::Module& module);

/// Replaces each throw in the standard library, and each call of `abort` and `std::terminate`, with a failed assertion
/// that names the cause. The program's own throws stay, and `check` refuses them.
///
/// It assumes that no handler would catch the exception, so it runs after `remove_host_details`. It runs before
/// `flatten`, while a function's name still tells whose code it is.
void replace_library_failures(llvm::Module& module);

/// Takes the recursion out of libstdc++'s `std::sort`, which becomes a heapsort, and `std::uniform_int_distribution`.
///
/// It knows both by name and by shape, and so runs before any simplification. A function of another shape stays, and
/// `check` refuses it. Each path that it cuts ends in a failed assertion.
void remove_library_recursion(llvm::Module& module);

/// Links in the library functions that Falx supplies, and gives built-ins and C functions their neutral forms.
///
/// It takes a function for the C library's only if its name and its type are both C's, and the program does not define
/// it. It assumes that kernels do not read `errno`; `check` refuses those that do.
void replace_library_calls(llvm::Module& module, const options& settings);

/// Expands the operations of -fenable-matrix, which no back end takes.
void lower_matrices(llvm::Module& module);

/// Gives internal linkage to all but the kernels and, on request, the exported functions, and removes what is unused.
/// Names repeat from file to file, so they must not be visible.
///
/// It renames a function of the program's that has a name from C's maths, because targets know those functions by name
/// and add calls of them.
void internalise(llvm::Module& module, bool keep_exports);

/// Marks every function and indirect call as convergent, since any may hold a barrier or a shuffle. No pass then copies
/// such a call into the arms of a branch. LLVM takes the mark off again where it is not needed.
void assume_convergence(llvm::Module& module);

/// Marks each kernel's pointer to its arguments as `noalias` and `nonnull`. It assumes what SYCL guarantees: that the
/// function object is constant, and that the launch has its own copy of it.
void promise_constant_arguments(llvm::Module& module);

/// Where a calling convention moves a structure as `[2 x i64]`, loads and stores its pointers as pointers, with casts.
/// It changes only plain accesses of a whole variable, so it must see the IR as Clang leaves it.
void retype_coerced_pointers(llvm::Module& module);

enum class flattening : bool {
  simplify, ///< Inline all but large functions that have several callers, and simplify the result.
  minimal,  ///< Inline only what must be, and change nothing else.
};

/// Inlines into each kernel every function that depends on its launch. Recursive calls stay calls, and so do calls of
/// functions that read a `va_list`. With `minimal`, indirect calls stay too, so the caller must look for what is left.
///
/// It assumes that every call that may hold a barrier or a shuffle is marked convergent.
void flatten(llvm::Module& module, const options& settings, flattening how);

/// Whether the function itself uses work-item built-ins, local memory or bound variables.
bool depends_on_launch(const llvm::Function& function);

/// For `flatten`: replaces each call through a table of functions, as in `std::visit`, with a switch over direct calls.
/// The table must be a constant with a known value, read by a plain aligned load. Returns whether it changed anything.
bool replace_table_calls(llvm::Function& function);

/// For `flatten`: computes maths functions of `long double` constants, with the C library that the compiler runs on.
/// Returns whether it changed anything.
bool fold_long_double(llvm::Function& function);

/// For `flatten`: finds the function's call of `__falx_lone_item`, if it has one.
llvm::CallInst* find_lone_item(llvm::Function& function);

/// For `flatten`: answers the work-item built-ins in the function of that call as `make_groups_of_one` does, but with
/// the call's ids and sizes, and erases the call. It assumes that all that depends on the launch has been inlined.
void make_lone_item(llvm::CallInst& declaration);

/// `make_lone_item` leaves a call of one of these wherever such a work-item may count on larger groups. `check` judges
/// those that are not dead, and `resolve_launch` erases them.
namespace lone_marks {
inline constexpr llvm::StringLiteral groups = "__falx_lone_groups";
inline constexpr llvm::StringLiteral local_memory = "__falx_lone_local_memory";
inline constexpr llvm::StringLiteral root_barrier = "__falx_lone_root_barrier";
inline constexpr llvm::StringLiteral matrix = "__falx_lone_matrix";
inline constexpr llvm::StringLiteral all[] = {groups, local_memory, root_barrier, matrix};
} // namespace lone_marks

/// The mark for what the call does that needs an nd_range or may need one. It is empty for any other call.
llvm::StringRef lone_mark_for(const llvm::CallInst& call);

/// Points the assertions of `replace_library_failures` at the user's line, which inlining has made known.
void locate_library_failures(llvm::Module& module);

/// Rewrites the intrinsics that not every target has, where others mean the same. It runs after `flatten`, so that
/// `__builtin_constant_p` sees inlined arguments, and before `check`, which judges what is left.
void rewrite_intrinsics(llvm::Module& module);

/// Replaces each call of a target's built-in (see `marks::target_builtin`) with a call of its intrinsic.
///
/// It runs after `flatten`, so that the operands which must be constants have been folded. A call where one of them
/// has not stays, and `check` refuses it.
void resolve_target_builtins(llvm::Module& module);

/// The user's own functions that the headers' code calls in a kernel. The call operator of its function object is one.
/// Call it before `flatten`, which hides the calls.
std::vector<const llvm::Function*> users_functions(llvm::Function& kernel);

/// Whether the kernel, or else the user's part of it, leaves no result. `functions` is what `users_functions` returned.
/// Call it after `flatten`, which has simplified them all. It answers false where it is in doubt.
bool has_empty_body(const llvm::Function& kernel, llvm::ArrayRef<const llvm::Function*> functions);

struct verdict {
  std::vector<diagnostic> errors;
  diagnostic host_only;
  diagnostic unavailable;
  llvm::SetVector<const llvm::Function*> imports;
  image::aspect_mask aspects = 0;
};

/// Judges a flattened kernel or exported function, with all that it still calls. `subject` begins each message.
/// `launch` is the kernel's description, or null for an exported function.
verdict check(const llvm::Function& root, const std::string& subject, const image::kernel* launch);

/// Answers the group built-ins of a range kernel or a single task, as if each work-item were a work-group and a
/// sub-group of its own. Collectives then involve no other work-item, so they are right in any control flow.
///
/// It assumes that the kernel is flattened. It is the first part of `resolve_launch`.
void make_groups_of_one(llvm::Function& kernel);

/// Gives atomics and fences their scopes, local memory its globals and bound variables and runtime values their
/// places among the arguments, and makes axes constant. Describes the bindings in the kernel. A kernel that has a
/// joint_matrix gets a required sub-group size, because the size of a work-item's share depends on it.
///
/// It assumes that the kernel is flattened and has passed `check`. Where it cannot see a scope or an order, as through
/// a phi, the strongest stays. It reads an argument a second time only where the first read is a plain load.
void resolve_launch(kernel& flattened);

/// Unrolls the loops that `flatten` kept for the CPU's sake: see long_unrolling.hpp. Returns whether there were any.
bool unroll_deferred_loops(llvm::Module& module);

/// Folds what resolving the launch has made constant. The intrinsics that InstCombine adds are all portable.
void simplify_resolved(llvm::Module& module);

/// Turns `frem` instructions back into the calls of `fmod` that LLVM made them from. It runs after the last of LLVM's
/// passes. Other types than `float` and `double` are left to the targets.
void restore_library_calls(llvm::Module& module);

/// In the unsimplified module, defines each variable that is only declared as zero, so that the object links. It
/// assumes that the simplified kernels passed `check`, in which case only dead code uses such a variable.
void define_dead_variables(llvm::Module& module);

// Helpers of the steps.

/// Puts a failed assertion of the condition in place of the call and the rest of its block.
void replace_with_failure(llvm::CallInst& call, const std::string& condition);

/// The function's name in c_maths.hpp, if it is only declared and has the type that C gives it.
std::optional<std::string_view> c_maths_function_of(const llvm::Function& function);

/// The optional features that one instruction needs.
image::aspect_mask aspects_of(const llvm::Instruction& instruction);

/// The type of the object of an atomic load, store, update or exchange.
llvm::Type* atomic_type(const llvm::Instruction& instruction);

/// Adds a block of local memory as target.hpp describes it, and returns a plain pointer to it. A module has at most one
/// `dynamic` block, which is the launch's share.
llvm::Constant* add_local_memory(llvm::Module& module, std::uint64_t bytes, std::uint64_t alignment, bool dynamic);

/// Adds a block that traps, for the default of a switch whose cases are all that can happen.
llvm::BasicBlock* add_trap(llvm::Function& function);
void remove_unused(llvm::Module& module);
bool is_exported(const llvm::Function& function);
/// Whether the function calls an intrinsic whose name has one of the prefixes.
bool calls_intrinsic(const llvm::Function& function, std::initializer_list<llvm::StringRef> prefixes);
/// Tells LLVM that the function always returns, and has only these effects.
void promise_no_side_effects(llvm::Function& function, llvm::MemoryEffects effects);

/// The direct calls of a function, which may be null. It is a copy, so the caller may replace the calls as it goes.
std::vector<llvm::CallInst*> calls_of(llvm::Function* function);

} // namespace falx::lowering::neutral

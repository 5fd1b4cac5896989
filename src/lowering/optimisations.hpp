#pragma once

// The names that `-ffalx-disable=` takes. A program gives the same results with any of them switched off, apart from
// what SYCL leaves open. docs/optimisations.md describes each one.

#include <string_view>

namespace falx::lowering {

/// Stands for every name below.
inline constexpr std::string_view all_optimisations = "all";

// clang-format off
inline constexpr std::string_view optimisation_names[] = {
    // Every target.
    "noalias-captures", "unroll-short-loops", "restore-extensions", "hoist-loads", "skip-slow-passes",

    // The CPU's, which shorten the build.
    "keep-long-loops", "fewer-versions", "outline-pieces",

    // The CPU.
    "vectorize", "simplify-cpu", "merge-groups", "whole-gangs", "zero-offset", "global-ids", "narrow-ids",
    "expand-copies", "interleave-arrays", "strides", "guess-strides", "group-accesses", "widen-gathers",
    "speculate-blocks", "vector-division", "combine-atomics", "plain-atomics", "in-step-barriers", "rematerialize",
    "wide-masks", "inline-maths", "interchange-loops", "column-gangs", "unmasked-loads",
    "transpose-records", "unroll-lanes", "skip-idle-gangs", "invariant-divisions", "constant-powers", "double-gangs",
    "choose-scalar", "constant-offsets", "keep-blends",

    // Every target but the CPU.
    "item-threads",

    // PTX.
    "pair-sincos", "pin-trigonometry",

    // PTX. SPIR-V has the last as well.
    "fp-contract", "coarsen-threads", "specialize-arguments", "global-pointers", "simplify-ptx", "select-to-branch",
    "relative-shuffles", "widen-copies", "read-only-loads", "noalias-version", "narrow-divisions", "dependent-launch",
    "mark-arguments", "mark-rolled-loops", "mark-blocks", "match-extensions", "machine-code",
    "input-record", "uniform-warp-index", "dot-products", "newer-levels", "bfloat16-instructions", "unroll-loops",

    // SPIR-V, which also has the CPU's "zero-offset".
    "simplify-spirv", "id-ranges", "promote-arguments",

    // AMD GPUs, which also have PTX's "fp-contract".
    "simplify-amdgcn",
};
// clang-format on

} // namespace falx::lowering

#pragma once

// Parallel algorithms on one device. Each takes a queue, and iterators that its kernels can use.

#include <falx/algorithms/by_key.hpp>
#include <falx/algorithms/elementwise.hpp>
#include <falx/algorithms/iterators.hpp>
#include <falx/algorithms/pending.hpp>
#include <falx/algorithms/reduce.hpp>
#include <falx/algorithms/scan.hpp>
#include <falx/algorithms/search.hpp>
#include <falx/algorithms/select.hpp>
#include <falx/algorithms/sort.hpp>

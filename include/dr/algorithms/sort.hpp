#pragma once

// A stable sort across ranks. It sorts each piece, finds exact splitters so that no piece changes its size, exchanges
// the parts, and merges the parts that each piece received. It never holds more than one extra copy of the data.

#include <sycl/detail/hide_macros.inc>

#include <dr/algorithms/elementwise.hpp>
#include <falx/algorithms/sort.hpp>

namespace dr::detail::no_adl {

template <typename T> struct sorted_run {
  std::size_t index, rank, offset, size;
  T* data;
};

/// Finds the cuts: for the start of each run in the output, how many elements of every sorted run belong before it.
/// Equal elements are ordered by run. In each round, every search takes the middle of its widest open interval as a
/// pivot, and narrows all its intervals with that pivot.
template <typename World, typename T, typename Compare> class cut_search {
  struct interval {
    std::size_t low, high;
  };
  struct question {
    alignas(T) std::byte pivot[sizeof(T)];
    interval open;
    bool before_equals; ///< Whether this run's elements that equal the pivot come before it.
  };

public:
  cut_search(const std::vector<sorted_run<T>>& runs, const Compare& compare)
      : runs_(runs), compare_(compare), count_(runs.size()), open_(count_) {
    for (const auto& run : runs_) {
      for (std::size_t cut = 0; cut != count_; ++cut) open_[cut].push_back({0, cut == 0 ? 0 : run.size});
      questions_.push_back(detail::allocate_on<World, question>(run.rank, count_));
      answers_.push_back(detail::allocate_on<World, std::size_t>(run.rank, count_));
    }
    while (narrow()) {
    }
  }

  /// How many of the run's elements lie before the cut. The cut after the last is the end.
  std::size_t before(std::size_t cut, std::size_t run) const {
    return cut == count_ ? runs_[run].size : open_[cut][run].low;
  }

private:
  static std::size_t width(interval i) { return i.high - i.low; }
  static std::size_t middle(interval i) { return i.low + width(i) / 2; }

  bool narrow() {
    std::vector<std::size_t> widest;
    bool any_open = false;
    for (const auto& search : open_) {
      widest.push_back(rng::max_element(search, {}, width) - search.begin());
      any_open |= width(search[widest.back()]) != 0;
    }
    if (!any_open) return false;
    const auto answers = ask(widest, read_pivots(widest));
    for (std::size_t cut = 0; cut != count_; ++cut) {
      auto& search = open_[cut];
      if (width(search[widest[cut]]) == 0) continue;
      std::vector<std::size_t> preceding;
      for (std::size_t run = 0; run != count_; ++run)
        preceding.push_back(run == widest[cut] ? middle(search[run]) : answers[run * count_ + cut]);
      const bool pivot_precedes = rng::accumulate(preceding, std::size_t{0}) < runs_[cut].offset;
      if (pivot_precedes) ++preceding[widest[cut]];
      for (std::size_t run = 0; run != count_; ++run)
        (pivot_precedes ? search[run].low : search[run].high) = preceding[run];
    }
    return true;
  }

  shared_values<World, T> read_pivots(const std::vector<std::size_t>& widest) const {
    shared_values<World, T> pivots(count_);
    std::vector<sorted_run<T>> reads;
    for (std::size_t cut = 0; cut != count_; ++cut)
      if (const interval open = open_[cut][widest[cut]]; width(open) != 0)
        reads.push_back({cut, runs_[widest[cut]].rank, middle(open), 1, runs_[widest[cut]].data});
    detail::run_tasks<World>(reads, [&](sycl::queue& q, const auto& read) {
      return q.memcpy(pivots.at(read.index), read.data + read.offset, sizeof(T));
    });
    pivots.share();
    return pivots;
  }

  /// Returns how many elements precede each pivot, indexed by run and then by cut.
  shared_values<World, std::size_t> ask(const std::vector<std::size_t>& widest,
                                        const shared_values<World, T>& pivots) const {
    shared_values<World, std::size_t> answers(count_ * count_);
    std::vector<question> asked(count_ * count_);
    detail::run_tasks<World>(runs_, [&](sycl::queue& q, const auto& run) {
      question* const own = &asked[run.index * count_];
      for (std::size_t cut = 0; cut != count_; ++cut) {
        own[cut] = {{}, open_[cut][run.index], run.index < widest[cut]};
        std::memcpy(own[cut].pivot, std::addressof(pivots[cut]), sizeof(T));
      }
      question* const in = questions_[run.index].get();
      std::size_t* const out = answers_[run.index].get();
      const auto search = [in, out, data = run.data, compare = compare_](std::size_t cut) {
        const T& pivot = *reinterpret_cast<const T*>(in[cut].pivot);
        const auto precedes = [&](const T& x) {
          return in[cut].before_equals ? !compare(pivot, x) : compare(x, pivot);
        };
        out[cut] = std::partition_point(data + in[cut].open.low, data + in[cut].open.high, precedes) - data;
      };
      const sycl::event searched = q.parallel_for(sycl::range<1>(count_), q.copy(own, in, count_), search);
      return q.copy(out, answers.at(run.index * count_), count_, searched);
    });
    answers.share();
    return answers;
  }

  const std::vector<sorted_run<T>>& runs_;
  Compare compare_;
  std::size_t count_;
  std::vector<std::vector<interval>> open_; ///< By cut, and then by run.
  std::vector<std::shared_ptr<question>> questions_;
  std::vector<std::shared_ptr<std::size_t>> answers_;
};

/// The sorted parts that one run has received. Each merge pass moves them between a spare buffer and the run's own
/// memory.
template <typename T> struct merging_run {
  T* from;
  T* to;
  std::vector<std::size_t> starts = {0};
};

template <typename World, typename T, typename Compare>
void merge_parts(const std::vector<sorted_run<T>>& runs, std::vector<merging_run<T>> states, const Compare& compare) {
  struct merge {
    std::size_t rank;
    T *first, *middle, *last, *out;
  };
  while (true) {
    std::vector<merge> merges;
    for (const auto& run : runs) {
      auto& [from, to, starts] = states[run.index];
      if (!World::owns(run.rank) || (starts.size() == 2 && from == run.data)) continue;
      std::vector<std::size_t> merged;
      // A part without a partner is merged with nothing, which copies it.
      for (std::size_t i = 0; i + 1 < starts.size(); i += 2) {
        const std::size_t last = starts[std::min(i + 2, starts.size() - 1)];
        merges.push_back({run.rank, from + starts[i], from + starts[i + 1], from + last, to + starts[i]});
        merged.push_back(starts[i]);
      }
      merged.push_back(run.size);
      starts = merged;
      std::swap(from, to);
    }
    if (merges.empty()) return;
    detail::run_tasks<World>(merges, [&](sycl::queue& q, const merge& m) {
      return on_device::merge(q, m.first, m.middle, m.middle, m.last, m.out, compare);
    });
  }
}

template <typename World, typename T, typename Compare>
void redistribute(const std::vector<sorted_run<T>>& runs, const Compare& compare) {
  const cut_search<World, T, Compare> cuts(runs, compare);
  std::vector<std::shared_ptr<T>> spares;
  std::vector<merging_run<T>> states;
  std::vector<move> moves;
  for (const auto& to : runs) {
    spares.push_back(detail::allocate_on<World, T>(to.rank, to.size));
    auto& state = states.emplace_back(merging_run<T>{spares.back().get(), to.data});
    for (const auto& from : runs) {
      const std::size_t first = cuts.before(to.index, from.index);
      const std::size_t count = cuts.before(to.index + 1, from.index) - first;
      if (count == 0) continue;
      moves.push_back({{from.rank},
                       detail::displaced(from.data, first),
                       {to.rank},
                       detail::displaced(state.from, state.starts.back()),
                       count * sizeof(T)});
      state.starts.push_back(state.starts.back() + count);
    }
  }
  World::transfer(moves);
  detail::merge_parts<World>(runs, std::move(states), compare);
}

} // namespace dr::detail::no_adl

namespace dr::algorithms {

template <rng::random_access_range R, typename Compare = std::less<>> void sort(R&& r, Compare compare = {}) {
  using T = rng::range_value_t<R>;
  using It = detail::begin_t<R>;
  using world = detail::world_t<It>;
  static_assert(detail::placed_iterator<It> && std::same_as<detail::address_t<It>, T*>,
                "sort takes a distributed vector or span, or a part of one");
  const auto all = detail::view_of(r);
  const detail::plan work(all.size(), all.begin());
  std::vector<detail::sorted_run<T>> runs;
  for (const auto& p : work.pieces) runs.push_back({p.index, p.rank, p.offset, p.size, p.begin()});
  detail::run_tasks<world>(runs, [&](sycl::queue& q, const auto& run) {
    return detail::on_device::sort(q, run.data, run.data + run.size, compare);
  });
  if (runs.size() > 1) detail::redistribute<world>(runs, compare);
  world::barrier();
}

template <rng::random_access_range R, typename Compare = std::less<>> void stable_sort(R&& r, Compare compare = {}) {
  algorithms::sort(r, compare);
}

} // namespace dr::algorithms

#include <sycl/detail/restore_macros.inc>

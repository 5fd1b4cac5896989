#pragma once

#include <dr/detail/joined_iterator.hpp>

namespace dr::detail {

/// The container interface of the distributed vectors of dr::sp and dr::mp. Iterators stay valid when their vector is
/// moved.
template <typename Pointer, typename ConstPointer> class segmented_container {
public:
  using value_type = std::iter_value_t<Pointer>;
  using size_type = std::size_t;
  using difference_type = std::ptrdiff_t;
  using iterator = joined_iterator<Pointer>;
  using const_iterator = joined_iterator<ConstPointer, Pointer>;
  using reference = std::iter_reference_t<Pointer>;
  using const_reference = std::iter_reference_t<ConstPointer>;

  size_type size() const noexcept { return layout_ ? layout_->starts.back() : 0; }
  bool empty() const noexcept { return size() == 0; }

  iterator begin() { return {layout_, 0}; }
  const_iterator begin() const { return {layout_, 0}; }
  iterator end() { return {layout_, size()}; }
  const_iterator end() const { return {layout_, size()}; }
  reference operator[](size_type i) { return begin()[i]; }
  const_reference operator[](size_type i) const { return begin()[i]; }

  /// An empty vector has one empty segment. Otherwise no segment is empty.
  segment_list<Pointer> segments() { return seen_as<Pointer>(); }
  segment_list<ConstPointer> segments() const { return seen_as<ConstPointer>(); }

protected:
  std::shared_ptr<const layout<Pointer>> layout_;

private:
  template <typename P> segment_list<P> seen_as() const {
    std::vector<segment<P>> all;
    if (empty())
      all.emplace_back();
    else
      for (const auto& each : layout_->segments) all.emplace_back(each.begin(), each.size(), each.rank());
    return segment_list<P>(std::move(all));
  }
};

} // namespace dr::detail

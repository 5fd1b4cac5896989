#include "runtime/streams/busy_list.hpp"

#include "runtime/streams/stream.hpp"
#include "support/growing_list.hpp"

#include <algorithm>

namespace falx::detail {
namespace {

[[clang::no_destroy]] constinit growing_list<busy_list*> all_lists;

} // namespace

busy_list::busy_list(const platform_impl& platform) : m_platform(platform) { all_lists.emplace(this); }

void busy_list::add(stream& given_work) {
  const std::lock_guard lock(m_mutex);
  m_streams.push_back(&given_work);
}

void busy_list::append_busy(std::vector<stream*>& found) {
  // A few idle streams stay listed, which saves listing them again at their next command.
  constexpr std::size_t few_streams = 8;
  const std::lock_guard lock(m_mutex);
  if (m_streams.size() > few_streams) std::erase_if(m_streams, [](stream* each) { return each->unlist_if_idle(); });
  std::ranges::copy_if(m_streams, std::back_inserter(found),
                       [](const stream* each) { return !each->progress().idle(); });
}

std::vector<stream*> busy_list::busy_streams(const platform_impl* platform) {
  std::vector<stream*> found;
  for (busy_list* each : all_lists)
    if (platform == nullptr || &each->m_platform == platform) each->append_busy(found);
  return found;
}

} // namespace falx::detail

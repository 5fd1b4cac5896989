// The standard library's parallel algorithms, which libstdc++ runs on oneTBB.

#include "problems.hpp"

#include <cstring>
#include <execution>
#include <memory>

namespace {

class host_session final : public bench::session {
public:
  using session::session;

  bool is_gpu() const override { return false; }
  void* allocate(std::size_t bytes) override { return memory_.emplace_back(std::make_unique<char[]>(bytes)).get(); }
  void copy(void* to, const void* from, std::size_t bytes) override { std::memcpy(to, from, bytes); }
  void wait() override {}

private:
  void release_all() override { memory_.clear(); }

  std::vector<std::unique_ptr<char[]>> memory_;
};

} // namespace

int main(int argc, char** argv) {
  using bench::key;
  using std::execution::par;
  host_session s(argc, argv);
  bench::reduce_keys(s, [](const key* in, int n) { return std::reduce(par, in, in + n); });
  bench::scan_keys(s, [](key* out, const key* in, int n) { std::inclusive_scan(par, in, in + n, out); });
  bench::sort_keys(s, [](key* keys, int n) { std::sort(par, keys, keys + n); });
  bench::sort_by_comparing(s, [](key* keys, int n) { std::sort(par, keys, keys + n, bench::by_low_half()); });
}

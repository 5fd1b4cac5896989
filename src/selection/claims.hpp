#pragma once

// Claims on devices, between processes that know nothing of each other.

#include <string>
#include <vector>

namespace falx::selection {

/// The claims that a decision sees. In this base class, every device is free and nothing is recorded.
class claims {
public:
  virtual ~claims() = default;
  /// Whether this process has claimed the device already.
  virtual bool holds(const std::string& /*key*/) { return false; }
  /// Claims it unless another process has.
  virtual bool take(const std::string& /*key*/) { return true; }
  /// The other process that has claimed it, as in "process 4242 (app) of user 1000"; empty if none has.
  virtual std::string holder(const std::string& /*key*/) { return {}; }
};

/// This machine's claims. Each is a name in Linux's abstract socket namespace, which nothing listens on. The kernel
/// gives a name to one socket at a time, whoever owns it, and takes it back when the process ends; there is no file.
///
/// What `falx run` has claimed for a command is free for that command's processes, which contend only with each other.
class machine_claims : public claims {
public:
  machine_claims();
  machine_claims(const machine_claims&) = delete;
  machine_claims& operator=(const machine_claims&) = delete;
  ~machine_claims() override { release_all(); }

  bool holds(const std::string& key) override;
  /// Throws `errc::runtime` if the system refuses for another reason.
  bool take(const std::string& key) override;
  std::string holder(const std::string& key) override;

  /// After a fork, the child calls this so that the claims end with its parent.
  void release_all() noexcept;

  /// The variable, and its value, that lends the claims held here to a child process.
  static constexpr const char* loan_variable = "FALX_RUN_CLAIMS";
  std::string loan() const;

private:
  std::string socket_name(const std::string& key) const;
  bool bind_name(const std::string& name);

  /// The lender's process number, then the keys that it lent.
  std::vector<std::string> m_loan;
  std::vector<std::string> m_keys;
  std::vector<int> m_sockets;
};

/// Sees this machine's claims, and makes none.
class observed_claims final : public machine_claims {
public:
  bool take(const std::string& key) override { return holder(key).empty(); }
};

} // namespace falx::selection

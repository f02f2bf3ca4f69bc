#pragma once

#include <chrono>
#include <string>
#include <string_view>

#include "net/loop.hpp"

namespace lamplighter::host {

/// Speaks systemd's notification protocol, if the environment names a socket for it. That is one
/// datagram for each message, so it needs no library.
class ServiceManager {
 public:
  explicit ServiceManager(net::Loop& loop);

  /// Also starts to feed the watchdog, from the loop, so that a loop which hangs is found out.
  void ready();
  void stopping() const { tell("STOPPING=1"); }

 private:
  void feed_watchdog();
  void tell(std::string_view message) const;

  std::string socket_;
  /// Zero if there is no watchdog.
  std::chrono::milliseconds beat_{};
  net::Timer timer_;
};

}  // namespace lamplighter::host

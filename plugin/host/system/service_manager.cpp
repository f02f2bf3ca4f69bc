#include "host/system/service_manager.hpp"

#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <algorithm>
#include <cstddef>
#include <cstdlib>

#include "expr/convert.hpp"

namespace lamplighter::host {
namespace {

std::string from_environment(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

}  // namespace

ServiceManager::ServiceManager(net::Loop& loop) : socket_{from_environment("NOTIFY_SOCKET")}, timer_{loop} {
  const std::string watched = from_environment("WATCHDOG_PID");
  const std::int64_t microseconds =
      expr::to_integer(expr::parse_decimal(from_environment("WATCHDOG_USEC")).value_or(0));
  if (microseconds > 0 && !socket_.empty() && (watched.empty() || watched == std::to_string(getpid())))
    beat_ = std::chrono::milliseconds{std::max<std::int64_t>(microseconds / 2'000, 1)};
}

void ServiceManager::ready() {
  tell("READY=1");
  if (beat_.count() > 0) feed_watchdog();
}

void ServiceManager::feed_watchdog() {
  timer_.start(beat_, [this] {
    tell("WATCHDOG=1");
    feed_watchdog();
  });
}

void ServiceManager::tell(std::string_view message) const {
  sockaddr_un address{.sun_family = AF_UNIX};
  if (socket_.empty() || socket_.size() > sizeof address.sun_path) return;
  std::ranges::copy(socket_, std::begin(address.sun_path));
  // That is how a socket with no file is written.
  if (socket_.starts_with('@')) address.sun_path[0] = '\0';
  const int descriptor = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
  if (descriptor < 0) return;
  sendto(descriptor, message.data(), message.size(), MSG_NOSIGNAL, reinterpret_cast<const sockaddr*>(&address),
         static_cast<socklen_t>(offsetof(sockaddr_un, sun_path) + socket_.size()));
  close(descriptor);
}

}  // namespace lamplighter::host

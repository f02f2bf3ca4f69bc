#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "model/house.hpp"
#include "net/loop.hpp"
#include "net/websocket.hpp"

namespace lamplighter::adapters::hass {

/// Follows who Home Assistant's users are, and which are its administrators. Its ingress says who is asking, but lets
/// in everybody with a login. This has a connection of its own, so that no edit of the house can lock the admins out.
class Users {
 public:
  struct Hooks {
    std::function<void()> on_change;
    std::function<void(const std::string& problem)> on_problem;
  };

  /// `url` is that of its WebSocket, and the token is an administrator's. Throws std::runtime_error for a bad address.
  Users(net::Loop& loop, const std::string& url, std::string token, Hooks hooks);

  /// `admin` for its administrators, and `control` for its other users, who may switch anything there too.
  /// Nothing while it has not said.
  [[nodiscard]] std::optional<config::Permission> permission_of(const std::string& user) const;

 private:
  void connect();
  void hear(std::string_view text);
  void lose(const std::string& problem, std::chrono::milliseconds pause);
  void ask(const char* type, const char* event = nullptr);

  net::Loop& loop_;
  net::Url url_;
  std::string token_;
  Hooks hooks_;
  net::Timer retry_;
  std::unique_ptr<net::WebSocket> socket_;
  int last_id_ = 0;
  std::string problem_;
  std::optional<std::map<std::string, config::Permission>> users_;
};

}  // namespace lamplighter::adapters::hass

#pragma once

#include <memory>
#include <optional>

#include "expr/value.hpp"
#include "net/loop.hpp"
#include "net/websocket.hpp"

namespace lamplighter::moving {

/// The hub has answered a command with an error.
struct Refusal : std::runtime_error {
  Refusal(const std::string& message, std::string code) : std::runtime_error{message}, code{std::move(code)} {}
  /// Such as `unknown_command`.
  std::string code;
};

/// A connection to Home Assistant for a command that does one thing after another, and may wait for each.
/// Everything here throws std::runtime_error with the cause.
class HubClient {
 public:
  /// `settings` are those of an adapter: `url`, `token`, and perhaps `ca_file` and `verify`. It logs in.
  explicit HubClient(const expr::Value& settings);

  /// Returns the command's result; null if the hub does not find what it is about.
  expr::Value ask(const expr::Value& command);

 private:
  expr::Value next_message();

  net::Loop loop_;
  std::string address_;
  std::unique_ptr<net::WebSocket> socket_;
  std::vector<std::string> inbox_;
  std::optional<std::string> problem_;
  std::int64_t last_id_ = 0;
};

}  // namespace lamplighter::moving

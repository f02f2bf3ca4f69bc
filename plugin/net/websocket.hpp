#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "net/http.hpp"

namespace lamplighter::net {

/// A text in parts, which other messages may have too.
using SharedText = std::vector<std::shared_ptr<const std::string>>;

/// A WebSocket that carries text. Destroying it closes it at once, also from within an event.
class WebSocket {
 public:
  /// They are called from the loop, never from within a call to the socket.
  struct Events {
    std::function<void(std::string_view text)> message;
    /// The last call. It names the cause.
    std::function<void(const std::string& why)> closed;
    /// All that was sent has been written. It may be left out.
    std::function<void()> drained;
  };

  /// Connects to a server.
  WebSocket(Loop& loop, const Url& url, const Trust& trust, std::size_t largest_message, Events events);
  /// Answers a client's request to upgrade. A client that falls silent is pinged, and then dropped.
  WebSocket(Loop& loop, std::shared_ptr<Stream> stream, const HttpRequest& request, std::size_t largest_message,
            Events events);
  WebSocket(const WebSocket&) = delete;
  WebSocket& operator=(const WebSocket&) = delete;
  ~WebSocket();

  /// It may be called before the handshake is over. A peer that lets 64 MiB pile up is dropped.
  void send(std::string text);
  void send(SharedText text);
  [[nodiscard]] bool is_drained() const;
  /// Closes it in good order, after what has been sent.
  void finish();

 private:
  class Inside;
  std::shared_ptr<Inside> inside_;
};

}  // namespace lamplighter::net

#pragma once

#include <chrono>
#include <functional>
#include <memory>

#include "net/http.hpp"

namespace lamplighter::net {

/// One request, waiting for its reply.
class Exchange {
 public:
  Exchange() = default;
  Exchange(const Exchange&) = delete;
  Exchange& operator=(const Exchange&) = delete;
  virtual ~Exchange() = default;

  /// Once. It does nothing if the client has left.
  virtual void reply(HttpResponse response) = 0;
  /// Called if the client leaves before the reply.
  virtual void on_hang_up(std::function<void()> action) = 0;
  /// Instead of a reply: takes the connection away from the server, for another protocol. Null if
  /// the client has not waited for the reply.
  virtual std::shared_ptr<Stream> take_over() { return nullptr; }
};

struct HttpLimits {
  std::size_t largest_body = 1U << 20U;
  std::size_t most_connections = 512;
  /// For a request to arrive once it has begun, and for a reply to be taken.
  std::chrono::milliseconds transfer_time{15'000};
  /// Between two requests.
  std::chrono::milliseconds idle_time{120'000};
};

/// HTTP/1.1 with keep-alive. A connection's requests are handled one at a time.
class HttpServer {
 public:
  using Handler = std::function<void(const HttpRequest&, std::shared_ptr<Exchange>)>;

  /// Throws std::runtime_error if it cannot listen.
  HttpServer(Loop& loop, const std::string& address, std::uint16_t port, Handler handler, HttpLimits limits = {});
  HttpServer(const HttpServer&) = delete;
  HttpServer& operator=(const HttpServer&) = delete;
  ~HttpServer();

  [[nodiscard]] std::uint16_t port() const { return listener_.port(); }
  void secure_with(const Certificate& certificate);

 private:
  class Connection;
  struct Shared;

  /// So that one address cannot lock the others out: it gives up connections for one that has fewer.
  void make_room(const std::string& newcomer);

  std::shared_ptr<Shared> shared_;
  Listener listener_;
};

}  // namespace lamplighter::net

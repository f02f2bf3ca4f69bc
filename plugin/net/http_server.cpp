#include "net/http_server.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "expr/text/unicode.hpp"
#include "net/http_reader.hpp"

namespace lamplighter::net {
namespace {

using State = HttpReader::State;

/// After a refusal the rest of the request is read and dropped for this long, or closing would
/// reset the connection before the client had read why.
constexpr std::chrono::milliseconds kLinger{2'000};
/// What a client may send ahead while its request is being handled.
constexpr std::size_t kMostAhead = 64U << 10U;

}  // namespace

struct HttpServer::Shared {
  Loop& loop;
  Handler handler;
  HttpLimits limits;
  std::set<std::shared_ptr<Connection>> connections;
  bool is_secure = false;
};

class HttpServer::Connection final : public Exchange, public std::enable_shared_from_this<Connection> {
 public:
  Connection(const std::shared_ptr<Shared>& server, std::shared_ptr<Stream> stream)
      : server_{server},
        limits_{server->limits},
        stream_{std::move(stream)},
        address_{stream_->peer_address()},
        timer_{server->loop} {}

  void begin(bool is_welcome, bool is_secure) {
    if (is_welcome) {
      await_request();
      // The handshake is a transfer that has begun.
      if (is_secure) close_after(limits_.transfer_time);
    } else {
      refuse(429, "the server has too many connections");
    }
    read();
  }

  void reply(HttpResponse response) override {
    if (phase_ != Phase::handling) return;
    phase_ = Phase::replying;
    on_hang_up_ = nullptr;
    const bool has_body = response.status != 204 && response.status != 304;
    std::string text = fmt::format("HTTP/1.1 {} {}\r\nConnection: {}\r\n", response.status,
                                   reason_phrase(response.status), keeps_alive_ ? "keep-alive" : "close");
    if (has_body) text += fmt::format("Content-Length: {}\r\n", response.body.size());
    for (const auto& [name, value] : response.headers) text += fmt::format("{}: {}\r\n", name, value);
    text += "\r\n";
    if (has_body && !is_head_) text += response.body;
    close_after(limits_.transfer_time);
    send(text);
  }

  void on_hang_up(std::function<void()> action) override {
    if (phase_ == Phase::handling) on_hang_up_ = std::move(action);
  }

  std::shared_ptr<Stream> take_over() override {
    if (phase_ != Phase::handling || reading_ || writing_ || !buffer_.empty()) return nullptr;
    std::shared_ptr<Stream> stream = std::move(stream_);
    close();
    return stream;
  }

  [[nodiscard]] const std::string& address() const { return address_; }
  /// Nothing that it has asked is being worked on.
  [[nodiscard]] bool is_expendable() const { return phase_ != Phase::handling; }

  void close() {
    const std::shared_ptr<Connection> self = shared_from_this();
    phase_ = Phase::closed;
    timer_.cancel();
    if (stream_) stream_->close();
    const std::shared_ptr<Shared> server = server_.lock();
    if (server) server->connections.erase(self);
    if (const std::function<void()> action = std::exchange(on_hang_up_, nullptr); action && server) action();
  }

 private:
  enum class Phase : std::uint8_t { idle, receiving, handling, replying, lingering, closed };

  void close_after(std::chrono::milliseconds time) {
    timer_.start(time, [this] { close(); });
  }

  void read() {
    if (reading_ || ended_ || phase_ == Phase::closed || (phase_ >= Phase::handling && buffer_.size() > kMostAhead))
      return;
    reading_ = true;
    stream_->read([self = shared_from_this()](std::string_view data, const std::string& error) {
      self->reading_ = false;
      if (self->phase_ == Phase::closed) return;
      self->ended_ = data.empty();
      // A client may stop sending and still wait for its reply, unless that could take for ever.
      const bool is_owed = (self->phase_ == Phase::handling && !self->on_hang_up_) || self->phase_ == Phase::replying;
      if (!error.empty() || (self->ended_ && !is_owed)) return self->close();
      if (self->phase_ != Phase::lingering) self->buffer_ += data;
      self->parse();
      self->read();
    });
  }

  void send(std::string_view text) {
    queued_ += text;
    if (std::exchange(writing_, true)) return;
    stream_->write(std::exchange(queued_, {}), [self = shared_from_this()](const std::string& error) {
      self->writing_ = false;
      if (!error.empty()) return self->close();
      if (!self->queued_.empty()) return self->send({});
      if (self->phase_ == Phase::replying) self->replied();
    });
  }

  void replied() {
    if (keeps_alive_) {
      await_request();
      parse();
    } else {
      phase_ = Phase::lingering;
      buffer_.clear();
      stream_->finish_writing();
      close_after(kLinger);
    }
    if (ended_ && phase_ != Phase::handling && phase_ != Phase::replying) close();
    read();
  }

  void await_request() {
    phase_ = Phase::idle;
    continued_ = false;
    reader_.emplace(HttpReader::Kind::request, limits_.largest_body);
    close_after(limits_.idle_time);
  }

  void refuse(int status, const std::string& why) {
    phase_ = Phase::handling;
    keeps_alive_ = is_head_ = false;
    reply(error_response(status, why));
  }

  void parse() {
    if (phase_ > Phase::receiving || buffer_.empty() || !reader_) return;
    const State state = reader_->read(buffer_);
    if (state == State::head_too_large) return refuse(413, "a request's address and headers are at most 16 KiB");
    if (state == State::body_too_large)
      return refuse(413, fmt::format("a request's body is at most {} KiB", limits_.largest_body >> 10U));
    if (state == State::malformed) return refuse(400, "this is not a valid HTTP request");
    HttpRequest& request = reader_->message();
    if (state != State::done) {
      if (std::exchange(phase_, Phase::receiving) == Phase::idle)
        timer_.start(limits_.transfer_time, [this] { refuse(408, "the request took too long to arrive"); });
      const std::string* expects = state == State::in_body ? find_value(request.headers, "expect") : nullptr;
      if (expects != nullptr && expr::to_lower(*expects) == "100-continue" && !std::exchange(continued_, true))
        send("HTTP/1.1 100 Continue\r\n\r\n");
      return;
    }
    phase_ = Phase::handling;
    timer_.cancel();
    keeps_alive_ = reader_->keeps_alive();
    is_head_ = request.method == "HEAD";
    request.address = address_;
    if (const std::shared_ptr<Shared> server = server_.lock()) server->handler(request, shared_from_this());
  }

  std::weak_ptr<Shared> server_;
  HttpLimits limits_;
  std::shared_ptr<Stream> stream_;
  std::string address_;
  Timer timer_;
  std::optional<HttpReader> reader_;
  std::string buffer_;
  std::string queued_;
  std::function<void()> on_hang_up_;
  Phase phase_ = Phase::idle;
  bool reading_ = false;
  bool writing_ = false;
  bool ended_ = false;
  bool continued_ = false;
  bool keeps_alive_ = false;
  bool is_head_ = false;
};

HttpServer::HttpServer(Loop& loop, const std::string& address, std::uint16_t port, Handler handler, HttpLimits limits)
    : shared_{std::make_shared<Shared>(Shared{loop, std::move(handler), limits})},
      listener_{loop, address, port, [this](std::shared_ptr<Stream> stream) {
                  if (shared_->connections.size() >= shared_->limits.most_connections)
                    make_room(stream->peer_address());
                  // Those who are turned away take up a place too while they are told so.
                  const std::size_t open = shared_->connections.size();
                  if (open >= shared_->limits.most_connections + (shared_->limits.most_connections / 4) + 1) return;
                  const auto connection = std::make_shared<Connection>(shared_, std::move(stream));
                  shared_->connections.insert(connection);
                  connection->begin(open < shared_->limits.most_connections, shared_->is_secure);
                }} {}

void HttpServer::make_room(const std::string& newcomer) {
  std::map<std::string_view, std::size_t> held{{newcomer, 0}};
  for (const std::shared_ptr<Connection>& each : shared_->connections) ++held[each->address()];
  const auto most = std::ranges::max_element(held, {}, [](const auto& each) { return each.second; });
  if (most->second <= held[newcomer] + 1) return;
  const std::string hog{most->first};
  for (const std::shared_ptr<Connection>& each : std::set{shared_->connections}) {
    if (shared_->connections.size() < shared_->limits.most_connections) return;
    if (each->address() == hog && each->is_expendable()) each->close();
  }
}

void HttpServer::secure_with(const Certificate& certificate) {
  listener_.secure_with(certificate);
  shared_->is_secure = true;
}

HttpServer::~HttpServer() {
  const std::set<std::shared_ptr<Connection>> connections = std::move(shared_->connections);
  shared_.reset();
  for (const std::shared_ptr<Connection>& connection : connections) connection->close();
}

}  // namespace lamplighter::net

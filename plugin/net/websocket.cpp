#include "net/websocket.hpp"

#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/websocket/stream.hpp>
#include <deque>
#include <utility>

namespace lamplighter::net {
namespace {

namespace asio = boost::asio;
namespace beast = boost::beast;
namespace websocket = beast::websocket;
using namespace std::chrono_literals;
using boost::system::error_code;

constexpr std::size_t kMostUnsent = 64U << 20U;
constexpr std::size_t kSmallBuffer = 64U << 10U;

}  // namespace

/// A Stream as Beast wants one, so that Beast is compiled once for plain and secure sockets alike.
class Channel {
 public:
  using executor_type = asio::io_context::executor_type;
  using Done = std::function<void(error_code, std::size_t)>;

  explicit Channel(Loop& loop) : executor_{loop.context().get_executor()} {}

  executor_type get_executor() noexcept { return executor_; }

  template <class Buffers, class Handler>
  void async_read_some(const Buffers& buffers, Handler&& handler) {
    std::vector<asio::mutable_buffer> into{asio::buffer_sequence_begin(buffers), asio::buffer_sequence_end(buffers)};
    read(std::move(into), copyable(std::forward<Handler>(handler)));
  }

  template <class Buffers, class Handler>
  void async_write_some(const Buffers& buffers, Handler&& handler) {
    std::string data(std::min(asio::buffer_size(buffers), kSmallBuffer), '\0');
    const std::size_t size = asio::buffer_copy(asio::buffer(data), buffers);
    stream->write(std::move(data), [this, size, done = copyable(std::forward<Handler>(handler))](
                                       const std::string& error) { done(code_for(error), error.empty() ? size : 0); });
  }

  std::shared_ptr<Stream> stream;
  /// The first thing that went wrong with it.
  std::string problem;

 private:
  template <class Handler>
  static Done copyable(Handler&& handler) {
    return [kept = std::make_shared<std::decay_t<Handler>>(std::forward<Handler>(handler))](
               error_code error, std::size_t size) { (*kept)(error, size); };
  }

  error_code code_for(const std::string& error) {
    if (problem.empty()) problem = error;
    return error.empty() ? error_code{} : asio::error::connection_reset;
  }

  void read(std::vector<asio::mutable_buffer> into, Done done) {
    if (taken_ < arrived_.size()) {
      asio::post(executor_, [size = take(into), done = std::move(done)] { done({}, size); });
      return;
    }
    stream->read(
        [this, into = std::move(into), done = std::move(done)](std::string_view data, const std::string& error) {
          arrived_ = data;
          taken_ = 0;
          done(data.empty() && error.empty() ? asio::error::eof : code_for(error), take(into));
        });
  }

  std::size_t take(const std::vector<asio::mutable_buffer>& into) {
    const std::size_t size = asio::buffer_copy(into, asio::buffer(arrived_) + taken_);
    taken_ += size;
    return size;
  }

  executor_type executor_;
  std::string arrived_;
  std::size_t taken_ = 0;
};

// Beast finds these two by their names.
void beast_close_socket(Channel& channel) { channel.stream->close(); }

template <class Handler>
void async_teardown(beast::role_type /*role*/, Channel& channel, Handler&& handler) {
  channel.stream->close();
  asio::post(channel.get_executor(), [done = std::forward<Handler>(handler)]() mutable { done(error_code{}); });
}

class WebSocket::Inside : public std::enable_shared_from_this<Inside> {
 public:
  Inside(Loop& loop, std::size_t largest_message, Events events) : socket_{loop}, events_{std::move(events)} {
    socket_.read_message_max(largest_message);
    socket_.auto_fragment(false);
  }

  void connect(Loop& loop, const Url& url, const Trust& trust) {
    channel().stream =
        net::connect(loop, url.endpoint, trust, [self = shared_from_this(), url](const std::string& error) {
          if (!error.empty() || self->is_over_) return self->end(error);
          self->socket_.async_handshake(self->response_, url.authority, url.target, [self](error_code problem) {
            if (problem != websocket::error::upgrade_declined) return self->opened(problem);
            self->end("it answered with status " + std::to_string(self->response_.result_int()) +
                      ", not with a WebSocket");
          });
        });
  }

  void accept(std::shared_ptr<Stream> stream, const HttpRequest& request) {
    channel().stream = std::move(stream);
    socket_.set_option(
        websocket::stream_base::timeout{.handshake_timeout = 10s, .idle_timeout = 120s, .keep_alive_pings = true});
    websocket::request_type upgrade{beast::http::verb::get, "/", 11};
    for (const auto& [name, value] : request.headers) upgrade.insert(name, value);
    socket_.async_accept(upgrade, [self = shared_from_this()](error_code problem) { self->opened(problem); });
  }

  void send(SharedText text) {
    if (is_over_ || is_finishing_) return;
    for (const auto& part : text) unsent_ += part->size();
    queue_.push_back(std::move(text));
    if (unsent_ > kMostUnsent && queue_.size() > 1) {
      channel().problem = "it does not read what it is sent";
      channel().stream->close();
    }
    write();
  }

  void finish() {
    is_finishing_ = true;
    write();
  }

  [[nodiscard]] bool is_drained() const { return queue_.empty(); }

  void abandon() {
    is_over_ = true;
    channel().stream->close();
    // Or its timer would keep it alive.
    socket_.set_option(
        websocket::stream_base::timeout{websocket::stream_base::none(), websocket::stream_base::none(), false});
  }

 private:
  Channel& channel() { return socket_.next_layer(); }

  void opened(error_code problem) {
    if (problem || is_over_) return fail(problem);
    is_busy_ = false;
    read();
    write();
  }

  void read() {
    socket_.async_read(buffer_, [self = shared_from_this()](error_code problem, std::size_t size) {
      if (problem || self->is_over_) return self->fail(problem);
      if (!self->is_finishing_) self->events_.message({static_cast<const char*>(self->buffer_.data().data()), size});
      self->buffer_.clear();
      if (self->buffer_.capacity() > kSmallBuffer) self->buffer_.shrink_to_fit();
      if (!self->is_over_) self->read();
    });
  }

  void write() {
    if (is_busy_ || is_over_ || (queue_.empty() && !is_finishing_)) return;
    is_busy_ = true;
    if (queue_.empty()) {
      socket_.async_close(websocket::close_code::normal,
                          [self = shared_from_this()](error_code problem) { self->fail(problem); });
      return;
    }
    std::vector<asio::const_buffer> parts;
    for (const auto& part : queue_.front()) parts.push_back(asio::buffer(*part));
    socket_.async_write(parts, [self = shared_from_this()](error_code problem, std::size_t size) {
      if (problem || self->is_over_) return self->fail(problem);
      self->is_busy_ = false;
      self->unsent_ -= size;
      self->queue_.pop_front();
      self->write();
      if (self->queue_.empty() && !self->is_finishing_ && self->events_.drained) self->events_.drained();
    });
  }

  void fail(error_code problem) {
    const bool is_goodbye = !problem || problem == websocket::error::closed || problem == asio::error::eof ||
                            problem == beast::http::error::end_of_stream;
    if (problem == websocket::error::message_too_big)
      return end("it sent a message of more than " + std::to_string(socket_.read_message_max() >> 10U) + " KiB");
    end(is_goodbye ? "it closed the connection" : channel().problem.empty() ? problem.message() : channel().problem);
  }

  void end(const std::string& why) {
    if (is_over_) return;
    abandon();
    events_.closed(why);
  }

  websocket::stream<Channel, false> socket_;
  Events events_;
  websocket::response_type response_;
  beast::flat_buffer buffer_;
  std::deque<SharedText> queue_;
  std::size_t unsent_ = 0;
  /// With the handshake, or with a write.
  bool is_busy_ = true;
  bool is_finishing_ = false;
  bool is_over_ = false;
};

WebSocket::WebSocket(Loop& loop, const Url& url, const Trust& trust, std::size_t largest_message, Events events)
    : inside_{std::make_shared<Inside>(loop, largest_message, std::move(events))} {
  inside_->connect(loop, url, trust);
}

WebSocket::WebSocket(Loop& loop, std::shared_ptr<Stream> stream, const HttpRequest& request,
                     std::size_t largest_message, Events events)
    : inside_{std::make_shared<Inside>(loop, largest_message, std::move(events))} {
  inside_->accept(std::move(stream), request);
}

WebSocket::~WebSocket() { inside_->abandon(); }
void WebSocket::send(std::string text) { send(SharedText{std::make_shared<const std::string>(std::move(text))}); }
void WebSocket::send(SharedText text) { inside_->send(std::move(text)); }
bool WebSocket::is_drained() const { return inside_->is_drained(); }
void WebSocket::finish() { inside_->finish(); }

}  // namespace lamplighter::net

#include "net/http_server.hpp"

#include "support/catch.hpp"

namespace lamplighter::net {
namespace {

using namespace std::chrono_literals;

/// A server with short limits, and clients that send some text and then listen.
class Bench {
 public:
  explicit Bench(HttpLimits limits)
      : server_{loop_, "127.0.0.1", 0,
                [](const HttpRequest& request, const auto& exchange) { exchange->reply({.body = request.body}); },
                limits} {}

  /// All that the server sends until it closes the connection.
  std::string converse(const std::string& text) {
    heard_.clear();
    const std::shared_ptr<Stream> stream = open();
    stream->write(text, [](const std::string& /*error*/) {});
    listen(stream);
    loop_.run();
    return heard_;
  }

  std::shared_ptr<Stream> open() {
    std::shared_ptr<Stream> stream =
        connect(loop_, {"127.0.0.1", server_.port()}, {}, [this](const std::string& error) {
          CHECK(error.empty());
          loop_.stop();
        });
    loop_.run();
    return stream;
  }

 private:
  void listen(const std::shared_ptr<Stream>& stream) {
    stream->read([this, stream](std::string_view data, const std::string& /*error*/) {
      heard_ += data;
      if (data.empty()) return loop_.stop();
      listen(stream);
    });
  }

  Loop loop_;
  HttpServer server_;
  std::string heard_;
};

TEST_CASE("a request that never ends is answered with 408, and a silent client is dropped") {
  CHECK_CONTAINS(Bench{{.transfer_time = 200ms}}.converse("GET / HTTP/1.1\r\nHost"), "HTTP/1.1 408");
  CHECK(Bench{{.idle_time = 20ms}}.converse("").empty());
}

TEST_CASE("a body is taken up to the limit, and not past it") {
  Bench bench{{.largest_body = 4}};
  CHECK_CONTAINS(bench.converse("PUT / HTTP/1.0\r\nContent-Length: 4\r\n\r\nabcd"), "\r\n\r\nabcd");
  CHECK_CONTAINS(bench.converse("PUT / HTTP/1.0\r\nContent-Length: 5\r\n\r\nabcde"), "HTTP/1.1 413");
  CHECK_CONTAINS(
      bench.converse("PUT / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n3\r\nabc\r\n3\r\ndef\r\n0\r\n\r\n"),
      "HTTP/1.1 413");
}

TEST_CASE("one connection too many is told so") {
  Bench bench{{.most_connections = 1}};
  const std::shared_ptr<Stream> first = bench.open();
  CHECK_CONTAINS(bench.converse("GET / HTTP/1.0\r\n\r\n"), "HTTP/1.1 429");
}

}  // namespace
}  // namespace lamplighter::net

#include "net/stream.hpp"

#include <array>
#include <boost/asio/connect.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/ssl.hpp>
#include <boost/asio/write.hpp>
#include <optional>

namespace lamplighter::net {
namespace {

namespace asio = boost::asio;
using asio::ip::tcp;
using boost::system::error_code;

constexpr std::size_t kReadSize = 16U << 10U;

std::string text_of(error_code error) { return error ? error.message() : std::string{}; }

/// Reading the system's certificates takes a while, so that context is made once.
std::shared_ptr<asio::ssl::context> context_for(const Trust& trust) {
  static std::shared_ptr<asio::ssl::context> usual;
  if (trust.ca_file.empty() && usual) return usual;
  auto context = std::make_shared<asio::ssl::context>(asio::ssl::context::tls_client);
  SSL_CTX_set_min_proto_version(context->native_handle(), TLS1_2_VERSION);
  if (trust.ca_file.empty()) {
    context->set_default_verify_paths();
    usual = context;
  } else {
    context->load_verify_file(trust.ca_file);
  }
  return context;
}

class Socket final : public Stream, public std::enable_shared_from_this<Socket> {
 public:
  explicit Socket(tcp::socket socket) : socket_{std::move(socket)} { hurry(); }

  void connect(const Endpoint& endpoint, const Trust& trust, const OnDone& done) {
    auto on_connected = [self = shared_from_this(), endpoint, trust, done](error_code error,
                                                                           const tcp::endpoint& /*to*/) {
      self->hurry();
      if (error || !endpoint.secure) return done(error ? "cannot connect: " + error.message() : "");
      self->secure(endpoint.host, trust, done);
    };
    resolver_.emplace(socket_.get_executor())
        .async_resolve(endpoint.host, std::to_string(endpoint.port), tcp::resolver::numeric_service,
                       [self = shared_from_this(), host = endpoint.host, done, on_connected](
                           error_code error, const tcp::resolver::results_type& found) {
                         if (error || self->closed_)
                           return done("cannot find " + host + ": " + (error ? error.message() : "gave up"));
                         asio::async_connect(self->socket_, found, on_connected);
                       });
  }

  void read(OnRead done) override {
    auto on_read = [self = shared_from_this(), done = std::move(done)](error_code error, std::size_t size) {
      // Many servers end TLS without saying so. A reply that was cut short shows in its own framing.
      const bool ended = error == asio::error::eof || error == asio::ssl::error::stream_truncated;
      done({self->buffer_.data(), size}, ended ? "" : text_of(error));
    };
    if (tls_) {
      tls_->async_read_some(asio::buffer(buffer_), std::move(on_read));
    } else {
      socket_.async_read_some(asio::buffer(buffer_), std::move(on_read));
    }
  }

  void write(std::string data, OnDone done) override {
    outgoing_ = std::move(data);
    auto on_written = [self = shared_from_this(), done = std::move(done)](error_code error, std::size_t /*size*/) {
      done(text_of(error));
    };
    if (tls_) {
      asio::async_write(*tls_, asio::buffer(outgoing_), std::move(on_written));
    } else {
      asio::async_write(socket_, asio::buffer(outgoing_), std::move(on_written));
    }
  }

  void finish_writing() override { ::shutdown(socket_.native_handle(), SHUT_WR); }

  void close() override {
    closed_ = true;
    if (resolver_) resolver_->cancel();
    error_code ignored;
    std::ignore = socket_.close(ignored);
  }

  [[nodiscard]] std::string peer_address() const override {
    error_code ignored;
    const asio::ip::address address = socket_.remote_endpoint(ignored).address();
    const bool mapped = address.is_v6() && address.to_v6().is_v4_mapped();
    return mapped ? asio::ip::make_address_v4(asio::ip::v4_mapped, address.to_v6()).to_string() : address.to_string();
  }

 private:
  void hurry() {
    error_code ignored;
    std::ignore = socket_.set_option(tcp::no_delay{true}, ignored);
  }

  void secure(const std::string& host, const Trust& trust, const OnDone& done) {
    try {
      context_ = context_for(trust);
    } catch (const boost::system::system_error& error) {
      done("cannot read the certificate " + trust.ca_file + ": " + error.code().message());
      return;
    }
    SSL* session = tls_.emplace(socket_, *context_).native_handle();
    tls_->set_verify_mode(trust.verify ? asio::ssl::verify_peer : asio::ssl::verify_none);
    if (X509_VERIFY_PARAM_set1_ip_asc(SSL_get0_param(session), host.c_str()) != 1) {
      SSL_set1_host(session, host.c_str());
      SSL_set_tlsext_host_name(session, host.c_str());
    }
    tls_->async_handshake(asio::ssl::stream_base::client, [self = shared_from_this(), session, verify = trust.verify,
                                                           done](error_code error) {
      const long verdict = SSL_get_verify_result(session);
      if (error && verify && verdict != X509_V_OK)
        return done(std::string{"the certificate is not trusted: "} + X509_verify_cert_error_string(verdict));
      done(error ? "TLS failed: " + error.message() : "");
    });
  }

  tcp::socket socket_;
  std::optional<tcp::resolver> resolver_;
  std::shared_ptr<asio::ssl::context> context_;
  std::optional<asio::ssl::stream<tcp::socket&>> tls_;
  std::array<char, kReadSize> buffer_{};
  std::string outgoing_;
  bool closed_ = false;
};

}  // namespace

std::shared_ptr<Stream> connect(Loop& loop, const Endpoint& endpoint, const Trust& trust, const Stream::OnDone& done) {
  auto socket = std::make_shared<Socket>(tcp::socket{loop.context()});
  socket->connect(endpoint, trust, done);
  return socket;
}

struct Listener::Inside : std::enable_shared_from_this<Inside> {
  explicit Inside(Loop& loop) : acceptor{loop.context()}, pause{loop} {}

  void accept() {
    acceptor.async_accept([weak = weak_from_this()](error_code error, tcp::socket socket) {
      const std::shared_ptr<Inside> self = weak.lock();
      if (!self) return;
      // Out of descriptors, most likely: trying again at once would spin.
      if (error) return self->pause.start(std::chrono::milliseconds{100}, [inside = self.get()] { inside->accept(); });
      self->accept();
      self->on_connection(std::make_shared<Socket>(std::move(socket)));
    });
  }

  tcp::acceptor acceptor;
  Timer pause;
  std::function<void(std::shared_ptr<Stream>)> on_connection;
};

Listener::Listener(Loop& loop, const std::string& address, std::uint16_t port,
                   std::function<void(std::shared_ptr<Stream>)> on_connection)
    : inside_{std::make_shared<Inside>(loop)} {
  try {
    inside_->acceptor = tcp::acceptor{loop.context(), tcp::endpoint{asio::ip::make_address(address), port}};
  } catch (const boost::system::system_error& error) {
    const bool busy = error.code() == asio::error::address_in_use;
    throw std::runtime_error{
        "cannot listen on " + address + ':' + std::to_string(port) + ": " +
        (busy ? "the port is in use by another program; choose one with --listen" : error.code().message())};
  }
  inside_->on_connection = std::move(on_connection);
  inside_->accept();
}

Listener::~Listener() = default;
std::uint16_t Listener::port() const { return inside_->acceptor.local_endpoint().port(); }

}  // namespace lamplighter::net

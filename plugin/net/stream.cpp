#include "net/stream.hpp"

#include <array>
#include <boost/asio/connect.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/ssl.hpp>
#include <boost/asio/write.hpp>
#include <fstream>
#include <optional>
#include <vector>

namespace lamplighter::net {
namespace {

namespace asio = boost::asio;
using asio::ip::tcp;
using boost::system::error_code;

constexpr std::size_t kReadSize = 16U << 10U;
constexpr std::string_view kPlainRefusal =
    "HTTP/1.1 400 Bad Request\r\nConnection: close\r\nContent-Type: application/json\r\nContent-Length: 46\r\n\r\n"
    R"({"error":"this port speaks TLS; use https://"})";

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
  explicit Socket(tcp::socket socket) : socket_{std::move(socket)} { disable_nagle(); }

  void connect(const Endpoint& endpoint, const Trust& trust, const OnDone& done) {
    auto on_connected = [self = shared_from_this(), endpoint, trust, done](error_code error,
                                                                           const tcp::endpoint& /*to*/) {
      self->disable_nagle();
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

  void serve_with(std::shared_ptr<asio::ssl::context> context) {
    context_ = std::move(context);
    tls_.emplace(socket_, *context_);
    owes_handshake_ = true;
  }

  void read(OnRead done) override {
    if (owes_handshake_) {
      return after_handshake(
          [this, done = std::move(done)](const std::string& error) { error.empty() ? read(done) : done({}, error); });
    }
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
    if (owes_handshake_) {
      return after_handshake([this, data = std::move(data), done = std::move(done)](const std::string& error) {
        error.empty() ? write(data, done) : done(error);
      });
    }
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
  void disable_nagle() {
    error_code ignored;
    std::ignore = socket_.set_option(tcp::no_delay{true}, ignored);
  }

  void after_handshake(OnDone next) {
    if (const auto waiting = after_handshake_.lock()) return waiting->push_back(std::move(next));
    if (!tls_) return;
    const auto waiting = std::make_shared<std::vector<OnDone>>(1, std::move(next));
    after_handshake_ = waiting;
    tls_->async_handshake(asio::ssl::stream_base::server, [self = shared_from_this(), waiting](error_code error) {
      self->owes_handshake_ = false;
      if (error.category() == asio::error::get_ssl_category() &&
          ERR_GET_REASON(static_cast<unsigned long>(error.value())) == SSL_R_HTTP_REQUEST)
        ::send(self->socket_.native_handle(), kPlainRefusal.data(), kPlainRefusal.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
      for (const OnDone& each : *waiting) each(text_of(error));
    });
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
  /// The handshake owns them, because they own this socket.
  std::weak_ptr<std::vector<OnDone>> after_handshake_;
  bool owes_handshake_ = false;
  bool closed_ = false;
};

}  // namespace

std::shared_ptr<Stream> connect(Loop& loop, const Endpoint& endpoint, const Trust& trust, const Stream::OnDone& done) {
  auto socket = std::make_shared<Socket>(tcp::socket{loop.context()});
  socket->connect(endpoint, trust, done);
  return socket;
}

struct Certificate::Inside {
  asio::ssl::context context{asio::ssl::context::tls_server};
};

Certificate::Certificate(const std::string& chain_file, const std::string& key_file)
    : inside_{std::make_shared<Inside>()} {
  for (const std::string* file : {&chain_file, &key_file}) {
    if (!std::ifstream{*file})
      throw std::runtime_error{"cannot read " + *file + ": " + std::generic_category().message(errno)};
  }
  SSL_CTX* context = inside_->context.native_handle();
  SSL_CTX_set_min_proto_version(context, TLS1_2_VERSION);
  SSL_CTX_set_options(context, SSL_OP_NO_RENEGOTIATION);
  // Otherwise OpenSSL would ask the terminal for a key's passphrase.
  SSL_CTX_set_default_passwd_cb(context,
                                [](char* /*into*/, int /*size*/, int /*writing*/, void* /*data*/) { return 0; });
  const auto require = [](int result, const std::string& problem) {
    ERR_clear_error();
    if (result != 1) throw std::runtime_error{problem};
  };
  // In this order, a key that belongs to another certificate is told apart from one that cannot be read.
  require(SSL_CTX_use_PrivateKey_file(context, key_file.c_str(), SSL_FILETYPE_PEM),
          key_file + " has no private key in PEM form without a passphrase");
  require(SSL_CTX_use_certificate_chain_file(context, chain_file.c_str()),
          chain_file + " has no usable certificate in PEM form");
  require(SSL_CTX_check_private_key(context),
          "the key in " + key_file + " does not match the certificate in " + chain_file);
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
      auto stream = std::make_shared<Socket>(std::move(socket));
      if (self->tls) stream->serve_with(self->tls);
      self->on_connection(std::move(stream));
    });
  }

  tcp::acceptor acceptor;
  Timer pause;
  std::shared_ptr<asio::ssl::context> tls;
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
void Listener::secure_with(const Certificate& certificate) {
  inside_->tls = {certificate.inside_, &certificate.inside_->context};
}
std::uint16_t Listener::port() const { return inside_->acceptor.local_endpoint().port(); }

}  // namespace lamplighter::net

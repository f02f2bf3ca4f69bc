#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "net/loop.hpp"

namespace lamplighter::net {

/// A TCP connection, with or without TLS. Protocols are written once against this, so Beast is not
/// compiled again for each kind of socket. An error is a text that names the cause; "" is none.
/// One read and one write may be under way at a time.
class Stream {
 public:
  using OnRead = std::function<void(std::string_view data, const std::string& error)>;
  using OnDone = std::function<void(const std::string& error)>;

  Stream() = default;
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;
  virtual ~Stream() = default;

  /// No data and no error is the end of the stream.
  virtual void read(OnRead done) = 0;
  virtual void write(std::string data, OnDone done) = 0;
  /// Tells the peer that no more will come.
  virtual void finish_writing() = 0;
  /// Whatever is under way ends with an error.
  virtual void close() = 0;
  [[nodiscard]] virtual std::string peer_address() const = 0;
};

struct Trust {
  bool verify = true;
  /// Trusted instead of the system's certificates.
  std::string ca_file;
};

struct Endpoint {
  std::string host;
  std::uint16_t port = 0;
  bool secure = false;
};

/// Starts connecting. The stream can be closed at once, and used after `done` reports no error.
std::shared_ptr<Stream> connect(Loop& loop, const Endpoint& endpoint, const Trust& trust, const Stream::OnDone& done);

/// A server's certificate, with its chain and its key.
class Certificate {
 public:
  /// Both files are PEM, and may be one. Throws std::runtime_error with the cause.
  Certificate(const std::string& chain_file, const std::string& key_file);

 private:
  friend class Listener;
  struct Inside;
  std::shared_ptr<Inside> inside_;
};

class Listener {
 public:
  /// `address` is an IP address. Port 0 takes a free one. Throws std::runtime_error with the cause.
  Listener(Loop& loop, const std::string& address, std::uint16_t port,
           std::function<void(std::shared_ptr<Stream>)> on_connection);
  Listener(const Listener&) = delete;
  Listener& operator=(const Listener&) = delete;
  ~Listener();

  [[nodiscard]] std::uint16_t port() const;
  /// The connections that come from now on speak TLS. Each shakes hands when it is first used.
  void secure_with(const Certificate& certificate);

 private:
  struct Inside;
  std::shared_ptr<Inside> inside_;
};

}  // namespace lamplighter::net

#pragma once

#include <mosquitto.h>

#include <deque>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include "adapters/mqtt/client.hpp"

/// libmosquitto: setting it up, and its failures in words.
namespace lamplighter::adapters::mqtt {

/// The library's object, and what its callbacks leave behind. They do nothing else, because they
/// run inside its calls. While it connects, it belongs to a thread of its own.
struct Handle {
  struct Event {
    enum class Kind : std::uint8_t { connected, message, subscribed, unsubscribed, published };
    Kind kind = Kind::message;
    int number = 0;
    Message message;
    std::vector<std::size_t> refused;
  };

  struct TlsFailure {
    /// The library's first complaint, for people to read.
    std::string text;
    /// OpenSSL's, on the broker's certificate.
    long verdict = 0;
    bool is_refusal = false;
    /// The broker hung up straight after the handshake. Its alert, if it sent one, was lost with the connection.
    bool is_after_handshake = false;
  };

  explicit Handle(const std::string& id) {
    static const int initialised = mosquitto_lib_init();
    std::ignore = initialised;
    client = mosquitto_new(id.empty() ? nullptr : id.c_str(), true, this);
  }
  Handle(const Handle&) = delete;
  Handle& operator=(const Handle&) = delete;
  ~Handle() { mosquitto_destroy(client); }

  static Handle& of(void* data) { return *static_cast<Handle*>(data); }

  mosquitto* client = nullptr;
  std::vector<Event> events;
  TlsFailure tls_failure;
  /// Why a version 5 broker sent us away.
  int parting_reason = 0;
  /// The sizes of the messages that the library still holds, and their sum.
  std::deque<std::size_t> unsent;
  std::size_t unsent_bytes = 0;

  std::mutex mutex;
  /// Nobody waits for the connection any more.
  bool abandoned = false;
};

/// Returns what is wrong, or "".
std::string configure(mosquitto* client, const Login& login);

/// For the code with which a broker answered the log-in.
std::pair<std::string, Cure> explain_refusal(int code, bool version_5);
/// For the result of a call, and the `errno` after it.
std::pair<std::string, Cure> explain(int code, int system_error, const Handle& handle);

}  // namespace lamplighter::adapters::mqtt

#include "adapters/mqtt/client.hpp"

#include <mosquitto.h>
#include <mqtt_protocol.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>

#include <cerrno>
#include <deque>
#include <fstream>
#include <map>
#include <mutex>
#include <system_error>
#include <thread>
#include <utility>

namespace lamplighter::adapters::mqtt {
namespace {

using namespace std::chrono_literals;

constexpr int kKeepAliveSeconds = 30;
constexpr auto kHousekeeping = 7s;
constexpr auto kConnectTime = 20s;
/// The library reads one packet at a time. After this many, the rest of the loop has a turn.
constexpr int kPacketsAtOnce = 64;
constexpr std::size_t kMostUnsent = 60'000;
constexpr std::size_t kMostUnsentBytes = 64U << 20U;

}  // namespace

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
  /// The library's first complaint, which says more than its result codes.
  std::string logged;
  /// Why a version 5 broker sent us away.
  int parting_reason = 0;
  /// The sizes of the messages that the library still holds, and their sum.
  std::deque<std::size_t> unsent;
  std::size_t unsent_bytes = 0;

  std::mutex mutex;
  /// Nobody waits for the connection any more.
  bool abandoned = false;
};

namespace {

using EventKind = Handle::Event::Kind;

void listen(mosquitto* client) {
  mosquitto_connect_callback_set(client, [](mosquitto*, void* data, int code) {
    Handle::of(data).events.push_back({EventKind::connected, code});
  });
  mosquitto_disconnect_callback_set(client, [](mosquitto*, void* data, int code) {
    if (code >= MQTT_RC_UNSPECIFIED) Handle::of(data).parting_reason = code;
  });
  mosquitto_message_callback_set(client, [](mosquitto*, void* data, const mosquitto_message* message) {
    Handle::Event event{.message = {message->topic, {}, message->retain}};
    // One byte too many is enough for the session to refuse it.
    if (message->payloadlen > 0) {
      event.message.payload.assign(static_cast<const char*>(message->payload),
                                   std::min(static_cast<std::size_t>(message->payloadlen), kLargestPayload + 1));
    }
    Handle::of(data).events.push_back(std::move(event));
  });
  mosquitto_subscribe_callback_set(client, [](mosquitto*, void* data, int, int count, const int* granted) {
    Handle::Event event{EventKind::subscribed};
    for (int at = 0; at < count; ++at) {
      if (granted[at] >= MQTT_RC_UNSPECIFIED) event.refused.push_back(static_cast<std::size_t>(at));
    }
    Handle::of(data).events.push_back(std::move(event));
  });
  mosquitto_unsubscribe_callback_set(
      client, [](mosquitto*, void* data, int) { Handle::of(data).events.push_back({EventKind::unsubscribed}); });
}

void note_errors(mosquitto* /*client*/, void* data, int level, const char* text) {
  if (level == MOSQ_LOG_ERR && Handle::of(data).logged.empty()) Handle::of(data).logged = text;
}

const char* or_null(const std::string& text) { return text.empty() ? nullptr : text.c_str(); }

/// Returns what is wrong, or "".
std::string configure(mosquitto* client, const Login& login) {
  if (client == nullptr) return "the client_id is not valid";
  listen(client);
  mosquitto_log_callback_set(client, note_errors);
  mosquitto_int_option(client, MOSQ_OPT_TCP_NODELAY, 1);
  mosquitto_int_option(client, MOSQ_OPT_PROTOCOL_VERSION, login.version_5 ? MQTT_PROTOCOL_V5 : MQTT_PROTOCOL_V311);
  if (!login.user.empty() && mosquitto_username_pw_set(client, login.user.c_str(), or_null(login.password)) != 0)
    return "the user name is not valid";
  if (const std::optional<Message>& will = login.will)
    mosquitto_will_set(client, will->topic.c_str(), static_cast<int>(will->payload.size()), will->payload.data(), 1,
                       true);
  if (!login.endpoint.secure) return {};
  for (const std::string* file : {&login.trust.ca_file, &login.cert_file, &login.key_file}) {
    if (!file->empty() && !std::ifstream{*file}) return "cannot read the certificate or key " + *file;
  }
  if (login.trust.ca_file.empty()) mosquitto_int_option(client, MOSQ_OPT_TLS_USE_OS_CERTS, 1);
  mosquitto_tls_set(client, or_null(login.trust.ca_file), login.trust.ca_file.empty() ? "/etc/ssl/certs" : nullptr,
                    or_null(login.cert_file), or_null(login.key_file), [](char*, int, int, void*) { return 0; });
  if (!login.trust.verify) {
    mosquitto_tls_opts_set(client, 0, nullptr, nullptr);
    mosquitto_tls_insecure_set(client, true);
  }
  return {};
}

std::pair<std::string, Cure> explain_refusal(int code, bool version_5) {
  const bool is_login = version_5
                            ? code == MQTT_RC_BAD_USERNAME_OR_PASSWORD || code == MQTT_RC_NOT_AUTHORIZED
                            : code == CONNACK_REFUSED_BAD_USERNAME_PASSWORD || code == CONNACK_REFUSED_NOT_AUTHORIZED;
  if (is_login) return {"it refused the user name and password", Cure::settings};
  if (code == CONNACK_REFUSED_PROTOCOL_VERSION || code == MQTT_RC_UNSUPPORTED_PROTOCOL_VERSION)
    return {"it does not speak this version of MQTT; see the key `protocol`", Cure::settings};
  return {std::string{"it refused the connection: "} +
              (version_5 ? mosquitto_reason_string(code) : mosquitto_connack_string(code)),
          Cure::time};
}

std::pair<std::string, Cure> explain(int code, int system_error, const Handle& handle) {
  const auto mentions = [&](const char* words) { return handle.logged.find(words) != std::string::npos; };
  if (mentions("host name verification"))
    return {"the certificate is not trusted: it is for another name", Cure::settings};
  if (mentions("certificate verify failed"))
    return {"the certificate is not trusted; name the one that signed it as ca_file", Cure::settings};
  if (handle.parting_reason != 0)
    return {std::string{"it closed the connection: "} + mosquitto_reason_string(handle.parting_reason), Cure::time};
  if (!handle.logged.empty())
    return {"TLS failed: " + handle.logged, mentions("ertificate") || mentions("key") ? Cure::settings : Cure::time};
  switch (code) {
    case MOSQ_ERR_ERRNO:
      // The library has only this number for an alert from TLS.
      if (system_error == EPROTO)
        return {"it ended the TLS session; it may want a client certificate (cert_file and key_file)", Cure::settings};
      return {std::generic_category().message(system_error), Cure::time};
    case MOSQ_ERR_EAI: return {"cannot find the host", Cure::time};
    case MOSQ_ERR_CONN_LOST:
    case MOSQ_ERR_NO_CONN: return {"it closed the connection", Cure::time};
    case MOSQ_ERR_SUCCESS:
    case MOSQ_ERR_KEEPALIVE: return {"it stopped answering", Cure::time};
    case MOSQ_ERR_PROTOCOL:
    case MOSQ_ERR_MALFORMED_PACKET: return {"what it sent is not MQTT", Cure::time};
    default: return {mosquitto_strerror(code), Cure::time};
  }
}

}  // namespace

class Client::Inside : public std::enable_shared_from_this<Inside> {
 public:
  Inside(net::Loop& loop, Login login, Events events)
      : loop_{loop},
        login_{std::move(login)},
        events_{std::move(events)},
        handle_{std::make_shared<Handle>(login_.client_id)},
        timer_{loop} {}

  /// The library looks up names and opens sockets only by blocking, so a thread does that.
  void connect() {
    if (const std::string problem = configure(client(), login_); !problem.empty()) {
      fail({problem, Cure::settings});
      return;
    }
    timer_.start(kConnectTime, [this] { fail({"no answer within 20s", Cure::time}); });
    std::thread{[handle = handle_, endpoint = login_.endpoint, &loop = loop_, weak = weak_from_this()] {
      const int code = mosquitto_connect(handle->client, endpoint.host.c_str(), endpoint.port, kKeepAliveSeconds);
      const int system_error = errno;
      const std::lock_guard lock{handle->mutex};
      if (handle->abandoned) return;
      loop.post([weak, code, system_error] {
        if (const std::shared_ptr<Inside> self = weak.lock()) self->opened(code, system_error);
      });
    }}.detach();
  }

  void close() {
    if (phase_ == Phase::connected && login_.will) publish(*login_.will, 0, {});
    watch_.reset();
    if (phase_ == Phase::connected) mosquitto_disconnect(client());
    phase_ = Phase::over;
    timer_.cancel();
    {
      const std::lock_guard lock{handle_->mutex};
      handle_->abandoned = true;
    }
    for (const auto& [id, done] : std::exchange(unacknowledged_, {}))
      done("the connection ended before the broker had it");
  }

  void publish(const Message& message, int qos, const OnPublished& done) {
    int id = 0;
    int code = MOSQ_ERR_NO_CONN;
    if (phase_ == Phase::connected) {
      if (is_behind_) cork(true);
      handle_->unsent_bytes += handle_->unsent.emplace_back(message.payload.size());
      code = mosquitto_publish(client(), &id, message.topic.c_str(), static_cast<int>(message.payload.size()),
                               message.payload.data(), qos, message.retained);
      const bool is_its_own_fault = code == MOSQ_ERR_INVAL || code == MOSQ_ERR_MALFORMED_UTF8 ||
                                    code == MOSQ_ERR_OVERSIZE_PACKET || code == MOSQ_ERR_QOS_NOT_SUPPORTED;
      if (is_its_own_fault) {
        handle_->unsent_bytes -= handle_->unsent.back();
        handle_->unsent.pop_back();
      }
      if (handle_->unsent.size() > kMostUnsent || handle_->unsent_bytes > kMostUnsentBytes)
        fail({"it takes no more messages", Cure::time});
      after_call(is_its_own_fault ? MOSQ_ERR_SUCCESS : code);
    }
    if (!done) return;
    if (code == MOSQ_ERR_SUCCESS && qos > 0) {
      unacknowledged_[id] = done;
    } else {
      done(code == MOSQ_ERR_SUCCESS ? "" : std::string{"it was not published: "} + mosquitto_strerror(code));
    }
  }

  void subscribe(std::vector<std::string> filters, int qos) {
    if (phase_ != Phase::connected) return;
    std::vector<char*> pointers;
    pointers.reserve(filters.size());
    for (std::string& filter : filters) pointers.push_back(filter.data());
    after_call(mosquitto_subscribe_multiple(client(), nullptr, static_cast<int>(pointers.size()), pointers.data(), qos,
                                            0, nullptr));
  }

  void unsubscribe(const std::string& filter) {
    if (phase_ == Phase::connected) after_call(mosquitto_unsubscribe(client(), nullptr, filter.c_str()));
  }

 private:
  enum class Phase : std::uint8_t { opening, greeting, connected, over };

  [[nodiscard]] mosquitto* client() const { return handle_->client; }

  void opened(int code, int system_error) {
    if (phase_ != Phase::opening) return;
    if (code != MOSQ_ERR_SUCCESS) {
      fail(explain(code, system_error, *handle_));
      return;
    }
    phase_ = Phase::greeting;
    mosquitto_publish_v5_callback_set(client(), [](mosquitto*, void* data, int id, int reason,
                                                   const mosquitto_property*) {
      if (Handle& handle = Handle::of(data); !handle.unsent.empty()) {
        handle.unsent_bytes -= handle.unsent.front();
        handle.unsent.pop_front();
      }
      Handle::of(data).events.push_back({.kind = EventKind::published,
                                         .number = id,
                                         .refused = std::vector<std::size_t>(reason >= MQTT_RC_UNSPECIFIED ? 1 : 0)});
    });
    watch_.emplace(loop_, mosquitto_socket(client()));
    read();
  }

  /// The library closes its socket at any error, so the watch must go before another can take its number.
  void after_call(int code) {
    const int system_error = errno;
    if (phase_ == Phase::over) return;
    if (code != MOSQ_ERR_SUCCESS || mosquitto_socket(client()) < 0) {
      for (const Handle::Event& event : handle_->events) {
        if (event.kind == EventKind::connected && event.number != 0)
          fail(explain_refusal(event.number, login_.version_5));
      }
      fail(explain(code, system_error, *handle_));
    } else if (!writing_ && mosquitto_want_write(client())) {
      writing_ = true;
      watch_->when_writable([this] {
        writing_ = false;
        // In a TLS handshake, it is the reading that says when there is more to write.
        const int result = mosquitto_loop_write(client(), 1);
        if (phase_ == Phase::connected || result != MOSQ_ERR_SUCCESS) after_call(result);
      });
    }
  }

  /// While messages are waiting to be read, the answers to them share packets, which spares both ends much work.
  void cork(bool on) {
    const int value = on ? 1 : 0;
    if (std::exchange(is_corked_, on) != on && phase_ != Phase::over)
      setsockopt(mosquitto_socket(client()), IPPROTO_TCP, TCP_CORK, &value, sizeof value);
  }

  void read() {
    const std::shared_ptr<Inside> self = shared_from_this();
    std::erase_if(handle_->events, [&](const Handle::Event& each) { return !unacknowledged_.contains(each.number); });
    for (int packets = 0; packets < kPacketsAtOnce && phase_ != Phase::over; ++packets) {
      const std::size_t before = handle_->events.size();
      after_call(mosquitto_loop_read(client(), 1));
      const bool got_packet = handle_->events.size() > before;
      is_behind_ = packets > 0;
      delivering_.swap(handle_->events);
      for (Handle::Event& event : delivering_) {
        if (phase_ != Phase::over) deliver(event);
      }
      delivering_.clear();
      if (!got_packet) break;
    }
    is_behind_ = false;
    cork(false);
    // A peer that leaves in the middle of a TLS handshake makes the library try again for ever.
    pollfd socket{mosquitto_socket(client()), POLLRDHUP, 0};
    if (phase_ == Phase::greeting && poll(&socket, 1, 0) > 0 && ++reads_after_hang_up_ > 8)
      fail({"it closed the connection before it said anything", Cure::time});
    if (phase_ != Phase::over) watch_->when_readable([this] { read(); });
  }

  void deliver(Handle::Event& event) {
    switch (event.kind) {
      case EventKind::connected:
        phase_ = Phase::connected;
        // It would format a line for every packet.
        mosquitto_log_callback_set(client(), nullptr);
        keep_house();
        events_.connected();
        break;
      case EventKind::message: events_.message(std::move(event.message)); break;
      case EventKind::subscribed: events_.subscribed(event.refused); break;
      case EventKind::unsubscribed: events_.unsubscribed(); break;
      case EventKind::published:
        if (auto waiting = unacknowledged_.extract(event.number))
          waiting.mapped()(event.refused.empty() ? "" : "the broker refused the message");
    }
  }

  void keep_house() {
    timer_.start(kHousekeeping, [this] {
      keep_house();
      after_call(mosquitto_loop_misc(client()));
    });
  }

  void fail(std::pair<std::string, Cure> why) {
    if (std::exchange(phase_, Phase::over) == Phase::over) return;
    watch_.reset();
    timer_.start({}, [this, why = std::move(why)] { events_.failed(why.first, why.second); });
  }

  net::Loop& loop_;
  Login login_;
  Events events_;
  std::shared_ptr<Handle> handle_;
  net::Timer timer_;
  std::optional<net::Watch> watch_;
  Phase phase_ = Phase::opening;
  std::vector<Handle::Event> delivering_;
  bool writing_ = false;
  bool is_behind_ = false;
  bool is_corked_ = false;
  int reads_after_hang_up_ = 0;
  std::map<int, OnPublished> unacknowledged_;
};

Client::Client(net::Loop& loop, const Login& login, Events events)
    : inside_{std::make_shared<Inside>(loop, login, std::move(events))} {
  inside_->connect();
}

Client::~Client() { inside_->close(); }
void Client::publish(const Message& message, int qos, const OnPublished& done) { inside_->publish(message, qos, done); }
void Client::subscribe(const std::vector<std::string>& filters, int qos) { inside_->subscribe(filters, qos); }
void Client::unsubscribe(const std::string& filter) { inside_->unsubscribe(filter); }

}  // namespace lamplighter::adapters::mqtt

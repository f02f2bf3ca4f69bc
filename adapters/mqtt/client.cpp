#include "adapters/mqtt/client.hpp"

#include <mqtt_protocol.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>

#include <cerrno>
#include <map>
#include <mutex>
#include <thread>
#include <utility>

#include "adapters/mqtt/library.hpp"

namespace lamplighter::adapters::mqtt {
namespace {

using namespace std::chrono_literals;
using EventKind = Handle::Event::Kind;

constexpr int kKeepAliveSeconds = 30;
constexpr auto kHousekeeping = 7s;
constexpr auto kConnectTime = 20s;
/// The library reads one packet at a time. After this many, the rest of the loop has a turn.
constexpr int kPacketsAtOnce = 64;
constexpr std::size_t kMostUnsent = 60'000;
constexpr std::size_t kMostUnsentBytes = 64U << 20U;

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

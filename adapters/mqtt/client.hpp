#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "adapters/kit/reporter.hpp"
#include "adapters/mqtt/wire.hpp"
#include "net/loop.hpp"

namespace lamplighter::adapters::mqtt {

struct Login {
  net::Endpoint endpoint;
  net::Trust trust;
  std::string cert_file;
  std::string key_file;
  /// Empty for a random one.
  std::string client_id;
  std::string user;
  std::string password;
  bool version_5 = false;
  std::optional<Message> will;
};

/// One connection to a broker, through libmosquitto. Each try takes a new one, so that nothing
/// which was queued for an old connection is ever sent late.
class Client {
 public:
  /// They are called from the loop, never from within a call to the client. None may destroy it.
  struct Events {
    std::function<void()> connected;
    std::function<void(Message)> message;
    /// With the positions of the filters that were refused.
    std::function<void(const std::vector<std::size_t>&)> subscribed;
    std::function<void()> unsubscribed;
    /// The last call.
    std::function<void(const std::string& problem, Cure)> failed;
  };
  using OnPublished = std::function<void(const std::string& error)>;

  Client(net::Loop& loop, const Login& login, Events events);
  Client(const Client&) = delete;
  Client& operator=(const Client&) = delete;
  /// Publishes the will, which a clean goodbye would discard.
  ~Client();

  /// `done` hears when the broker has it; at QoS 0, when it is on its way.
  void publish(const Message& message, int qos, const OnPublished& done = {});
  void subscribe(const std::vector<std::string>& filters, int qos);
  void unsubscribe(const std::string& filter);

 private:
  class Inside;
  std::shared_ptr<Inside> inside_;
};

}  // namespace lamplighter::adapters::mqtt

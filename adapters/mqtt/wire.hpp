#pragma once

#include <string>
#include <vector>

namespace lamplighter::adapters::mqtt {

inline constexpr std::size_t kLargestPayload = 8U << 20U;

struct Message {
  std::string topic;
  std::string payload;
  /// Coming in: the broker played an old message again. Going out: it is to keep this one.
  bool retained = false;
};

/// What the protocol can ask of a connection. While there is none, nothing happens.
class Wire {
 public:
  Wire() = default;
  Wire(const Wire&) = delete;
  Wire& operator=(const Wire&) = delete;
  virtual ~Wire() = default;

  virtual void publish(const Message& message) = 0;
  /// Each of these is acknowledged once.
  virtual void subscribe(const std::vector<std::string>& filters) = 0;
  virtual void unsubscribe(const std::string& filter) = 0;
};

}  // namespace lamplighter::adapters::mqtt

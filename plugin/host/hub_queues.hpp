#pragma once

#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <string>

namespace lamplighter::host {

/// Keeps what is sent to each hub in order. A `publish` or a `call` waits for the disk, and a command, which need not,
/// must not overtake it.
class HubQueues {
 public:
  using Send = std::function<void()>;

  [[nodiscard]] bool is_holding(std::string_view hub) const { return queues_.contains(hub); }
  /// For a hub that is_holding().
  void append(const std::string& hub, Send send) {
    queues_[hub].push_back(std::make_shared<Item>(std::move(send), true));
  }
  /// Takes a place in the hub's queue. The result says that `send` may now be called.
  [[nodiscard]] std::function<void()> reserve(const std::string& hub, Send send) {
    const auto item = queues_[hub].emplace_back(std::make_shared<Item>(std::move(send), false));
    return [this, hub, item] {
      item->second = true;
      release(hub);
    };
  }

 private:
  /// With whether it is ready.
  using Item = std::pair<Send, bool>;

  void release(const std::string& hub) {
    // Sending may play a step, which adds to the queue.
    for (auto queue = queues_.find(hub); queue != queues_.end() && queue->second.front()->second;
         queue = queues_.find(hub)) {
      const Send send = std::move(queue->second.front()->first);
      queue->second.pop_front();
      if (queue->second.empty()) queues_.erase(queue);
      send();
    }
  }

  std::map<std::string, std::deque<std::shared_ptr<Item>>, std::less<>> queues_;
};

}  // namespace lamplighter::host

#pragma once

#include <deque>
#include <functional>
#include <list>
#include <map>
#include <memory>

#include "adapters/adapter.hpp"
#include "host/system/process.hpp"
#include "net/http_client.hpp"
#include "net/loop.hpp"

namespace lamplighter::host {

/// Carries out one-off effects: `http`, `notify` and `exec` itself, and the rest through adapters.
class Outbox {
 public:
  using OnDone = adapters::Adapter::OnSent;
  /// Null if there is no longer such an adapter.
  using FindAdapter = std::function<adapters::Adapter*(std::string_view name)>;

  Outbox(net::Loop& loop, FindAdapter find_adapter) : loop_{loop}, find_adapter_{std::move(find_adapter)} {}

  /// `house` is the one that the effect came from. `done` is called once.
  void send(const engine::Outgoing& outgoing, const config::House& house, const OnDone& done);
  [[nodiscard]] bool is_idle() const { return running_.empty() && queue_.empty(); }

 private:
  /// Starts a job, which calls its argument when it is over.
  using Job = std::function<std::shared_ptr<void>(std::function<void()> release)>;

  /// `bytes` is about what the job holds.
  void enqueue(Job job, std::size_t bytes, const OnDone& done);
  void start_queued();
  void fetch(net::HttpRequest request, net::FetchOptions options, const OnDone& done);
  void http(const expr::Value& fields, const OnDone& done);
  void notify(const engine::Outgoing& outgoing, const config::House& house, OnDone done);
  /// Tells `done` how the first try went. If nobody waits for that, a message that fails is tried again.
  void deliver(std::function<void(const OnDone&)> send, bool may_retry, const OnDone& done, int tries = 0);
  void exec(const expr::Value& fields, const config::House& house, const OnDone& done);
  void to_adapter(std::string_view name, const engine::Outgoing& outgoing, OnDone done);

  net::Loop& loop_;
  FindAdapter find_adapter_;
  std::deque<std::pair<Job, std::size_t>> queue_;
  std::size_t queued_bytes_ = 0;
  std::map<std::uint64_t, std::shared_ptr<void>> running_;
  std::uint64_t started_ = 0;
  /// One for each message that waits for another try.
  std::list<net::Timer> retries_;
};

}  // namespace lamplighter::host

#pragma once

#include <array>
#include <map>
#include <memory>
#include <unordered_map>

#include "adapters/kit/reporter.hpp"
#include "adapters/mqtt/exposed.hpp"

namespace lamplighter::adapters::mqtt {

/// The engine's own topics: the retained state of what the house exposes, the commands that drive
/// it, and its discovery by Home Assistant.
class Mirror {
 public:
  Mirror(Value settings, Port& port, Reporter& reporter, Wire& wire);

  /// The broker publishes this when the connection dies.
  [[nodiscard]] Message will() const { return {topics_.base + "/status", "offline", true}; }
  [[nodiscard]] std::vector<std::string> filters() const;

  /// Takes what the engine's house exposes.
  void attach();
  /// Publishes everything, and clears what an earlier house left on the broker.
  void open();
  void close();
  void hear(const Message& message);
  void observe(const engine::Outcome& outcome);

 private:
  void add(Exposed::Kind kind, std::uint32_t index, const std::string& name, bool is_writable);
  void announce(bool again);
  void show(const Exposed& exposed, bool again);
  void retain(const std::string& topic, std::string payload, bool again);
  [[nodiscard]] bool is_ours(const std::string& topic) const;
  void obey(const Exposed& exposed, const Message& message);
  void serve(const Message& message);
  void refuse(const std::string& topic, const std::string& reason);

  Value settings_;
  DiscoverySettings topics_;
  Port& port_;
  Reporter& reporter_;
  Wire& wire_;
  bool is_open_ = false;
  std::vector<Exposed> exposed_;
  /// Positions in `exposed_`: by topic, and for each kind, by the engine's number.
  std::unordered_map<std::string, std::size_t> by_topic_;
  std::array<std::unordered_map<std::uint32_t, std::size_t>, 3> by_index_;
  /// The listed rules that serve requests, and whether each may be asked.
  std::map<engine::RuleId, bool> servers_;
  /// What the broker keeps on our topics, as far as is known.
  std::map<std::string, std::string> retained_;
  /// The requests that wait for their rules. Their answers hold this weakly.
  std::shared_ptr<std::size_t> waiting_ = std::make_shared<std::size_t>(0);
};

}  // namespace lamplighter::adapters::mqtt

#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "config/load.hpp"
#include "engine/engine.hpp"

namespace lamplighter::net {
class Loop;
}

namespace lamplighter::adapters {

using engine::Millis;
using expr::Value;

/// All that an adapter can do to the program around it.
class Port {
 public:
  Port() = default;
  Port(const Port&) = delete;
  Port& operator=(const Port&) = delete;
  virtual ~Port() = default;

  /// Gives the engine an input. From within a call to the adapter, it waits until that step is over.
  virtual void submit(engine::Input input) = 0;
  /// For reading. The reference is good until the adapter returns.
  [[nodiscard]] virtual const engine::Engine& engine() const = 0;
  virtual void log(engine::Severity severity, const std::string& text) = 0;
};

/// The bridge to one hub. It reports its devices, then submits a Link; when it loses the hub it
/// submits another, and its devices turn unknown. All calls come on the event loop, and none may block.
class Adapter {
 public:
  /// How an Outgoing went. `error` is empty if it went well.
  using OnSent = std::function<void(Value value, const std::string& error)>;

  Adapter() = default;
  Adapter(const Adapter&) = delete;
  Adapter& operator=(const Adapter&) = delete;
  virtual ~Adapter() = default;

  /// The engine has started, or has a new house in which this adapter's own settings are the same.
  virtual void attach() = 0;
  /// Asks a device, by its id on the hub, for a state. Only a later report says that it obeyed.
  virtual void command(const std::string& id, const Value& setting) = 0;
  /// Carries out a `publish`, a `call` or a hub's `notify`, and calls `done` once.
  virtual void send(const engine::Outgoing& outgoing, OnSent done) = 0;
  /// Called after each step, for adapters that show the house to their hub.
  virtual void observe(const engine::Outcome& /*outcome*/) {}
};

struct AdapterType {
  config::AdapterSchema schema;
  std::function<std::unique_ptr<Adapter>(const config::Adapter& settings, Port& port, net::Loop& loop)> create;
};

/// The adapters that ship with the program. Another program may add its own to a copy.
std::vector<AdapterType> shipped_adapters();

std::vector<config::AdapterSchema> schemas_of(const std::vector<AdapterType>& types);

}  // namespace lamplighter::adapters

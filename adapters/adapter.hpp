#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "config/load.hpp"
#include "engine/engine.hpp"
#include "net/http.hpp"

namespace lamplighter::net {
class Loop;
}

namespace lamplighter::adapters {

using engine::Millis;
using expr::Value;

using OnResponse = std::function<void(net::HttpResponse)>;

/// Something that an automation of a hub has done.
struct OriginalAct {
  /// As `adapter>id`.
  std::string automation;
  /// Empty for the start of a run.
  std::string service;
  Value data;
  /// False if the automation's text has no such call, so that a script or a group has made it on its behalf.
  bool is_own = true;
};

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
  [[nodiscard]] const engine::HouseView& view() const { return engine().core(); }
  virtual void log(engine::Severity severity, const std::string& text) = 0;

  using OnVerdict = std::function<void(const engine::Verdict&)>;
  /// For what a person does through the adapter. `done` hears of a refusal at once, and of a change when it is on
  /// disk; or that it is not, as the reason of a verdict that is ok. It may be called after the adapter is gone.
  virtual void write(engine::Input input, const OnVerdict& done) {
    submit(std::move(input));
    done({});
  }
  /// Hands a request to the rule that serves its path, with no check of who is asking.
  virtual void request(const net::HttpRequest& /*request*/, const OnResponse& done) {
    done(net::error_response(501, "this program serves no requests"));
  }
  /// Reads the recorded values of an entity's state or attribute. If that fails, `failed` is called instead of
  /// `done`; with no `failed`, `done` gets nothing.
  void history(const engine::SeriesQuery& query, const engine::OnSamples& done, const engine::OnProblem& failed = {}) {
    read_history(query, done, failed ? failed : [done](const std::string& /*problem*/) { done({}); });
  }
  /// Where the hub says that the house is, for a type that `knows_place`. The zone is a name such as `Europe/Berlin`,
  /// or empty.
  virtual void locate(const std::string& /*adapter*/, const std::string& /*zone*/,
                      std::optional<config::Location> /*location*/) {}
  /// What Adapter::catalogue() gives has changed.
  virtual void note_catalogue() {}
  /// Only for the automations that rules replace.
  virtual void note_original(const OriginalAct& /*act*/) {}
  /// Why no more history should be asked for just now; otherwise empty.
  [[nodiscard]] virtual std::string reading_problem() const { return {}; }
  /// The program only wants to know what the hub has, and another may be running the house. The
  /// adapter must change nothing there.
  [[nodiscard]] virtual bool is_survey() const { return false; }

 private:
  virtual void read_history(const engine::SeriesQuery& /*query*/, const engine::OnSamples& done,
                            const engine::OnProblem& /*failed*/) {
    done({});
  }
};

/// An HTTP request for an adapter that serves a path of its own.
struct Visit {
  const net::HttpRequest& request;
  /// Applies the house's access rules, with a token from the path if there is one. Gives the refusal, if any.
  std::function<std::optional<net::HttpResponse>(const std::string* token, config::Permission needed)> admit;
  /// It may be kept, and called later.
  OnResponse reply;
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
  /// What the program calls. An adapter with many devices may find one faster by its `handle`, which is the device's
  /// number in the engine until the next `attach`.
  virtual void command_device(engine::EntityId /*handle*/, std::string_view id, const Value& setting) {
    command(std::string{id}, setting);
  }
  /// Carries out a `publish`, a `call` or a hub's `notify`, `ask` or `emit`, and calls `done` once.
  virtual void send(const engine::Outgoing& outgoing, OnSent done) = 0;
  /// Called after each step, for adapters that show the house to their hub.
  virtual void observe(const engine::Outcome& /*outcome*/) {}
  /// What its hub offers besides devices, for the house to be checked against: a frozen object that docs/adapters.md
  /// describes. Null if it cannot tell.
  [[nodiscard]] virtual Value catalogue() const { return {}; }
  /// For a type with a `path`.
  virtual void serve(const Visit& visit) { visit.reply(net::error_response(404, "there is nothing here")); }
};

struct AdapterType {
  config::AdapterSchema schema;
  std::function<std::unique_ptr<Adapter>(const config::Adapter& settings, Port& port, net::Loop& loop)> create;
  /// The path of the server below which it answers, such as `/iss`. A house that has no adapter of
  /// such a type gets one with no settings.
  std::string_view path;
};

/// The adapters that ship with the program. Another program may add its own to a copy.
std::vector<AdapterType> shipped_adapters();

std::vector<config::AdapterSchema> schemas_of(const std::vector<AdapterType>& types);

}  // namespace lamplighter::adapters

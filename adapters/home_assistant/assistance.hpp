#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>

#include "adapters/home_assistant/report_batch.hpp"
#include "adapters/kit/values.hpp"
#include "model/house.hpp"

namespace lamplighter::adapters::hass {

/// Whether the hub lets only one automation or connection follow such a trigger.
bool has_one_listener(const Value& trigger);

/// The triggers, conditions and templates that the hub evaluates for a house. What a trigger says becomes an event,
/// and the value of a condition or template the reading of a device.
class Assistance {
 public:
  using Millis = engine::Millis;
  using OnResult = std::function<void(const Value& result, const std::string& error)>;
  /// Sends a message, and returns its id.
  using Ask = std::function<std::int64_t(Attributes message, OnResult done)>;

  Assistance(std::string name, Reporter& reporter, ReportBatch& batch, Ask ask)
      : name_{std::move(name)}, reporter_{reporter}, batch_{batch}, ask_{std::move(ask)} {}

  /// Takes what a house wants. It is asked for at the next subscribe().
  void attach(const config::Adapter& adapter);
  /// A webhook or a sentence can have only one listener, so a rule in shadow must leave it to the automation.
  void set_in_shadow(const std::string& trigger, bool is_in_shadow);
  /// Asks for all that the hub does not follow yet, or has refused. A survey only has it checked.
  void subscribe();
  void on_disconnected();
  /// Whether each has been accepted or refused, and each condition and template has given its first value.
  [[nodiscard]] bool is_settled() const;
  /// Whether a device is one of these.
  [[nodiscard]] bool has(std::string_view id) const { return items_.contains(id); }
  /// Why the hub refuses some, by the trigger's name or the device's id.
  [[nodiscard]] Value problems() const;

  /// Returns whether the event was for one of these.
  bool take_event(std::int64_t id, const Value& event, Millis now);
  /// Makes sure that those which name an entity that has changed are heard from, and adds their ids to `followers`.
  void follow_up(const std::string& entity, std::set<std::string>& followers);
  /// The hub accepts a trigger on a calendar that it does not have yet, and never attaches it.
  void subscribe_again(const std::string& entity);
  /// Carries out an `ask`.
  void answer(const Value& fields, const OnResult& done);

 private:
  struct Item {
    enum class Kind : std::uint8_t { trigger, condition, text };
    Kind kind = Kind::trigger;
    Value definition;
    /// The same as JSON, in which to look for entity ids.
    std::string text;
    bool is_left_to_hub = false;
    std::int64_t subscription = 0;
    bool is_settled = false;
    bool has_value = false;
    bool is_followed_up = false;
    std::string problem;
  };

  void subscribe(const std::string& name, Item& item);
  void unsubscribe(std::int64_t subscription);
  /// Keeps the batch open until the hub has said all that it has to say by now.
  void await_the_rest();
  void set_problem(const std::string& name, Item& item, const std::string& problem);
  void take_value(const std::string& name, Item& item, const Value& event, Millis now);

  std::string name_;
  Reporter& reporter_;
  ReportBatch& batch_;
  Ask ask_;
  bool is_connected_ = false;
  bool awaits_the_rest_ = false;
  std::map<std::string, Item, std::less<>> items_;
  /// Templates that are rendered once, by their subscriptions.
  std::map<std::int64_t, OnResult> renderings_;
  Millis now_ = 0;
};

}  // namespace lamplighter::adapters::hass

#pragma once

#include <functional>
#include <map>
#include <memory>
#include <set>

#include "adapters/home_assistant/assistance.hpp"
#include "adapters/home_assistant/call_queue.hpp"
#include "adapters/home_assistant/catalogue.hpp"
#include "adapters/home_assistant/entities.hpp"
#include "adapters/home_assistant/originals.hpp"
#include "adapters/home_assistant/report_batch.hpp"

namespace lamplighter::adapters::hass {

/// Home Assistant's WebSocket protocol, over one connection after another. It has no socket and no
/// clock; its times are those of the steady one.
///
/// Home Assistant lets clients in before it has loaded anything, so this waits until it is running,
/// reads the registries, and only then asks for the entities.
class Session {
 public:
  using Send = std::function<void(std::string text)>;

  /// After a silence of `timeout` it pings, and soon after that gives up.
  Session(std::string name, std::string token, Millis timeout, Reporter& reporter, Send send);

  /// Takes what a house listens for.
  void attach(const config::Adapter& adapter);
  /// After that, and whenever a rule may have entered or left the shadow.
  void follow_shadow(const engine::HouseView& view);
  void on_connecting(Millis now);
  void on_text(std::string_view text, Millis now);
  void on_disconnected();
  /// Does what is due, and returns when to call again.
  Millis on_time(Millis now);

  void command(const std::string& id, const Value& setting, Millis now);
  void send(const engine::Outgoing& outgoing, const Adapter::OnSent& done, Millis now);

  /// See Adapter::catalogue.
  [[nodiscard]] Value catalogue() const;

 private:
  static constexpr Millis kAnswerTime = 60 * expr::kSecond;
  static constexpr const char* kNoAnswer = "no answer within ";

  enum class Phase : std::uint8_t { down, logging_in, waiting, listing, up };
  /// `error` is empty if it went well.
  using OnResult = std::function<void(const Value& result, const std::string& error)>;
  struct Asked {
    OnResult done;
    Millis patience = 0;
    Millis deadline = 0;
    /// Its answer belongs with the changes that are waiting, so these are not reported first.
    bool joins_batch = false;
  };

  static Attributes message_of(const char* type) { return std::move(Attributes{}.add("type", type)); }
  std::int64_t ask(Attributes message, OnResult done = {}, Millis patience = kAnswerTime);
  void take(const Value& message);
  void take_event(std::int64_t id, const Value& event);
  void take_changes(std::vector<engine::Reading> readings);
  void take_snapshot(std::vector<engine::Reading> readings);
  void catch_up_if_settled();
  [[nodiscard]] bool has_device(std::string_view id) const { return entities_.has(id) || assistance_.has(id); }
  void ask_if_running();
  void locate(const Value& config);
  void read_registries();
  void registries_read(const Registries& registries);
  void subscribe_events();
  void ask_for_repeats();
  void take_repeats(const Value& times);

  // See calls.cpp.
  /// `commanded` is empty for a rule's `call`. It waits its turn, for at most `patience`.
  void call(ServiceCall service, const Value& entities, const std::string& commanded, Millis patience, OnResult done,
            std::shared_ptr<const bool> is_cancelled = {});
  void call_now(const ServiceCall& service, const Value& entities, const std::string& commanded, const OnResult& done);
  void call_service(const Value& fields, bool may_skip, const OnResult& done);
  /// For a `hub_action`.
  void carry_out(const Value& fields, const OnResult& done);

  std::string name_;
  std::string token_;
  Millis timeout_;
  Reporter& reporter_;
  Send send_;
  Contexts contexts_;
  Entities entities_{contexts_, reporter_};
  ReportBatch batch_{reporter_};
  CallQueue calls_;
  std::set<std::string> wanted_events_;
  Catalogue catalogue_;
  Assistance assistance_{name_, reporter_, batch_, [this](Attributes message, OnResult done) {
                           const std::int64_t id = ask(std::move(message), std::move(done));
                           if (asked_.contains(id)) asked_[id].joins_batch = true;
                           return id;
                         }};
  Originals originals_{name_, reporter_,
                       [this](Attributes message, OnResult done) { return ask(std::move(message), std::move(done)); }};
  /// It has listed its entities, but has yet to give the first values of conditions and templates.
  bool is_catching_up_ = false;
  /// For an event at the hub's start.
  struct Start {
    bool is_wanted = false;
    bool was_seen = false;
    /// The newest change that had been heard of when the last connection ended, in the hub's seconds.
    double heard_until = 0;
  } start_;

  Phase phase_ = Phase::down;
  Millis now_ = 0;
  Millis heard_at_ = 0;
  bool has_pinged_ = false;
  std::int64_t last_id_ = 0;
  std::map<std::int64_t, Asked> asked_;
  std::set<std::pair<Millis, std::int64_t>> deadlines_;
  std::int64_t entity_subscription_ = 0;
  std::map<std::string, std::int64_t> event_subscriptions_;
  bool is_reading_registries_ = false;
  bool follows_floors_ = false;
  Millis poll_at_ = engine::kNever;
  Millis reread_at_ = engine::kNever;
  Millis forget_at_ = engine::kNever;

  /// A sensor that repeats its value is not told of, so the hub is asked now and then.
  struct Repeats {
    std::vector<std::string> wanted;
    std::vector<std::string> asked;
    Millis period = 0;
    Millis due = engine::kNever;
    std::int64_t subscription = 0;
  } repeats_;
};

}  // namespace lamplighter::adapters::hass

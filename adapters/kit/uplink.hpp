#pragma once

#include <chrono>
#include <map>

#include "adapters/kit/reporter.hpp"
#include "net/loop.hpp"

namespace lamplighter::adapters {

/// The clocks, for a protocol that reads none itself.
engine::Now read_time();

/// Keeps an adapter connected: it tries again with back-off, tells the engine how the link stands,
/// and logs each outage once.
class Uplink final : public Reporter {
 public:
  struct Hooks {
    std::function<void()> connect;
    /// Drops the connection. It is never called from within one of the connection's own callbacks.
    std::function<void()> disconnect;
    /// The time that `wake_at` asked for has come.
    std::function<void()> wake;
  };

  /// `hub` names the other side in messages, as in "the broker at localhost:1883".
  Uplink(std::string name, std::string hub, Port& port, net::Loop& loop, Hooks hooks);

  /// Makes the first try. Later calls do nothing.
  void start();
  /// Whether there is a connection, or a try at one, that has not been lost.
  [[nodiscard]] bool is_open() const { return open_; }
  [[nodiscard]] bool is_up() const { return up_; }
  /// For an effect that cannot be sent.
  [[nodiscard]] std::string not_connected() const { return name_ + " is not connected"; }
  /// Asks for `wake` no later than this time of the steady clock.
  void wake_at(Millis steady);

  void report(std::vector<engine::Reading> readings) override;
  void keep_only(const std::function<bool(std::string_view id)>& is_listed) override;
  void report_missing(const std::function<bool(std::string_view id)>& is_listed) override;
  [[nodiscard]] bool has_had_state(std::string_view id) const override;
  void submit(engine::Input input) override;
  [[nodiscard]] bool awaits(std::string_view id) const override;
  void give_up(const std::string& id, const Value& setting, const std::string& reason) override;
  [[nodiscard]] std::vector<std::pair<std::string, Value>> unconfirmed() const override;
  void worked_through(const std::string& id) override;
  void locate(const std::string& zone, const Value& latitude, const Value& longitude) override;
  void note_catalogue() override { port_.note_catalogue(); }
  void note_original(const OriginalAct& act) override { port_.note_original(act); }
  [[nodiscard]] bool is_survey() const override { return port_.is_survey(); }
  [[nodiscard]] Value known_attribute(std::string_view id, std::string_view name) const override;
  void caught_up() override;
  void lost(const std::string& problem, Cure cure) override;
  void complain(const std::string& subject, const std::string& problem) override;

 private:
  void connect();
  void remove_unlisted(engine::EntityId first, engine::EntityId end,
                       const std::function<bool(std::string_view id)>& is_listed);

  std::string name_;
  std::string hub_;
  Port& port_;
  Hooks hooks_;
  net::Timer retry_;
  net::Timer alarm_;
  Millis alarm_at_ = engine::kNever;
  bool started_ = false;
  bool open_ = false;
  bool up_ = false;
  Millis up_since_ = 0;
  Millis pause_ = 0;
  /// Of the present outage.
  std::string problem_;
  /// When each subject was last complained of.
  std::map<std::string, Millis> complaints_;
};

/// Checks an adapter's `url`. `schemes` has spaces between them. Throws expr::Error.
net::Url checked_url(const Value& settings, std::string_view schemes);
/// From the keys `verify` and `ca_file`.
net::Trust trust_from(const Value& settings);
/// An untrusted certificate does not fix itself.
Cure cure_for(std::string_view connection_error);

inline constexpr config::Key kCaFileKey{"ca_file", config::Is::text,
                                        "The full path of a certificate to trust instead of the system's."};
inline constexpr config::Key kVerifyKey{"verify", config::Is::boolean, "With `false`, any certificate is accepted."};

}  // namespace lamplighter::adapters

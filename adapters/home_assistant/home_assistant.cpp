// The adapter's keys, and the joining of its session to a WebSocket.

#include "adapters/home_assistant/home_assistant.hpp"

#include <algorithm>

#include "adapters/home_assistant/session.hpp"
#include "adapters/kit/uplink.hpp"
#include "expr/text/unicode.hpp"
#include "net/websocket.hpp"

namespace lamplighter::adapters {
namespace {

/// A snapshot or a registry is one message, however large the house.
constexpr std::size_t kLargestMessage = 64U << 20U;
constexpr Millis kSoon = 100;
constexpr Millis kUsualTimeout = 20 * expr::kSecond;

class HomeAssistantAdapter final : public Adapter {
 public:
  HomeAssistantAdapter(const config::Adapter& adapter, Port& port, net::Loop& loop)
      : name_{adapter.name},
        port_{port},
        loop_{loop},
        url_{home_assistant_socket(adapter.settings)},
        trust_{trust_from(adapter.settings)},
        uplink_{name_,
                "Home Assistant at " + url_.authority,
                port,
                loop,
                {.connect = [this] { connect(); },
                 .disconnect = [this] { disconnect(); },
                 .wake = [this] { keep_time(); }}},
        session_{name_, std::string{expr::trim(text_of(adapter.settings["token"]))},
                 adapter.settings["timeout"].is_null() ? kUsualTimeout
                                                       : expr::to_integer(adapter.settings["timeout"].as_number()),
                 uplink_, [this](std::string text) {
                   if (socket_) socket_->send(std::move(text));
                 }} {}
  ~HomeAssistantAdapter() override { disconnect(); }

  void attach() override {
    session_.attach(*std::ranges::find(port_.engine().house().adapters, name_, &config::Adapter::name));
    session_.follow_shadow(port_.view());
    uplink_.start();
    keep_time_soon();
  }

  void command(const std::string& id, const Value& setting) override {
    session_.command(id, setting, read_time().steady);
    keep_time_soon();
  }

  void send(const engine::Outgoing& outgoing, OnSent done) override {
    if (!uplink_.is_up()) return done({}, uplink_.not_connected());
    session_.send(outgoing, done, read_time().steady);
    keep_time_soon();
  }

  void observe(const engine::Outcome& outcome) override {
    const config::House& house = port_.engine().house();
    // An automation is reported at each of its runs, but only its going on or off can move its rule.
    const auto has_moved = [&](config::RuleId id) {
      return house.rules[id].original != config::kNone &&
             (port_.view().rule(id).is_in_shadow ? live_.erase(house.rules[id].name) > 0
                                                 : live_.insert(house.rules[id].name).second);
    };
    if (!house.replacements.empty() && std::ranges::count_if(outcome.rules, has_moved) > 0)
      session_.follow_shadow(port_.view());
  }

  [[nodiscard]] Value catalogue() const override { return session_.catalogue(); }

 private:
  void connect() {
    net::WebSocket::Events events{.message =
                                      [this](std::string_view text) {
                                        if (uplink_.is_open()) session_.on_text(text, read_time().steady);
                                        keep_time();
                                      },
                                  .closed = [this](const std::string& why) { uplink_.lost(why, cure_for(why)); }};
    socket_ = std::make_unique<net::WebSocket>(loop_, url_, trust_, kLargestMessage, std::move(events));
    session_.on_connecting(read_time().steady);
    keep_time();
  }

  void disconnect() {
    socket_.reset();
    session_.on_disconnected();
  }

  /// Not at once, since this may be within the session's own call.
  void keep_time_soon() { uplink_.wake_at(read_time().steady + kSoon); }
  void keep_time() { uplink_.wake_at(session_.on_time(read_time().steady)); }

  std::string name_;
  Port& port_;
  net::Loop& loop_;
  net::Url url_;
  net::Trust trust_;
  Uplink uplink_;
  hass::Session session_;
  std::unique_ptr<net::WebSocket> socket_;
  /// The rules that have taken over.
  std::set<std::string> live_;
};

}  // namespace

net::Url home_assistant_socket(const Value& settings) {
  net::Url url = checked_url(settings, "http https ws wss");
  if (url.target.ends_with('/')) url.target.pop_back();
  if (!url.target.ends_with("/websocket")) url.target += "/api/websocket";
  return url;
}

AdapterType home_assistant_type() {
  using config::Is;
  return {
      {.type = "home_assistant",
       .keys = {{"url",
                 Is::text,
                 "Its address, such as `http://homeassistant.local:8123`; or that of its WebSocket.",
                 {},
                 true},
                {"token", Is::text, "A long-lived access token.", {}, true},
                {"timeout", Is::duration, "For logging in, and the silence after which it is pinged. By default 20s."},
                kCaFileKey,
                kVerifyKey},
       .device_keys = {{"template", Is::text,
                        "Makes it the value of this template, which the hub keeps rendering. Its id is then any name."},
                       {"condition", Is::named, "Likewise, the verdict of one of the hub's own conditions."}},
       .check =
           [](const Value& settings) {
             home_assistant_socket(settings);
             if (settings["timeout"].is_number() && settings["timeout"].as_number() < 100)
               throw expr::Error{"the timeout is at least 100ms"};
           },
       .check_device =
           [](const Value& /*settings*/, const config::Entity& device) {
             const bool is_formula = !device.settings["template"].is_null() || !device.settings["condition"].is_null();
             if (!device.settings["template"].is_null() && !device.settings["condition"].is_null())
               throw expr::Error{"it is a template or a condition, not both"};
             if (!is_formula && device.native_id().find('.') == std::string_view::npos &&
                 device.native_id() != config::kHealth)
               throw expr::Error{expr::in_quotes(device.native_id()) + " is not an entity id like light.hall"};
           },
       .shows_health = true,
       .knows_place = true,
       .has_dotted_ids = true,
       .assists = true,
       .domains = hass::known_domains(),
       .profile_of = hass::profile_of},
      [](const config::Adapter& settings, Port& port, net::Loop& loop) {
        return std::make_unique<HomeAssistantAdapter>(settings, port, loop);
      }};
}

}  // namespace lamplighter::adapters

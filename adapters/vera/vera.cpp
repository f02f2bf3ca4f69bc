// The adapter's keys, and the joining of its session to HTTP.

#include "adapters/vera/vera.hpp"

#include <array>

#include "adapters/kit/uplink.hpp"
#include "adapters/vera/session.hpp"
#include "expr/text/unicode.hpp"
#include "net/http_client.hpp"

namespace lamplighter::adapters {
namespace {

using Lane = vera::Session::Lane;

constexpr std::string_view kSchemes = "http https";
constexpr std::size_t kLargestReply = 32U << 20U;
constexpr Millis kUsualPace = 100;

std::string request_prefix(const Value& settings) {
  std::string url = text_of(settings["url"]);
  if (url.ends_with('/')) url.pop_back();
  return url + "/data_request?";
}

class VeraAdapter final : public Adapter {
 public:
  VeraAdapter(const config::Adapter& adapter, Port& port, net::Loop& loop)
      : loop_{loop},
        prefix_{request_prefix(adapter.settings)},
        trust_{trust_from(adapter.settings)},
        uplink_{adapter.name,
                "the Vera at " + checked_url(adapter.settings, kSchemes).authority,
                port,
                loop,
                {.connect = [this] { connect(); },
                 .disconnect = [this] { disconnect(); },
                 .wake = [this] { keep_time(); }}},
        session_{
            adapter.settings["pace"].is_null() ? kUsualPace : expr::to_integer(adapter.settings["pace"].as_number()),
            uplink_, [this](Lane lane, const std::string& query, Millis timeout) { get(lane, query, timeout); }} {}
  ~VeraAdapter() override { disconnect(); }

  void attach() override { uplink_.start(); }

  void command(const std::string& id, const Value& setting) override {
    session_.command(id, setting);
    // Not at once: a later command of this step may replace it.
    uplink_.wake_at(0);
  }

  void send(const engine::Outgoing& outgoing, OnSent done) override {
    if (outgoing.kind != engine::Outgoing::Kind::call) return done({}, "a Vera sends no notifications");
    if (!uplink_.is_up()) return done({}, uplink_.not_connected());
    session_.call(outgoing.fields, std::move(done));
    uplink_.wake_at(0);
  }

 private:
  void connect() {
    session_.on_connecting(read_time().steady);
    keep_time();
  }

  void disconnect() {
    fetches_ = {};
    session_.on_disconnected();
  }

  void keep_time() {
    if (uplink_.is_open()) uplink_.wake_at(session_.on_time(read_time().steady));
  }

  void get(Lane lane, const std::string& query, Millis timeout) {
    const net::FetchOptions options{std::chrono::milliseconds{timeout}, kLargestReply, trust_};
    fetches_[static_cast<std::size_t>(lane)] =
        std::make_unique<net::Fetch>(loop_, net::HttpRequest{.target = prefix_ + query}, options,
                                     [this, lane](const net::HttpResponse& response, const std::string& error) {
                                       session_.on_reply(lane, response, error, read_time().steady);
                                       keep_time();
                                     });
  }

  net::Loop& loop_;
  std::string prefix_;
  net::Trust trust_;
  Uplink uplink_;
  vera::Session session_;
  std::array<std::unique_ptr<net::Fetch>, 2> fetches_;
};

void check_device(const Value& /*settings*/, const config::Entity& device) {
  std::string_view id = device.native_id();
  if (id == "housemode" || id == config::kHealth) return;
  if (id.starts_with("scene_")) id.remove_prefix(id.find('_') + 1);
  if (id.empty() || id.find_first_not_of("0123456789") != std::string_view::npos)
    throw expr::Error{expr::in_quotes(device.native_id()) +
                      " is not a device's number, a scene like scene_3, or housemode"};
}

}  // namespace

AdapterType vera_type() {
  using config::Is;
  return {{.type = "vera",
           .keys = {{"url", Is::text, "The hub: `http://host:3480`, or `http://host/port_3480`.", {}, true},
                    {"pace", Is::duration, "The pause after each command. By default 100ms."},
                    kCaFileKey,
                    kVerifyKey},
           .check = [](const Value& settings) { checked_url(settings, kSchemes); },
           .check_device = check_device,
           .shows_health = true,
           .knows_place = true},
          [](const config::Adapter& settings, Port& port, net::Loop& loop) {
            return std::make_unique<VeraAdapter>(settings, port, loop);
          }};
}

}  // namespace lamplighter::adapters

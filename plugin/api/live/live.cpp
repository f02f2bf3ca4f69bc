#include "api/live/live.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "api/live/subscriptions.hpp"
#include "api/viewer.hpp"
#include "expr/json.hpp"
#include "expr/text/unicode.hpp"
#include "net/websocket.hpp"

namespace lamplighter::api {
namespace {

using namespace std::chrono_literals;
using expr::Value;

constexpr std::size_t kMostClients = 128;
constexpr std::size_t kLargestMessage = 64U << 10U;
constexpr auto kHelloTime = 10s;
/// Messages in a row from a client that does not read the answers.
constexpr int kMostUnread = 1'000;
constexpr auto kBetweenUpdates = 30ms;
/// A client whose updates are costly to make gets them less often, and so at most this share of the loop's time.
constexpr int kRestPerWork = 10;

}  // namespace

class Live::Client {
 public:
  Client(Live& live, net::HttpRequest request, std::shared_ptr<net::Stream> stream)
      : live_{live},
        request_{std::move(request)},
        timer_{live.dashboard_.loop()},
        socket_{live.dashboard_.loop(),
                std::move(stream),
                request_,
                kLargestMessage,
                {.message = [this](std::string_view text) { hear(text); },
                 .closed = [this](const std::string& /*why*/) { leave(); },
                 .drained = [this] { update_soon(); }}} {
    timer_.start(kHelloTime, [this] { leave(); });
    const net::Pairs query = net::query_of(request_.target).value_or(net::Pairs{});
    if (const std::string* token = net::find_value(query, "token")) token_ = *token;
  }

  void observe(const engine::Outcome& outcome) {
    if (subscriptions_ && subscriptions_->observe(outcome)) is_owed_ = true;
    update_soon();
  }

  [[nodiscard]] bool is_admitted() const { return subscriptions_.has_value(); }

  /// Its token may be gone, or be worth less.
  void begin_again() {
    if (!subscriptions_) return;
    const Permission before = permission_;
    if (!admit()) return;
    // It learns of its new rights by connecting again.
    if (permission_ != before) return finish();
    if (zone_ != house().zone.name || is_new_ != live_.dashboard_.setup().is_needed) welcome();
    subscriptions_->begin_again(permission_ == Permission::admin);
    is_owed_ = true;
    update_soon();
  }

 private:
  [[nodiscard]] const config::House& house() const { return live_.dashboard_.inspected().house(); }

  void leave() {
    live_.clients_.remove_if([this](const std::unique_ptr<Client>& each) { return each.get() == this; });
  }

  void finish() {
    subscriptions_.reset();
    socket_.finish();
    timer_.start(kHelloTime, [this] { leave(); });
  }

  [[nodiscard]] std::string json_of(const char* type, const Value& message) const {
    message.as_object().set("type", type);
    message.as_object().set("time", live_.wall_time_());
    return expr::to_json(message, {}, SIZE_MAX);
  }
  void send(const char* type, const Value& message) { socket_.send(json_of(type, message)); }

  void send(const Subscriptions::Update& update) {
    const Value message = Value::object(
        {{"snapshot", house().secrets.masked(update.snapshot)}, {"changes", house().secrets.masked(update.changes)}});
    if (!update.wants_all_entities) return send("update", message);
    constexpr std::string_view kStart = R"({"snapshot":{)";
    const auto part = [](std::string text) { return std::make_shared<const std::string>(std::move(text)); };
    net::SharedText text{part(std::string{kStart} + R"("entities":{)")};
    live_.entities_.add_to(text, live_.dashboard_.inspected().core());
    text.push_back(
        part((update.snapshot.members().empty() ? "}" : "},") + json_of("update", message).substr(kStart.size())));
    socket_.send(std::move(text));
  }

  bool admit() {
    Caller caller;
    std::optional<net::HttpResponse> refusal =
        identify(request_, token_ ? &*token_ : nullptr, house().access, live_.site_, caller);
    if (!refusal) refusal = authorise(request_, caller, Permission::read);
    permission_ = caller.permission;
    if (!refusal) return true;
    send("refused", Value::object({{"status", refusal->status}, {"error", expr::parse_json(refusal->body)["error"]}}));
    finish();
    return false;
  }

  void greet(const Value& hello) {
    if (hello["token"].is_string() && !hello["token"].as_text().empty()) token_ = hello["token"].as_text();
    viewer_key_ = hello["viewer_key"].is_null() ? new_viewer_key() : expr::to_text(hello["viewer_key"]);
    const std::string viewer = viewer_of(viewer_key_);
    if (!admit()) return;
    timer_.cancel();
    subscriptions_.emplace(Viewer{permission_ == Permission::admin, live_.dashboard_.places().house}, viewer);
    welcome();
  }

  void welcome() {
    zone_ = house().zone.name;
    is_new_ = live_.dashboard_.setup().is_needed;
    send("welcome", Value::object({{"permission", std::array{"none", "read", "control",
                                                             "admin"}[static_cast<std::size_t>(permission_)]},
                                   {"viewer", viewer_of(viewer_key_)},
                                   {"viewer_key", viewer_key_},
                                   {"timezone", zone_},
                                   {"needs_setup", is_new_}}));
  }

  void hear(std::string_view text) {
    unread_ = socket_.is_drained() ? 0 : unread_ + 1;
    if (unread_ > kMostUnread) return leave();
    try {
      const Value message = expr::parse_json(text, 8);
      const std::string type = expr::to_text(message["type"]);
      if ((type == "hello") == subscriptions_.has_value())
        throw expr::Error{"the first message, and only that, is a hello"};
      if (type == "hello") return greet(message);
      if (type == "ping") return send("pong", Value::object());
      if (type != "subscribe") throw expr::Error{"there is no type of message " + expr::in_quotes(type)};
      subscriptions_->follow(message["topics"]);
      is_owed_ = true;
      update_soon();
    } catch (const expr::Error& error) {
      send("error", Value::object({{"error", error.what()}}));
    }
  }

  /// Never within a step, and only when the client has taken all that it was sent.
  void update_soon() {
    if (is_owed_ && subscriptions_ && !timer_.is_running() && socket_.is_drained())
      timer_.start({}, [this] { update(); });
  }

  void update() {
    const auto began = std::chrono::steady_clock::now();
    is_owed_ = false;
    const Subscriptions::Update update = subscriptions_->take_update(live_.dashboard_.inspected());
    if (update.wants_all_entities || !update.snapshot.members().empty() || !update.changes.members().empty())
      send(update);
    for (const std::string& error : update.errors) send("error", Value::object({{"error", error}}));
    const auto took = std::chrono::duration_cast<std::chrono::milliseconds>(std::chrono::steady_clock::now() - began);
    timer_.start(std::clamp<std::chrono::milliseconds>(took * kRestPerWork, kBetweenUpdates, 1s),
                 [this] { update_soon(); });
  }

  Live& live_;
  net::HttpRequest request_;
  std::optional<std::string> token_;
  Permission permission_ = Permission::none;
  std::string viewer_key_;
  /// What the latest welcome said.
  std::string zone_;
  bool is_new_ = false;
  std::optional<Subscriptions> subscriptions_;
  bool is_owed_ = false;
  int unread_ = 0;
  net::Timer timer_;
  net::WebSocket socket_;
};

Live::Live(DashboardBackend& dashboard, Site site, std::function<engine::Millis()> wall_time)
    : dashboard_{dashboard}, site_{std::move(site)}, wall_time_{std::move(wall_time)} {}

Live::~Live() = default;

std::optional<net::HttpResponse> Live::accept(const net::HttpRequest& request, net::Exchange& exchange) {
  const std::string* upgrade = net::find_value(request.headers, "upgrade");
  if (request.method != "GET" || upgrade == nullptr || expr::to_lower(*upgrade) != "websocket")
    return net::error_response(400, "this route is a WebSocket");
  if (clients_.size() >= kMostClients) {
    // A token comes only with the hello, so those who have shown none must not keep out those who will.
    const auto stranger = std::ranges::find(clients_, false, &Client::is_admitted);
    if (stranger == clients_.end()) return net::error_response(429, "the live feed has 128 clients already");
    clients_.erase(stranger);
  }
  net::HttpRequest kept = request;
  std::shared_ptr<net::Stream> stream = exchange.take_over();
  if (!stream) return net::error_response(400, "a WebSocket needs a connection of its own");
  clients_.push_back(std::make_unique<Client>(*this, std::move(kept), std::move(stream)));
  return std::nullopt;
}

void Live::observe(const engine::Outcome& outcome) {
  entities_.observe(outcome);
  for (const std::unique_ptr<Client>& client : clients_) client->observe(outcome);
}

void Live::begin_again() {
  entities_.clear();
  for (const std::unique_ptr<Client>& client : clients_) client->begin_again();
}

}  // namespace lamplighter::api

#include "adapters/home_assistant/users.hpp"

#include <algorithm>

#include "adapters/kit/values.hpp"
#include "expr/json.hpp"

namespace lamplighter::adapters::hass {
namespace {

using namespace std::chrono_literals;
using config::Permission;

constexpr std::size_t kLargestList = 4U << 20U;
constexpr auto kRetryPause = 2s;
constexpr auto kAnswerWait = 20s;
/// Home Assistant bans those who keep trying a wrong token.
constexpr auto kRefusedPause = 10min;

Permission permission_for(const Value& user) {
  const auto is_in = [&](const char* group) {
    return std::ranges::any_of(user["group_ids"].items(), [&](const Value& each) { return is_text(each, group); });
  };
  if (expr::to_truth(user["is_owner"])) return Permission::admin;
  if (!expr::to_truth(user["is_active"])) return Permission::none;
  if (is_in("system-admin")) return Permission::admin;
  return is_in("system-users") ? Permission::control : Permission::read;
}

}  // namespace

Users::Users(net::Loop& loop, const std::string& url, std::string token, Hooks hooks)
    : loop_{loop}, url_{net::parse_url(url)}, token_{std::move(token)}, hooks_{std::move(hooks)}, retry_{loop} {
  connect();
}

std::optional<Permission> Users::permission_of(const std::string& user) const {
  if (!users_) return std::nullopt;
  const auto found = users_->find(user);
  return found == users_->end() ? Permission::none : found->second;
}

void Users::connect() {
  last_id_ = 0;
  socket_ = std::make_unique<net::WebSocket>(
      loop_, url_, net::Trust{}, kLargestList,
      net::WebSocket::Events{.message = [this](std::string_view text) { hear(text); },
                             .closed = [this](const std::string& why) { lose(why, kRetryPause); }});
  retry_.start(kAnswerWait, [this] { lose("it did not answer", kRetryPause); });
}

void Users::lose(const std::string& problem, std::chrono::milliseconds pause) {
  if (std::exchange(problem_, problem) != problem) hooks_.on_problem(problem);
  // Somebody may be demoted while nobody listens.
  users_.reset();
  retry_.start(pause, [this] { connect(); });
  socket_.reset();
}

void Users::ask(const char* type, const char* event) {
  socket_->send(expr::to_json(Attributes{}
                                  .add("id", ++last_id_)
                                  .add("type", type)
                                  .add("event_type", event != nullptr ? event : Value{})
                                  .take()));
}

void Users::hear(std::string_view text) {
  Value message;
  try {
    message = expr::parse_json(text, 16);
  } catch (const expr::Error& error) {
    return lose(std::string{"it sent a malformed message: "} + error.what(), kRetryPause);
  }
  const std::string type = text_of(message["type"]);
  if (type == "auth_required")
    socket_->send(expr::to_json(Value::object({{"type", "auth"}, {"access_token", token_}})));
  if (type == "auth_invalid") return lose("it refused the token", kRefusedPause);
  if (type == "auth_ok") {
    for (const char* event : {"user_added", "user_updated", "user_removed"}) ask("subscribe_events", event);
  }
  if (type == "auth_ok" || type == "event") ask("config/auth/list");
  if (type != "result") return;
  if (!expr::to_truth(message["success"])) return lose(text_of(message["error"]["message"]), kRetryPause);
  if (!message["result"].is_array()) return;
  retry_.cancel();
  problem_.clear();
  users_.emplace();
  for (const Value& user : message["result"].items()) (*users_)[text_of(user["id"])] = permission_for(user);
  hooks_.on_change();
}

}  // namespace lamplighter::adapters::hass

#include "moving/hub_client.hpp"

#include <fmt/core.h>

#include "adapters/home_assistant/home_assistant.hpp"
#include "adapters/kit/uplink.hpp"
#include "adapters/kit/values.hpp"
#include "expr/freeze.hpp"
#include "expr/json.hpp"
#include "expr/text/unicode.hpp"

namespace lamplighter::moving {
namespace {

using namespace std::chrono_literals;
using adapters::is_text;
using adapters::text_of;
using expr::Value;

constexpr std::size_t kLargestMessage = 256U << 20U;
constexpr int kDeepestMessage = 100;
constexpr auto kPatience = 90s;

}  // namespace

HubClient::HubClient(const Value& settings) {
  const net::Url url = adapters::home_assistant_socket(settings);
  address_ = "Home Assistant at " + url.authority;
  net::WebSocket::Events events{.message =
                                    [this](std::string_view text) {
                                      inbox_.emplace_back(text);
                                      loop_.stop();
                                    },
                                .closed =
                                    [this](const std::string& why) {
                                      problem_ = why;
                                      loop_.stop();
                                    }};
  socket_ =
      std::make_unique<net::WebSocket>(loop_, url, adapters::trust_from(settings), kLargestMessage, std::move(events));
  next_message();
  socket_->send(
      expr::to_json(Value::object({{"type", "auth"}, {"access_token", expr::trim(text_of(settings["token"]))}})));
  if (!is_text(next_message()["type"], "auth_ok")) throw std::runtime_error{address_ + " refused the token"};
}

Value HubClient::next_message() {
  net::Timer patience{loop_};
  patience.start(kPatience, [this] {
    problem_ = "it did not answer";
    loop_.stop();
  });
  while (inbox_.empty() && !problem_) loop_.run();
  if (inbox_.empty()) throw std::runtime_error{fmt::format("cannot talk to {}: {}", address_, *problem_)};
  const std::string text = std::move(inbox_.front());
  inbox_.erase(inbox_.begin());
  return expr::parse_json(text, kDeepestMessage);
}

Value HubClient::ask(const Value& command) {
  socket_->send(expr::to_json(expr::with_member(command, "id", ++last_id_)));
  Value answer = next_message();
  while (!same_data(answer["id"], last_id_) || !is_text(answer["type"], "result")) answer = next_message();
  if (expr::to_truth(answer["success"])) return answer["result"];
  const Value& error = answer["error"];
  if (is_text(error["code"], "not_found")) return {};
  throw Refusal{fmt::format("{} refused {}: {}", address_, text_of(command["type"]),
                            is_text(error["code"], "unauthorized") ? "the token must be an administrator's"
                                                                   : text_of(error["message"])),
                text_of(error["code"])};
}

}  // namespace lamplighter::moving

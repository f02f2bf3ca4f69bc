// The commands that ask a running house about its rules in shadow, or give it orders for them.

#include <fmt/core.h>

#include <algorithm>
#include <thread>

#include "cli/commands.hpp"
#include "cli/evidence_text.hpp"
#include "expr/json.hpp"
#include "expr/text/encoding.hpp"
#include "expr/text/unicode.hpp"
#include "net/http_client.hpp"
#include "net/loop.hpp"

namespace lamplighter::cli {
namespace {

using namespace std::chrono_literals;
using expr::Value;

constexpr std::size_t kLargestAnswer = 64U << 20U;
constexpr auto kHubPatience = 20s;
constexpr auto kPollingPause = 100ms;

/// Throws std::runtime_error with the server's reason.
Value ask_house(const ServerChoices& server, const char* method, const std::string& route) {
  net::HttpRequest request{method,
                           server.url + (server.url.ends_with('/') ? "" : "/") + "api/v1/" + route,
                           {{"Content-Type", "application/json"}}};
  if (const char* token = std::getenv("LAMPLIGHTER_TOKEN"))
    request.headers.emplace_back("Authorization", std::string{"Bearer "} + token);
  net::Loop loop;
  net::HttpResponse response;
  std::string problem;
  const net::Fetch fetch{loop,
                         request,
                         {.largest_reply = kLargestAnswer, .trust = {.ca_file = server.ca_file}},
                         [&](net::HttpResponse given, const std::string& error) {
                           std::tie(response, problem) = std::tuple{std::move(given), error};
                           loop.stop();
                         }};
  loop.run();
  if (!problem.empty())
    throw std::runtime_error{
        fmt::format("no house answers at {}: {}; start it, or give --server", server.url, problem)};
  if (response.status == 401 || response.status == 403)
    throw std::runtime_error{"this needs an admin's token in the environment variable LAMPLIGHTER_TOKEN"};
  if (!response.body.starts_with('{'))
    throw std::runtime_error{fmt::format("what answers at {} is not Lamplighter", server.url)};
  Value answer = expr::parse_json(response.body);
  if (response.status != 200) throw std::runtime_error{expr::to_text(answer["error"])};
  return answer;
}

/// By its own name, or by the id of its automation.
Value rule_in(const ServerChoices& server, const std::string& name) {
  const Value all = ask_house(server, "GET", "moving");
  const auto found = std::ranges::find_if(all["rules"].items(), [&](const Value& each) {
    return !each["original"].is_null() && (same_data(each["name"], name) || same_data(each["original"]["id"], name));
  });
  if (found == all["rules"].items().end())
    throw std::runtime_error{fmt::format(
        "there is no rule {} that replaces an automation; `lamplighter shadow` lists them", expr::in_quotes(name))};
  return *found;
}

}  // namespace

int list_shadow(const ServerChoices& server) {
  const Value all = ask_house(server, "GET", "moving");
  EvidenceText text{all["zone"]};
  for (const Value& rule : all["rules"].items()) {
    if (same_data(rule["stage"], "shadow")) {
      text.add(rule["name"], rule["evidence"]);
    } else {
      fmt::print("{}: {}\n", expr::to_text(rule["name"]), expr::to_text(rule["stage"]));
    }
  }
  fmt::print("{}", text.whole());
  return kFine;
}

int hand_over(const ServerChoices& server, const std::vector<std::string>& names, bool takes_over) {
  // All names are checked before the first order.
  std::vector<std::string> rules;
  rules.reserve(names.size());
  for (const std::string& name : names) rules.push_back(expr::to_text(rule_in(server, name)["name"]));
  for (const std::string& name : rules) {
    ask_house(server, "POST",
              fmt::format("rule/{}/{}", expr::percent_encode(name), takes_over ? "take_over" : "hand_back"));
    const auto deadline = std::chrono::steady_clock::now() + kHubPatience;
    Value rule;
    while (!same_data((rule = rule_in(server, name))["stage"], takes_over ? "taken over" : "shadow")) {
      if (std::chrono::steady_clock::now() > deadline)
        throw std::runtime_error{fmt::format("Home Assistant has not switched {} yet; the order stands",
                                             expr::to_text(rule["original"]["id"]))};
      std::this_thread::sleep_for(kPollingPause);
    }
    fmt::print("{} is {}, and the rule {} is {}.\n", expr::to_text(rule["original"]["id"]), takes_over ? "off" : "on",
               name, takes_over ? "live" : "in shadow");
  }
  return kFine;
}

}  // namespace lamplighter::cli

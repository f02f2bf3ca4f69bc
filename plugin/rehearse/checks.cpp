#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <map>
#include <set>

#include "config/expressions.hpp"
#include "engine/view.hpp"
#include "expr/freeze.hpp"
#include "expr/json.hpp"
#include "expr/text/unicode.hpp"
#include "expr/time/time_text.hpp"
#include "model/topics.hpp"
#include "rehearse/play.hpp"

namespace lamplighter::rehearse {
namespace {

using expr::describe;
using expr::in_quotes;
using Sent = Simulation::Sent;

constexpr std::size_t kMostShown = 30;

/// What is expected is typed by what it meets: an unquoted `on` matches true and the text "on", a
/// quoted one only the text. A map need only have the keys that matter if it is `partial`.
bool is_as_expected(const Node& expected, const Value& actual, bool partial) {
  if (expected.is_map()) {
    const auto fits = [&](const Node::Entry& entry) {
      return is_as_expected(*entry.value, actual[entry.key->text], partial);
    };
    return actual.is_object() && (partial || expected.entries.size() == actual.members().size()) &&
           std::ranges::all_of(expected.entries, fits);
  }
  if (expected.is_list()) {
    return actual.is_array() &&
           std::ranges::equal(expected.items, actual.items(), [&](const Node* item, const Value& value) {
             return is_as_expected(*item, value, partial);
           });
  }
  // An action takes one name in place of a list.
  if (partial && expected.is_scalar() && actual.items().size() == 1 && actual.items()[0].is_string())
    return expected.text == actual.items()[0].as_text();
  if (actual.is_string()) return expected.is_scalar() && expected.text == actual.as_text();
  if (actual.is_bool()) return expected.plain && config::parse_switch_word(expected.text) == actual.as_bool();
  if (actual.is_unknown()) return expected.plain && (expected.text == "unknown" || expected.text == "unavailable");
  return same_data(value_of(expected), actual);
}

/// An entry of `sent` has one key besides these.
bool names_what_is_sent(const Node::Entry& entry) { return entry.key->text != "at" && entry.key->text != "within"; }

bool is_as_sent(const Node& entry, const Sent& wanted, const Sent& got) {
  const Node& given = *std::ranges::find_if(entry.entries, names_what_is_sent)->value;
  if (wanted.what != got.what) return false;
  if (got.is_command || !given.is_map()) {
    return got.is_command ? same_data(wanted.value, got.value)
                          : is_as_expected(given, got.value[wanted.value.members()[0].key.as_text()], true);
  }
  return is_as_expected(given, got.value, true);
}

/// Whether each entry can have one of its candidates to itself. An entry that says little must not take the only thing
/// that fits one that says more, so earlier entries give way where they can.
bool can_pair_all(const std::vector<std::vector<std::size_t>>& candidates) {
  std::map<std::size_t, std::size_t> owners;
  std::set<std::size_t> tried;
  const std::function<bool(std::size_t)> pair = [&](std::size_t entry) {
    const auto is_free = [&](std::size_t each) { return !owners.contains(each); };
    auto found = std::ranges::find_if(candidates[entry], is_free);
    if (found == candidates[entry].end())
      found = std::ranges::find_if(candidates[entry],
                                   [&](std::size_t each) { return tried.insert(each).second && pair(owners[each]); });
    if (found != candidates[entry].end()) owners[*found] = entry;
    return found != candidates[entry].end();
  };
  for (std::size_t entry = 0; entry < candidates.size(); ++entry) {
    tried.clear();
    if (!pair(entry)) return false;
  }
  return true;
}

std::string show(const Sent& sent) {
  const Value& state = sent.value["state"];
  if (sent.is_command && sent.value.members().size() == 1 && state.is_bool())
    return sent.what + (state.as_bool() ? ": on" : ": off");
  return sent.what + ": " +
         describe(sent.value.members().size() == 1 && (!sent.is_command || !state.is_null())
                      ? sent.value.members()[0].value
                      : sent.value);
}

}  // namespace

void Play::check_verdict(const engine::Verdict& verdict, const Node& step, const Node* refused) {
  if (refused == nullptr) {
    if (!verdict.ok()) throw Failure{step.place, "this was refused", "  " + verdict.reason + '\n'};
  } else if (verdict.ok()) {
    throw Failure{refused->place, "this was accepted"};
  } else if (verdict.reason.find(refused->text) == std::string::npos) {
    throw Failure{refused->place, "this was refused for another reason",
                  fmt::format("  expected: {}\n  actual:   {}\n", refused->text, verdict.reason)};
  }
}

Sent Play::expected_sent(const Node& node, Millis after) {
  if (std::ranges::count_if(node.entries, names_what_is_sent) != 1)
    throw Failure{node.place, "each thing sent is one map, like {lamp: on} or {notify: text, at: 18:00}"};
  const auto [key, value] = *std::ranges::find_if(node.entries, names_what_is_sent);
  const Node* time = node.find("at");
  Sent sent{.at = time != nullptr ? moment(*time, after) : engine::kNever, .what = key->text};
  const engine::HouseView& view = world_->engine().core();
  if (const engine::EntityId entity = view.find_entity(key->text); entity != config::kNone) {
    if (view.spec(entity).is_virtual())
      throw Failure{key->place, "nothing is sent to a virtual switch; check it with `expect`"};
    sent.what = view.name_of(entity);
    sent.value = config::to_setting(view.domain_for_writes(entity), false, value_for(key->text, *value));
    sent.is_command = true;
    return sent;
  }
  const auto shape = std::ranges::find(config::action_shapes(), key->text, &config::Shape::name);
  if (shape == config::action_shapes().end())
    throw Failure{key->place, in_quotes(key->text) + " is neither a device nor an action"};
  sent.value = value->is_map() ? value_of(*value) : expr::freeze(Value::object({{shape->shorthand, value->text}}));
  return sent;
}

void Play::check_sent(const Node& node, bool in_any_order) {
  const std::vector<Sent> actual = std::exchange(world_->sent, {});
  Millis after = std::exchange(checked_, world_->wall());
  if (node.is_scalar() && node.text == "any") return;
  std::vector<Sent> expected;
  // For each entry, those of the things sent that it could be.
  std::vector<std::vector<std::size_t>> candidates;
  for (const Node* item : node.one_or_many()) {
    const Millis leeway = item->find("within") != nullptr ? expr::parse_duration(item->find("within")->text) : 0;
    const Sent& wanted = expected.emplace_back(expected_sent(*item, after - leeway));
    std::vector<std::size_t>& fitting = candidates.emplace_back();
    const std::size_t end = in_any_order ? actual.size() : std::min(expected.size(), actual.size());
    for (std::size_t at = in_any_order ? 0 : expected.size() - 1; at < end; ++at) {
      if (is_as_sent(*item, wanted, actual[at]) &&
          (wanted.at == engine::kNever || std::abs(wanted.at - actual[at].at) <= leeway))
        fitting.push_back(at);
    }
    // The next time of day is the first after this one, so that a list can run over several days.
    if (!in_any_order && !fitting.empty()) after = actual[fitting.front()].at;
  }
  if (expected.size() == actual.size() && can_pair_all(candidates)) return;
  const auto list = [&](const char* heading, const std::vector<Sent>& all) {
    std::string text = fmt::format("  {}:{}\n", heading, all.empty() ? " nothing" : "");
    for (std::size_t at = 0; at < std::min(all.size(), kMostShown); ++at) {
      text +=
          fmt::format("    {}{}\n", show(all[at]), all[at].at == engine::kNever ? "" : "  at " + show_time(all[at].at));
    }
    return all.size() > kMostShown ? text + fmt::format("    and {} more\n", all.size() - kMostShown) : text;
  };
  throw Failure{place_, "something else was sent", list("expected", expected) + list("actual", actual)};
}

Value Play::evaluate(const Node& node) {
  if (!node.is_scalar()) throw Failure{node.place, "expected an expression; put it in quotes"};
  try {
    return world_->evaluate(node.text);
  } catch (const expr::Error& error) {
    throw Failure{script_.sources.within(node.content, node.text, error.offset), error.what(),
                  error.hint.empty() ? "" : "      = " + error.hint + '\n'};
  }
}

void Play::check_expectation(const Node& node) {
  for (const Node* item : node.items) check_expectation(*item);
  for (const auto& [key, value] : node.entries) {
    const Value actual = evaluate(*key);
    const Value expected = actual.is_string() && value->is_scalar() ? Value{value->text} : value_of(*value);
    if (is_as_expected(*value, actual, false)) continue;
    throw Failure{key->place, key->text + " is not as expected",
                  fmt::format("  expected: {}\n  actual:   {}\n", describe(expected), describe(actual))};
  }
  if (!node.items.empty() || !node.entries.empty()) return;
  const Value result = evaluate(node);
  if (expr::to_truth(result)) return;
  std::string details = fmt::format("  expected: true\n  actual:   {}\n", describe(result));
  for (const std::string& name : config::names_in(world_->house(), node.text))
    details += fmt::format("  {} is {}\n", name, describe(world_->evaluate(name)));
  throw Failure{node.place, "this does not hold", details};
}

void Play::check_response(const Node& node) {
  const bool wants_none = node.plain && node.text == "none";
  if (world_->responses.empty() != wants_none) {
    throw Failure{node.place, wants_none ? "a request was answered: " + world_->responses.front().body
                                         : "no request has been answered"};
  }
  if (wants_none) return;
  const engine::Response response = world_->responses.front();
  world_->responses.erase(world_->responses.begin());
  const Fields fields = script_.fields(node, "response");
  const std::string status = fields["status"] != nullptr ? fields["status"]->text : "200";
  const Node* body = fields["body"];
  const bool is_data = body != nullptr && !body->is_scalar();
  const bool fits = body == nullptr || (is_data ? is_as_expected(*body, config::parse_payload(response.body), true)
                                                : body->text == response.body);
  if (fits && status == std::to_string(response.status)) return;
  throw Failure{node.place, "the answer is not as expected",
                fmt::format("  expected: {} {}\n  actual:   {} {}\n", status,
                            body == nullptr ? ""
                            : is_data       ? describe(value_of(*body))
                                            : body->text,
                            response.status, response.body)};
}

void Play::check_alert(const Node& node) {
  for (const Node* wanted : node.one_or_many()) {
    const auto has_text = [&](const auto& alert) { return alert.second.find(wanted->text) != std::string::npos; };
    if (std::erase_if(world_->alerts, has_text) == 0) throw Failure{wanted->place, "no such alert was raised"};
  }
}

}  // namespace lamplighter::rehearse

#include "moving/hindsight.hpp"

#include <algorithm>
#include <deque>

#include "expr/text/unicode.hpp"
#include "moving/hub_client.hpp"
#include "moving/needs.hpp"
#include "moving/past_house.hpp"
#include "moving/past_states.hpp"

namespace lamplighter::moving {
namespace {

constexpr std::size_t kMostActs = 100;

Value obstacle(const std::string& sentence) { return Value::object({{"obstacle", sentence}}); }

}  // namespace

Value hindsight(const config::House& house, const std::string& rule, const AskHub& ask,
                const BacktestOptions& options) {
  const config::RuleId id = config::id_in(house.rule_ids, rule);
  if (id == config::kNone) throw std::runtime_error{"there is no rule " + expr::in_quotes(rule)};
  const Needs needs = needs_of(house, id, house.adapter_named(options.hub));
  if (!needs.against_backtest.empty()) return obstacle(needs.against_backtest);
  if (needs.is_open) return obstacle("It works out as it runs which devices it reads.");
  const auto shadowed = std::make_shared<config::House>(house);
  shadowed->rules[id].is_in_shadow = true;

  std::size_t runs = 0;
  std::size_t count = 0;
  std::deque<Value> acts;
  std::unique_ptr<PastHouse> past;
  const auto note = [&](const engine::Withheld& each, Millis at) {
    if (!past || each.rule != rule) return;
    if (each.action == engine::kFired) return void(++runs);
    if (++count > kMostActs) acts.pop_front();
    acts.push_back(Value::object({{"at", at}, {"text", in_words(each, past->view())}}));
  };
  PastStates states{ask(Value::object({{"type", "get_states"}})), options.since};
  past = std::make_unique<PastHouse>(shadowed, options.hub, options.is_fahrenheit, options.since,
                                     PastHouse::Listener{note, [](const engine::Outcome& /*outcome*/) {}});
  past->hear(states.snapshot());
  past->set_enabled(id, true);
  // The recorder may have begun later than the week, or have been purged.
  Millis known_from = options.since;
  const auto take = [&](const Recorded& state) {
    if (states.lacks(state.id)) known_from = std::max(known_from, state.at());
    past->advance(state.at());
    past->hear(states.take(state));
  };
  try {
    if (!needs.entities.empty()) Recording{ask, {}, options.since, options.now}.play(needs.entities, take);
  } catch (const Refusal& refusal) {
    if (refusal.code != "unknown_command") throw;
    return obstacle("It lacks the integration `history`, which is part of its `default_config`.");
  }
  past->advance(options.now);
  if (const std::string lack = states.lack_for(needs); !lack.empty()) return obstacle(lack);
  return Value::object(
      {{"from", known_from}, {"runs", runs}, {"count", count}, {"acts", Value::array({acts.begin(), acts.end()})}});
}

}  // namespace lamplighter::moving

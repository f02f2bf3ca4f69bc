#include "moving/backtest.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "adapters/home_assistant/originals.hpp"
#include "expr/freeze.hpp"
#include "moving/evidence.hpp"
#include "moving/needs.hpp"
#include "moving/past_house.hpp"
#include "moving/past_states.hpp"

namespace lamplighter::moving {
namespace {

using adapters::text_of;
using Kind = Recorded::Kind;

/// It is played first and not counted, for the delays and holds that were under way at the beginning.
constexpr Millis kWarmUp = expr::kDay;

/// A rule, and the automation that it replaces.
struct Pair {
  config::RuleId rule = config::kNone;
  Needs needs;
  adapters::hass::WrittenCalls written = adapters::hass::WrittenCalls{};
  /// What has changed at this moment may have set the automation off, and must not set the rule off.
  Millis woken_at = 0;
  bool has_been_compared = false;
};

class Backtest {
 public:
  Backtest(const std::shared_ptr<const config::House>& house, const AskHub& ask, const BacktestOptions& options)
      : house_{house},
        options_{options},
        from_{options.since - kWarmUp},
        states_{ask(Value::object({{"type", "get_states"}})), from_} {
    for (const auto& [original, rule] : house->replacements) {
      const auto [hub, id] = config::split_id(house->entities[original].id);
      if (hub != options.hub) continue;
      const Value given = ask(Value::object({{"type", "automation/config"}, {"entity_id", id}}));
      pairs_[std::string{id}] = {rule, needs_of(*house, rule), adapters::hass::WrittenCalls{given["config"]}};
    }
    if (pairs_.empty()) throw std::runtime_error{"no rule of this house replaces an automation; import some first"};
  }

  Value run(const AskHub& ask) {
    std::set<std::string> automations;
    std::set<std::string> entities;
    for (auto& [id, pair] : pairs_) {
      automations.insert(id);
      if (!pair.needs.against_backtest.empty()) continue;
      for (const std::string& word : pair.needs.is_open ? pair.needs.words : std::set<std::string>{}) {
        if (present_.contains(word)) pair.needs.entities.insert(word);
      }
      const std::set<std::string>& read = pair.needs.is_open ? present_ : pair.needs.entities;
      entities.insert(read.begin(), read.end());
      for (const std::string& each : pair.needs.entities) readers_.emplace(each, id);
      readers_.emplace(id, id);
    }
    entities.insert(automations.begin(), automations.end());
    std::erase_if(entities, [](const std::string& id) { return id.find('.') == std::string::npos; });
    const Recording recording{ask, automations, from_, options_.now};
    has_calls_ = recording.has_calls();
    evidence_.attach(*house_, options_.since);
    begin(from_);
    recording.play(entities, [this](const Recorded& each) { take(each); });
    if (past_) advance(recording.end());
    evidence_.interrupt(*house_, last_at_);
    return report();
  }

 private:
  void begin(Millis at) {
    const auto withheld = [this](const engine::Withheld& each, Millis when) {
      if (past_ && when >= options_.since && (has_calls_ || each.action == engine::kFired))
        evidence_.record(each, past_->view(), when);
    };
    past_ = std::make_unique<PastHouse>(
        house_, options_.hub, options_.is_fahrenheit, last_at_ = at,
        PastHouse::Listener{withheld, [this](const engine::Outcome& outcome) { evidence_.observe(outcome); }});
    past_->hear(states_.snapshot());
    for (auto& [id, pair] : pairs_) update(id, pair);
  }

  /// The rule is enabled while its automation is on, and all that it reads is known.
  void update(const std::string& id, Pair& pair) {
    const bool is_ready =
        pair.needs.against_backtest.empty() && states_.is_on(id) &&
        std::ranges::none_of(pair.needs.entities, [&](const auto& each) { return states_.lacks(each); });
    if (is_ready && !past_->view().rule(pair.rule).is_enabled) pair.woken_at = last_at_;
    if (is_ready && !std::exchange(pair.has_been_compared, true))
      evidence_.forget(house_->rules[pair.rule].name, last_at_);
    past_->set_enabled(pair.rule, is_ready);
  }

  /// Hour by hour, so that a quiet week of timers does not pile up.
  void advance(Millis time) {
    while (last_at_ < time) {
      past_->advance(last_at_ = std::min(time, last_at_ + expr::kHour));
      if (last_at_ - settled_at_ >= expr::kMinute) evidence_.settle(*house_, settled_at_ = last_at_);
    }
  }

  void take(const Recorded& each) {
    if (each.kind == Kind::gap || each.kind == Kind::start) {
      // The hub forgets its runs and timers when it stops.
      evidence_.interrupt(*house_, last_at_);
      past_.reset();
      contexts_.clear();
      if (each.kind == Kind::gap) return;
      begin(each.at());
      for (auto& [id, pair] : pairs_) pair.woken_at = 0;
      return past_->tell_of_start();
    }
    if (past_) advance(each.at());
    if (each.kind == Kind::edit) return evidence_.forget(house_->rules[pairs_.at(each.id).rule].name, each.at());
    if (each.kind != Kind::state) return compare(each);
    const Value event = states_.take(each);
    if (!past_) return;
    past_->hear(event);
    for (auto [reader, end] = readers_.equal_range(each.id); reader != end; ++reader)
      update(reader->second, pairs_.at(reader->second));
  }

  void compare(const Recorded& act) {
    constexpr Millis kSameMoment = 100;
    const auto pair = pairs_.find(act.id);
    if (!past_ || pair == pairs_.end()) return;
    const bool is_counted =
        past_->view().rule(pair->second.rule).is_enabled && act.at() > pair->second.woken_at + kSameMoment;
    if (act.kind == Kind::run && is_counted) contexts_.insert(act.context);
    if (act.at() < options_.since || !contexts_.contains(act.context)) return;
    adapters::OriginalAct original{options_.hub + '>' + act.id};
    if (act.kind == Kind::call) {
      original.service = text_of(act.row["domain"]) + '.' + text_of(act.row["service"]);
      original.data = expr::freeze(act.row["service_data"]);
      original.is_own = pair->second.written.has(original.service, original.data);
    }
    evidence_.record(original, past_->view(), act.at());
  }

  /// Why the past says nothing of this rule; empty if it does.
  [[nodiscard]] std::string obstacle_of(const std::string& id, const Pair& pair) const {
    if (!present_.contains(id)) return fmt::format("Home Assistant has no {}.", id);
    if (!pair.needs.against_backtest.empty()) return pair.needs.against_backtest;
    if (states_.lacks(id)) return fmt::format("Home Assistant does not record {}.", id);
    if (std::string lack = states_.lack_for(pair.needs); !lack.empty()) return lack;
    return pair.has_been_compared ? "" : "The automation was off all that time.";
  }

  [[nodiscard]] Value report() const {
    expr::Items items;
    for (const auto& [id, pair] : pairs_) {
      const std::string& rule = house_->rules[pair.rule].name;
      const std::string obstacle = obstacle_of(id, pair);
      const Value item = Value::object({{"rule", rule}, {"original", id}});
      const Value evidence = obstacle.empty() ? evidence_.of(rule) : Evidence::none(obstacle);
      for (const auto& [key, value] : evidence.members()) item.as_object().set(key, value);
      item.as_object().erase("withheld");
      items.push_back(item);
    }
    expr::Items notes;
    if (!has_calls_)
      notes.emplace_back("Home Assistant has told of no service calls, so only the times of the runs are compared.");
    return Value::object({{"from", options_.since},
                          {"to", options_.now},
                          {"items", Value::array(std::move(items))},
                          {"notes", Value::array(std::move(notes))}});
  }

  std::shared_ptr<const config::House> house_;
  const BacktestOptions& options_;
  Millis from_;
  PastStates states_;
  std::set<std::string> present_ = states_.present_ids();
  /// By the automation's id.
  std::map<std::string, Pair> pairs_;
  /// For each entity, the automations whose rules need it.
  std::multimap<std::string, std::string> readers_;
  bool has_calls_ = false;
  Evidence evidence_;
  /// Null while the hub may be down.
  std::unique_ptr<PastHouse> past_;
  /// Of the runs that the rules had a chance to match.
  std::set<std::string> contexts_;
  Millis last_at_ = 0;
  Millis settled_at_ = 0;
};

}  // namespace

Value backtest(const std::shared_ptr<const config::House>& house, const AskHub& ask, const BacktestOptions& options) {
  return Backtest{house, ask, options}.run(ask);
}

}  // namespace lamplighter::moving

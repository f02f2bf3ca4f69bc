#include "verify/trouble.hpp"

#include <fmt/core.h>

#include <list>
#include <unordered_set>

#include "expr/json.hpp"
#include "model/footprint.hpp"
#include "verify/chronicle.hpp"
#include "verify/search/moves.hpp"
#include "verify/story.hpp"
#include "verify/trial.hpp"

namespace lamplighter::verify {
namespace {

using Kind = Finding::Kind;
using Order = Trial::Order;

constexpr std::size_t kMostStates = 400;
constexpr std::size_t kMostMoves = 100;
/// A week and a day take in every weekly schedule.
constexpr Millis kForEver = 8 * expr::kDay;
/// For a schedule that comes round once a year.
constexpr Millis kYear = 367 * expr::kDay;
constexpr std::size_t kRoundsOfFight = 4;

bool asks_on(const Order& order) { return order.setting["state"].is_bool() && order.setting["state"].as_bool(); }
bool are_opposed(const Order& a, const Order& b) {
  const auto differs = [&](const expr::Member& each) {
    const Value& other = b.setting[each.key.as_text()];
    return each.key.as_text() != "transition" && !other.is_null() && !same_data(each.value, other);
  };
  return !a.rule.empty() && !b.rule.empty() && a.rule != b.rule && std::ranges::any_of(a.setting.members(), differs);
}

/// Such as `unlock front`.
std::string command_in_words(const config::Entity& entity, const Value& setting) {
  const Value& state = setting["state"];
  if (state.is_bool() && class_of(entity) == "lock") return (state.as_bool() ? "lock " : "unlock ") + entity.name;
  if (state.is_bool() && config::lists_word("cover garage gate door", class_of(entity)))
    return (state.as_bool() ? "open " : "close ") + entity.name;
  return fmt::format("set {} to {}", entity.name, setting_in_words(setting));
}

class Inquiry {
 public:
  Inquiry(const Cone& cone, EntityId device, const Options& options)
      : cone_{cone},
        device_{device},
        name_{cone.house->entities[device].name},
        options_{options},
        calendar_{*cone.house, cone.timetables},
        stage_{cone, Weather::calm} {}

  std::vector<Finding> run(const HasTime& has_time) {
    Trial& first = open_.emplace_back(stage_, calendar_, device_);
    if (!attempt(first, [&] { reconnect(first, [](std::uint16_t /*input*/) { return 0; }); })) open_.clear();
    for (std::size_t count = 0; !open_.empty() && count < kMostStates && has_time(); ++count, open_.pop_front()) {
      const Trial& trial = open_.front();
      for (const auto look : {&Inquiry::look_for_fight, &Inquiry::look_for_staying_on, &Inquiry::look_for_guarded})
        attempt(trial, [&] { (this->*look)(trial); });
      for (const Move& move : inputs_for(trial)) go_on(trial, [&](Trial& next) { next.make(move); });
      if (const Millis left = trial.time_to_deadline(); left != kNever)
        go_on(trial, [&](Trial& next) { next.wait(left); });
    }
    return std::move(found_);
  }

 private:
  [[nodiscard]] bool has_found(Kind kind) const { return std::ranges::count(found_, kind, &Finding::kind) > 0; }

  /// What people and sensors do. Nobody touches the device itself, except to lock a door again or the like.
  [[nodiscard]] std::vector<Move> inputs_for(const Trial& trial) const {
    std::vector<Move> moves;
    for_each_input(trial.world(), [&](const Move& move) {
      const Input* input = move.changes.empty() ? nullptr : &cone_.inputs[move.changes.front().input];
      if (input == nullptr || input->kind != Input::Kind::device ||
          ((input->index != device_ || trial.world().view().has_guarded_commands(device_)) &&
           move.kind == Move::Kind::report))
        moves.push_back(move);
      return moves.size() < kMostMoves;
    });
    return moves;
  }

  template <class Choose>
  void reconnect(Trial& trial, const Choose& value_of) const {
    for (std::uint32_t hub = 0; hub < stage_.hubs.size(); ++hub) {
      Move move{.kind = Move::Kind::connect, .subject = hub, .how = engine::Reading::Kind::sync};
      for (const std::uint16_t each : stage_.hubs[hub].devices)
        move.changes.push_back({each, static_cast<std::uint16_t>(value_of(each))});
      trial.make(move);
    }
  }

  /// A house that never comes to rest has a fight, or else is left alone.
  template <class Work>
  bool attempt(const Trial& trial, const Work& work) {
    try {
      work();
      return true;
    } catch (const expr::Error&) {
      const std::vector<Order>& orders = trial.orders();
      if (orders.size() > kRoundsOfFight && are_opposed(orders.back(), orders[orders.size() - 2]))
        tell_of_fight(trial, orders.size() - 2, "each undoes what the other did, without end");
      return false;
    }
  }

  template <class Change>
  void go_on(const Trial& trial, const Change& change) {
    Trial& next = open_.emplace_back(trial);
    const bool is_new = attempt(next, [&] { change(next); }) && next.world().unknown_call().empty();
    for (std::size_t at = trial.orders().size(); is_new && at + 1 < next.orders().size(); ++at) {
      const Order& first = next.orders()[at];
      const Order& second = next.orders()[at + 1];
      if ((first.call == second.call || (first.is_timed && second.is_timed && first.wall == second.wall)) &&
          are_opposed(first, second))
        tell_of_fight(
            next, at,
            "they send it opposite commands at the same moment, and only their names decide which comes last");
    }
    if (!is_new || !seen_.insert(next.fingerprint()).second) open_.pop_back();
  }

  /// For a command that no action gave: the device's `keep`, its switch, or the device itself.
  [[nodiscard]] config::Place place_of_upkeep() const {
    const House& house = *cone_.house;
    const config::Entity& entity = house.entities[device_];
    const config::Entity& owner = entity.partner == kNone ? entity : house.entities[entity.partner];
    return entity.keep != kNone ? house.rules[entity.keep].place : owner.place;
  }

  void add(Finding finding, const Path& path, Ending ending) {
    if (has_found(finding.kind)) return;
    if (finding.place.file == kNone) finding.place = place_of_upkeep();
    ending.name = std::move(finding.story.scenario);
    if (std::optional<Story> story = tell(stage_, path, ending, options_)) {
      finding.story = std::move(*story);
      found_.push_back(std::move(finding));
    }
  }

  /// The scenario fails while the device is sent `order`.
  [[nodiscard]] Ending sent_nothing(std::string outcome, std::size_t from) const {
    return {.outcome = std::move(outcome),
            .failure = "error: ",
            .check = [](rehearse::ScriptWriter& writer) { writer.step("sent: []", "put here what should be sent"); },
            .checked_from = from};
  }

  void tell_of_fight(const Trial& trial, std::size_t at, const char* how) {
    const Order& first = trial.orders()[at];
    const Order& second = trial.orders()[at + 1];
    const auto [one, other] = std::minmax(first.rule, second.rule);
    add({Kind::fight,
         fmt::format("{} and {} fight over {}", one, other, name_),
         fmt::format("The rule {} sets it to {}, and the rule {} sets it to {}: {}.", first.rule,
                     setting_in_words(first.setting), second.rule, setting_in_words(second.setting), how),
         second.place,
         {fmt::format("no two rules fight over {}", name_)}},
        trial.path(), sent_nothing(fmt::format("{} and {} have fought over {}", one, other, name_), first.step));
  }

  /// Left alone, one rule keeps undoing at once what another keeps doing.
  void look_for_fight(const Trial& from) {
    if (has_found(Kind::fight) || from.time_to_deadline() > expr::kHour) return;
    Trial trial = from;
    std::vector<std::size_t> rounds;
    std::size_t at = from.orders().size();
    trial.wait_unless(expr::kHour, [&] {
      for (; at + 1 < trial.orders().size(); ++at) {
        const Order& next = trial.orders()[at + 1];
        if (trial.orders()[at].wall == next.wall && are_opposed(trial.orders()[at], next)) rounds.push_back(at);
      }
      return rounds.size() >= kRoundsOfFight;
    });
    if (rounds.size() >= kRoundsOfFight)
      tell_of_fight(trial, rounds.front(), "they do so again and again, though nothing else changes");
  }

  /// A button, a switch, a mode or an event: whoever uses one means what comes of it.
  [[nodiscard]] bool is_wish(const Move& move) const {
    return move.kind == Move::Kind::write ||
           (!move.changes.empty() && move.kind == Move::Kind::report &&
            (is_button(cone_.house->entities[cone_.inputs[move.changes.front().input].index]) ||
             cone_.inputs[move.changes.front().input].values[move.changes.front().value]["state"].is_string()));
  }

  [[nodiscard]] bool goes_off(Trial& trial) const {
    return !trial.wait_unless(kForEver, [&] { return !trial.is_on(); });
  }

  /// With every sensor back as it was at first.
  [[nodiscard]] bool goes_off_at_rest(Trial trial) const {
    for (std::uint16_t at = 0; at < cone_.input_count(); ++at) {
      const Input& input = cone_.inputs[at];
      if (input.kind == Input::Kind::device && input.index != device_ && !is_button(cone_.house->entities[input.index]))
        trial.make({.kind = Move::Kind::report, .changes = {{at, 0}}});
    }
    return goes_off(trial);
  }

  /// A rule with a `when` that looks at the device itself, as for a freezer that must not be off.
  [[nodiscard]] bool keeps_it_on(const std::string& name) const {
    const RuleId rule = cone_.house->rule_ids.at(name);
    const auto is_of_it = [&](const config::Mention& each) {
      return each.thing == config::Thing{config::Thing::Kind::entity, device_};
    };
    return cone_.house->rules[rule].when &&
           std::ranges::any_of(config::footprint_of_rule(*cone_.house, rule).mentions, is_of_it);
  }

  /// A rule has turned it on, and neither time nor any one input turns it off, but for doing the same again.
  void look_for_staying_on(const Trial& from) {
    if (has_found(Kind::stays_on) || !from.is_on() || from.orders().empty()) return;
    const Order& order = from.orders().back();
    const config::Entity& entity = cone_.house->entities[device_];
    const bool is_plain_on = asks_on(order) && !order.rule.empty() &&
                             !config::lists_word("lock cover", class_of(entity)) &&
                             !from.world().view().has_guarded_commands(device_) && entity.keep == kNone && !has_fade();
    const auto since = std::span{from.path()}.subspan(order.step);
    if (!is_plain_on || cone_.turned_off_unseen.contains(device_) || keeps_it_on(order.rule) ||
        std::ranges::any_of(since, [&](const Step& each) { return is_wish(each.move); }))
      return;
    Trial left_alone = from;
    if (goes_off(left_alone) || goes_off_at_rest(left_alone)) return;
    Trial later = left_alone;
    later.wait_unless(kYear, [&] { return !later.is_on(); });
    if (!later.is_on()) return;
    const Move& cause = since.front().move;
    for (const Move& move : inputs_for(left_alone)) {
      const bool is_cause = !cause.changes.empty() && cause.kind == move.kind &&
                            cause.changes.front().input == move.changes.front().input &&
                            cause.changes.front().value == move.changes.front().value;
      Trial rescued = left_alone;
      rescued.make(move);
      if (!is_cause && goes_off(rescued)) return;
    }
    Path path = from.path();
    // A daily rule would have turned it on again at the very end, even in a house that has been mended.
    path.push_back({left_alone.world().now().wall - (order.is_timed ? expr::kMinute : 0), {}});
    add({Kind::stays_on,
         name_ + " can stay on for ever",
         fmt::format("The rule {} turns it on. After that, no timer turns it off, and neither does any single input.",
                     order.rule),
         order.place,
         {name_ + " goes off in the end"}},
        path,
        {.outcome = name_ + " is still on", .failure = "error: ", .check = [this](rehearse::ScriptWriter& writer) {
           writer.step(fmt::format("expect: {}", expr::to_json("not " + name_)));
         }});
  }

  /// A lamp that is faded up is meant to stay so.
  [[nodiscard]] bool has_fade() const {
    return std::ranges::any_of(cone_.house->blocks, [&](const config::Block& block) {
      return cone_.scope.rules.contains(block.rule) &&
             std::ranges::any_of(block.actions, [](const config::Action& each) {
               return std::holds_alternative<config::action::Fade>(each.what);
             });
    });
  }

  /// A fault brings a guarded command that the same time with no fault does not.
  void look_for_guarded(const Trial& from) {
    if (has_found(Kind::guarded) || !from.world().view().has_guarded_commands(device_)) return;
    const auto first_guarded = [&](Trial& trial) {
      const auto find = [&] {
        return std::ranges::find_if(trial.orders().begin() + std::ssize(from.orders()), trial.orders().end(),
                                    &Order::is_guarded);
      };
      trial.wait_unless(2 * expr::kHour, [&] { return find() != trial.orders().end(); });
      return find() == trial.orders().end() ? std::nullopt : std::optional{*find()};
    };
    if (Trial calm = from; first_guarded(calm)) return;
    const auto judge = [&](Trial& trial, const std::string& fault) {
      const std::optional<Order> order = first_guarded(trial);
      if (!order) return;
      add({Kind::guarded,
           fault + " can " + command_in_words(cone_.house->entities[device_], order->setting),
           fmt::format("Nobody does anything, yet after {}, {} sends {} a guarded command.", fault,
                       order->rule.empty() ? "the house" : "the rule " + order->rule, name_),
           order->place,
           {fmt::format("{} does not move {}", fault, name_)}},
          trial.path(), sent_nothing(fmt::format("{} has moved {}", fault, name_), from.path().size()));
    };
    for (std::uint16_t at = 0; at < cone_.input_count(); ++at) {
      for (const Millis length : cone_.inputs[at].kind == Input::Kind::device
                                     ? std::vector{expr::kHour, 5 * expr::kSecond, expr::kMinute}
                                     : std::vector<Millis>{}) {
        Trial trial = from;
        trial.make({.kind = Move::Kind::report, .changes = {{at, Move::unavailable}}});
        const auto has_moved = [&] {
          return std::ranges::any_of(std::span{trial.orders()}.subspan(from.orders().size()), &Order::is_guarded);
        };
        // A button that comes back has not been pressed.
        const bool is_pressed = is_button(cone_.house->entities[cone_.inputs[at].index]);
        if (trial.wait_unless(length, has_moved) && !is_pressed)
          trial.make(
              {.kind = Move::Kind::report, .changes = {{at, Move::as_it_is}}, .how = engine::Reading::Kind::sync});
        judge(trial, "a dropout of " + cone_.inputs[at].name);
      }
    }
    for (const Millis down : {Millis{0}, expr::kMinute, expr::kHour}) {
      Trial trial = from;
      trial.make({Move::Kind::restart}, down);
      reconnect(trial, [](std::uint16_t /*input*/) { return Move::as_it_is; });
      judge(trial, "a restart");
    }
  }

  const Cone& cone_;
  EntityId device_;
  const std::string& name_;
  const Options& options_;
  Calendar calendar_;
  Stage stage_;
  std::list<Trial> open_;
  std::unordered_set<std::uint64_t> seen_;
  std::vector<Finding> found_;
};

}  // namespace

std::vector<Finding> trouble_with(const Cone& cone, EntityId device, const HasTime& has_time, const Options& options) {
  return Inquiry{cone, device, options}.run(has_time);
}

}  // namespace lamplighter::verify

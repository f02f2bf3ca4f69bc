// What of an engine's state can matter later. Leaving out too much would make `verify` claim a proof
// that it has not got; leaving in too much only makes it give up on one.

#include <algorithm>
#include <bit>

#include "config/yaml.hpp"
#include "engine/debts.hpp"
#include "engine/delivery.hpp"
#include "rehearse/world.hpp"

namespace lamplighter::rehearse {
namespace {

using config::Test;
using engine::kNever;
using engine::kNone;
using engine::Memories;
using engine::Memory;
using engine::Millis;
using engine::Truth;
using expr::Value;

class Printer {
 public:
  Printer(const engine::Core& core, const Cone& cone) : core_{core}, cone_{cone} {
    minds_start_ = std::ranges::any_of(cone.footprint.actions, [](const config::Action* each) {
      const auto* delay = std::get_if<config::action::Delay>(&each->what);
      return delay != nullptr && delay->from_start;
    });
    minds_actor_ = std::ranges::count(cone.footprint.mentions, "changed_by", &config::Mention::member) > 0;
    minds_origin_ =
        std::ranges::count(cone.footprint.actions, config::Delivery::guarded, &config::Action::delivery) > 0 ||
        std::ranges::any_of(cone.entities, [&](engine::EntityId id) { return engine::has_guarded_commands(core, id); });
  }

  std::uint64_t all() {
    if (cone_.period != 0) add(cone_.period == kNever ? core_.wall() : core_.wall() % cone_.period);
    for (const engine::EntityId id : cone_.entities) entity(id);
    for (const engine::VariableId id : cone_.variables) {
      const engine::VariableState& variable = core_.state.variables[id];
      add(variable.facts.available);
      value(variable.facts.value);
      if (const auto& test = core_.house->variables[id].test) memories(*test, variable.memories);
      timer({engine::Watcher::Kind::variable, id});
    }
    for (const engine::RuleId id : cone_.rules) {
      add(core_.state.rules[id].enabled);
      for (const engine::InstanceId each : core_.instances_of[id]) instance(each);
    }
    for (const engine::GroupId id : core_.breached) add(id);
    // Sequence numbers matter only by their order.
    std::vector<engine::Sequence> ranks = marks_;
    std::ranges::sort(ranks);
    for (const engine::Sequence mark : marks_) add(std::ranges::lower_bound(ranks, mark) - ranks.begin());
    return hash_;
  }

 private:
  template <class Number>
  void add(Number number) {
    hash_ = expr::Random{hash_ ^ static_cast<std::uint64_t>(number)}.next();
  }
  void age(Millis since, Millis most = kNever) { add(std::min(core_.now() - since, most)); }
  void due(Millis deadline) { add(deadline == kNever ? -1 : std::max<Millis>(deadline - core_.now(), 0)); }
  void timer(engine::Watcher watcher) { due(core_.timers.of(watcher)); }
  void origin(engine::Origin given) {
    if (minds_origin_) add(given);
  }
  void mark(engine::Sequence sequence) {
    if (cone_.minds_order) marks_.push_back(sequence);
  }

  void value(const Value& given) {
    add(given.type());
    if (given.is_bool()) add(given.as_bool());
    if (given.is_entity()) add(given.as_entity());
    if (given.is_number()) add(std::bit_cast<std::uint64_t>(given.as_number()));
    if (given.is_string()) add(config::fingerprint(given.as_text()));
    add(given.items().size() + given.members().size());
    for (const Value& item : given.items()) value(item);
    for (const auto& [key, member] : given.members()) {
      value(key);
      value(member);
    }
  }

  /// A trigger has its time in it, which matters only to a house that has the clock in its cone anyway.
  void timeless(const Value& given) {
    if (cone_.period == kNever || !given.is_object()) return value(given);
    for (const auto& [key, member] : given.members()) {
      const bool is_time =
          member.is_number() && (key.as_text() == "at" || key.as_text() == "due") && !given["kind"].is_null();
      if (!is_time) timeless(member);
    }
  }

  void entity(engine::EntityId id) {
    const engine::EntityState& own = core_.state.entities[id];
    add(own.facts.available);
    add(own.timed_out);
    add(own.in_doubt);
    if (minds_origin_ && own.lost_at != kNever) age(own.lost_at, engine::kGuardedLife + 1);
    if (minds_origin_ && own.called_until >= core_.now()) due(own.called_until);
    for (const engine::Debt& debt : own.owed) {
      value(debt.setting);
      due(debt.next_try);
      add(debt.is_kept);
      add(std::min(debt.tries, engine::kTriesThatBackOff));
      add(debt.reminders);
    }
    value(own.facts.value);
    value(own.facts.attributes.members().empty() ? Value{} : own.facts.attributes);
    if (minds_actor_) add(own.facts.changed_by);
    if (cone_.period == kNever) add(own.facts.changed_at ^ (own.reported_at << 20U));
    age(own.facts.switched_at, cone_.gap);
    for (const engine::Sequence each : {own.facts.switched, own.facts.touched, own.facts.disturbed}) mark(each);
    for (const auto* list : {&own.unconfirmed, &own.deferred}) {
      add(list->size());
      for (const engine::Pending& pending : *list) {
        value(pending.setting);
        due(pending.expires);
        add(pending.retries);
        add(pending.delivery);
        origin(pending.origin);
      }
    }
    for (const engine::Snapshot& snapshot : own.snapshots) {
      value(snapshot.name);
      value(snapshot.setting);
      mark(snapshot.taken);
    }
    timer({engine::Watcher::Kind::entity, id});
  }

  void memories(const Test& test, const Memories& all) {
    for (const Test& part : test.parts) memories(part, all);
    if (test.memory >= all.size()) return;
    const Memory& memory = all[test.memory];
    for (const Truth each : {memory.input, memory.other, memory.output}) add(each);
    add(memory.active);
    const Millis most =
        test.duration.value.is_number() ? expr::to_integer(test.duration.value.as_number()) + 1 : kNever;
    const bool is_true = memory.input == Truth::yes;
    const bool is_counting = memory.active ||
                             (test.kind == Test::Kind::held && is_true && memory.output != Truth::yes) ||
                             (test.kind == Test::Kind::brief && is_true) ||
                             (test.kind == Test::Kind::after && memory.other == Truth::yes && test.duration.is_given());
    if (is_counting) age(memory.since, most);
    if (is_counting) origin(memory.origin);
    if (test.kind == Test::Kind::pulse && test.gap && is_true) age(memory.since);
    if (test.kind == Test::Kind::pulse && test.index != 0 && !memory.marks.empty()) add(memory.marks[0]);
    for (const Millis rise : test.kind == Test::Kind::count ? memory.marks : std::vector<Millis>{}) {
      if (core_.now() - rise < most) age(rise);
    }
  }

  void cursor(const engine::Cursor& at) {
    add(at.block);
    add(at.at);
    const std::vector<config::Action>& actions = core_.house->blocks[at.block].actions;
    if (at.at >= actions.size()) return;
    const auto* repeat = std::get_if<config::action::Repeat>(&actions[at.at].what);
    const bool is_fade = std::holds_alternative<config::action::Fade>(actions[at.at].what);
    if (is_fade || !at.items.is_null() || (repeat != nullptr && repeat->loop->local != kNone)) add(at.pass);
    if (is_fade || (repeat != nullptr && repeat->loop->every.is_given())) age(at.began);
    if (!is_fade) return value(at.items);
    for (const char* key : {"to", "over", "every"}) value(at.items[key]);
    for (const Value& course : at.items["entities"].items()) {
      value(course["entity"]);
      value(course["from"]);
    }
  }

  void task(const engine::Task& own) {
    add(own.depth);
    for (const Value& local : own.locals) timeless(local);
    for (const engine::Cursor& each : own.path) cursor(each);
    add(own.waiting.kind);
    add(own.waiting.outstanding);
    due(own.waiting.deadline);
    if (own.waiting.kind != engine::Waiting::Kind::goal) return;
    const auto& goal =
        *std::get<config::action::Wait>(core_.house->blocks[own.path.back().block].actions[own.path.back().at].what)
             .goal;
    if (goal.test) memories(*goal.test, own.waiting.memories);
  }

  void instance(engine::InstanceId id) {
    const engine::Instance& own = core_.state.instances[id];
    const config::Rule& rule = core_.rule_of(id);
    value(own.item);
    add(own.verdict);
    add(own.is_set);
    add(own.line);
    value(own.wanted);
    due(own.manual_until);
    if (rule.when) memories(*rule.when, own.memories);
    for (const Test& each : rule.tracked) memories(each, own.memories);
    for (std::size_t at = 0; at < rule.lines.size(); ++at) {
      if (rule.lines[at].when) memories(*rule.lines[at].when, own.memories);
      add(own.memories[rule.memories + at].output);
    }
    for (const Value& each : own.variables) value(each);
    add(own.queue.size());
    for (const engine::Firing& firing : own.queue) {
      timeless(firing.trigger);
      origin(firing.origin);
    }
    for (const engine::Change& change : own.changes) {
      if (change.decided != core_.state.entities[change.entity].decided) continue;
      add(change.entity);
      value(change.setting);
      value(change.back);
      add(change.fate);
    }
    for (const engine::Run& run : own.runs) {
      add(run.part);
      timeless(run.firing.trigger);
      origin(run.firing.origin);
      for (const Value& each : run.overruled) value(each);
      if (minds_start_) age(run.started);
      for (const engine::Task& each : run.tasks) task(each);
    }
    timer({engine::Watcher::Kind::instance, id});
  }

  const engine::Core& core_;
  const Cone& cone_;
  bool minds_start_ = false;
  bool minds_actor_ = false;
  bool minds_origin_ = false;
  std::uint64_t hash_ = 0;
  std::vector<engine::Sequence> marks_;
};

}  // namespace

std::uint64_t print_of_state(const engine::Core& core, const Cone& cone) { return Printer{core, cone}.all(); }

}  // namespace lamplighter::rehearse

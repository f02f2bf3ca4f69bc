// Whose doing a report is: an unconfirmed command's, the aftermath of the latest one, or somebody else's.

#include <algorithm>
#include <span>

#include "engine/devices/commands.hpp"
#include "engine/devices/delivery.hpp"
#include "model/attributes.hpp"

namespace lamplighter::engine {
namespace {

/// How long a device must have been silent, where it should be and elsewhere, before it counts as settled. A bulb may
/// report only every ten seconds. One that travels for long gets a share of that time instead.
constexpr Millis kQuietAtTarget = 3 * expr::kSecond;
constexpr Millis kQuietAstray = 15 * expr::kSecond;

Value starting_point(const Facts& facts) {
  Value from = Value::object({{"state", facts.current()}});
  for (const std::string_view name : config::kSettableAttributes) {
    if (facts.attributes[name].is_number())
      from.as_object().set(name, name == "brightness" && !facts.is_on() ? Value{0} : facts.attributes[name]);
  }
  return expr::freeze(std::move(from));
}

bool is_between(const Aftermath& command, std::string_view name, double value, double target) {
  if (!command.from[name].is_number()) return true;
  const double from = command.from[name].as_number();
  const double earlier = command.earlier[name].is_number() ? command.earlier[name].as_number() : from;
  const auto [low, high] = std::minmax({from, earlier, target});
  const double slack = config::attribute_named(name).slack;
  return value >= low - slack && value <= high + slack;
}

/// A slow device may report the command before this one after its bridge has echoed both.
bool may_be_late(const Aftermath& command, const Occurrence& report) {
  return command.overtakes && report.after.value.is_bool() && !same_data(command.setting["state"], report.after.value);
}

bool is_state_on_its_way(const Aftermath& command, const Occurrence& report, Millis now) {
  const Value& asked = command.setting["state"];
  const Facts& after = report.after;
  if (same_data(report.before.value, after.value) || same_data(asked, after.value) || after.is_moving()) return true;
  if (may_be_late(command, report)) return true;
  if (asked.is_number() && after.value.is_number())
    return after.is_near(command.setting) || is_between(command, "state", after.value.as_number(), asked.as_number());
  // A cover's state follows its position, and a colour or a speed may switch a device on.
  if (attribute_differs(report.before, after, "position")) return true;
  if (asked.is_null()) return after.is_on() && !Facts::is_on(command.from["state"]);
  return now < command.arrives_at && same_data(command.from["state"], after.value);
}

bool is_on_its_way(const Aftermath& command, const Occurrence& report, Millis now) {
  if (is_stop(command.setting)) return true;
  const Value& asked = command.setting["state"];
  const auto fits = [&](std::string_view name) {
    if (!attribute_differs(report.before, report.after, name)) return true;
    const Value& shown = report.after.attributes[name];
    Value target = command.setting[name];
    if (name == "position" && target.is_null() && asked.is_bool()) target = asked.as_bool() ? 100 : 0;
    // A mode brings its setpoint, and a colour its temperature. Only being switched brings a lamp another level.
    if (target.is_null()) return name != "brightness" || !same_data(command.from["state"], report.after.value);
    if (target.is_number() && shown.is_number())
      return is_between(command, name, shown.as_number(), target.as_number());
    return name == "color" || same_data(target, shown);
  };
  return is_state_on_its_way(command, report, now) && std::ranges::all_of(config::kSettableAttributes, fits);
}

/// A radiator valve that sleeps may take minutes to say how it has rounded a setpoint.
bool is_late_rounding(const Aftermath& command, const Occurrence& report) {
  const auto is_rounded = [&](std::string_view name) {
    return !attribute_differs(report.before, report.after, name) ||
           (command.setting[name].is_number() && same_data(report.before.attributes[name], command.setting[name]));
  };
  return same_data(report.before.value, report.after.value) && report.after.has(command.setting) &&
         std::ranges::all_of(config::kSettableAttributes, is_rounded);
}

/// Whether a device is still on the way on which an automation or a `call` has sent it. Hubs tell only at first.
bool carries_on(const Occurrence& report, Millis travel, Millis wall) {
  const Facts& before = report.before;
  const Millis gap = before.is_moving() ? travel : std::max(kQuietAtTarget, travel / 10);
  return (before.changed_by == Actor::automation || before.changed_by == Actor::call) && travel > 0 &&
         wall - before.changed_at <= gap &&
         (same_data(before.value, report.after.value) || before.is_moving() ||
          attribute_differs(before, report.after, "position"));
}

template <class Command>
void put_down_to(const Command& command, Occurrence& report, Step& step) {
  report.by = command.by;
  report.echoed = command.setting;
  report.uncommanded = false;
  step.stem_from(command.origin);
}

}  // namespace

void Commands::begin_aftermath(EntityId entity, const Pending& sent) {
  const Millis travel = seconds_in(entities_.detail(entity, "travel"));
  if (travel == 0) return;
  if (is_stop(sent.setting) && entities_.facts(entity).is_moving())
    rows_.edit(entity).stops_until = clock_.now() + expr::kSecond;
  std::vector<Aftermath>& latest = rows_.edit(entity).aftermath;
  const Millis arrives_at = clock_.now() + seconds_in(sent.setting["transition"]);
  const bool is_open = !latest.empty() && clock_.now() <= latest.front().until;
  const bool overtakes =
      is_open && entities_.spec(entity).partner != kNone && !entities_.facts(entity).is_moving() &&
      sent.setting["state"].is_bool() && !latest.front().is_repeated &&
      (latest.front().overtakes || !same_data(latest.front().setting["state"], sent.setting["state"]));
  Value earlier = is_open ? latest.front().from : Value{};
  latest = {{sent.setting, starting_point(entities_.facts(entity)), std::move(earlier), sent.by, sent.origin,
             arrives_at, arrives_at + std::max(kQuietAtTarget, travel / 10)}};
  latest.front().overtakes = overtakes;
}

void Commands::match_echo(Occurrence& report) {
  const CommandState& own = rows_[report.subject];
  const bool differs = settings_differ(report.before, report.after);
  if (differs && clock_.now() <= own.called_until) step_.stem_from(own.call_origin);
  if (!report.after.available) {
    if (!own.unconfirmed.empty() && report.after.has(own.unconfirmed.front().setting))
      match_unconfirmed(report, differs);
    return;
  }
  report.uncommanded = differs;
  const bool is_answer = !own.unconfirmed.empty() && match_unconfirmed(report, differs);
  if (!own.aftermath.empty()) follow_aftermath(report, differs, is_answer);
  if (report.uncommanded && !report.is_attested &&
      carries_on(report, seconds_in(entities_.detail(report.subject, "travel")), clock_.wall()))
    report.by = report.before.changed_by;
}

bool Commands::match_unconfirmed(Occurrence& report, bool differs) {
  const EntityId entity = report.subject;
  const std::vector<Pending>& unconfirmed = rows_[entity].unconfirmed;
  // A report that changes nothing may be from before any command, so it can only answer the oldest.
  const bool has_come_to_rest = report.before.is_moving() && !report.after.is_moving();
  // That is the answer to a stop, and not to what was sent straight after it.
  if (has_come_to_rest && clock_.now() <= std::exchange(rows_.edit(entity).stops_until, kLongAgo)) return false;
  const auto last = differs || has_come_to_rest ? unconfirmed.end() : unconfirmed.begin() + 1;
  auto echoed = std::find_if(unconfirmed.begin(), last,
                             [&](const Pending& sent) { return report.is_result || report.after.has(sent.setting); });
  // A motor comes to rest once, however many orders it got on the way.
  for (auto later = echoed; has_come_to_rest && later != last && later->is_answered; ++later) {
    if (report.after.has(later->setting)) echoed = later;
  }
  if (echoed != last) {
    put_down_to(*echoed, report, step_);
    confirm(entity, static_cast<std::size_t>(echoed - unconfirmed.begin()));
    return true;
  }
  // A light on its way to a level reports the levels in between.
  const Value& asked = unconfirmed.front().setting["state"];
  // So does a cover, which is open from the start of opening to the end of closing.
  const bool is_travelling = report.after.is_moving() || attribute_differs(report.before, report.after, "position") ||
                             (asked.is_null() && report.after.is_on()) ||
                             (entities_.is_of_class(entity, "cover") && report.after.is_on() &&
                              same_data(report.before.value, report.after.value));
  const bool is_on_course =
      is_travelling || same_data(asked.is_null() ? report.before.value : asked, report.after.value);
  if (is_on_course && !(differs && report.is_attested)) {
    Pending& sent = rows_.edit(entity).unconfirmed.front();
    put_down_to(sent, report, step_);
    // It has been delivered, even if the device rounds it or stops short.
    if (differs && report.before.available) sent.delivery = std::max(sent.delivery, Delivery::perishable);
    return true;
  }
  // Somebody has done something else since, and a retry would undo it.
  for (Pending& sent : rows_.edit(entity).unconfirmed) sent.retries = differs ? 0 : sent.retries;
  return false;
}

void Commands::note_answer(EntityId entity, const Value& setting, bool is_result) {
  std::vector<Pending>& unconfirmed = rows_.edit(entity).unconfirmed;
  // Answers come in order. One for another setting is for a command that is over.
  const auto next = std::ranges::find(unconfirmed, false, &Pending::is_answered);
  if (next == unconfirmed.end() || !same_data(next->setting, setting)) return;
  next->is_answered = true;
  const std::size_t waiting = unconfirmed.size();
  if (is_result) confirm(entity, static_cast<std::size_t>(next - unconfirmed.begin()));
  confirm_answered(entity, entities_.facts(entity));
  schedule(entity);
  if (unconfirmed.size() == waiting) return;
  rows_.edit(entity).in_doubt = false;
  publish_change_of_course(entity);
}

void Commands::confirm_answered(EntityId entity, const Facts& facts) {
  const std::vector<Pending>& unconfirmed = rows_[entity].unconfirmed;
  while (!unconfirmed.empty() && unconfirmed.front().is_answered && facts.has(unconfirmed.front().setting))
    confirm(entity, 0);
  if (!is_done_with_all(entity, facts)) return;
  // The echoes of the earlier ones may still be on their way, but not for long.
  for (Pending& earlier : std::span{rows_.edit(entity).unconfirmed}.first(unconfirmed.size() - 1))
    earlier.expires = std::min(earlier.expires, clock_.now() + kQuietAtTarget);
}

bool Commands::is_done_with_all(EntityId entity, const Facts& facts) const {
  const std::vector<Pending>& unconfirmed = rows_[entity].unconfirmed;
  return !unconfirmed.empty() && unconfirmed.back().is_answered && facts.has(unconfirmed.back().setting);
}

void Commands::follow_aftermath(Occurrence& report, bool differs, bool is_answer) {
  const EntityId entity = report.subject;
  const Millis now = clock_.now();
  if (!is_answer && !differs && report.before.is_moving() == report.after.is_moving()) return note_repeat(report);
  std::vector<Aftermath>& latest = rows_.edit(entity).aftermath;
  Aftermath& command = latest.front();
  const bool is_open = now <= command.until;
  if (!is_answer) {
    const bool is_own = is_open ? is_on_its_way(command, report, now) : differs && is_late_rounding(command, report);
    if (!is_own || (differs && report.is_attested)) return latest.clear();
    put_down_to(command, report, step_);
    if (!is_open) return;
  }
  command.has_moved |= differs || report.after.is_moving();
  command.is_astray = !report.after.has(command.setting);
  command.has_arrived |= !command.is_astray;
  const Millis travel = seconds_in(entities_.detail(entity, "travel"));
  const bool is_far = command.is_astray && !may_be_late(command, report);
  command.until = std::max(now, command.arrives_at) + (report.after.is_moving() ? travel
                                                       : is_far                 ? std::max(kQuietAstray, travel / 4)
                                                                : std::max(kQuietAtTarget, travel / 10));
}

void Commands::note_repeat(const Occurrence& report) {
  const Aftermath& command = rows_[report.subject].aftermath.front();
  if (entities_.spec(report.subject).partner != kNone && report.reported && clock_.now() <= command.until &&
      command.has_arrived && !command.overtakes && !command.is_repeated)
    rows_.edit(report.subject).aftermath.front().is_repeated = true;
}

void Commands::settle(EntityId entity) {
  const CommandState& own = rows_[entity];
  if (own.aftermath.empty() || !own.aftermath.front().is_astray || !startup_.has_reached(own.aftermath.front().until))
    return;
  rows_.edit(entity).aftermath.front().is_astray = false;
  const Aftermath command = own.aftermath.front();
  const Facts& facts = entities_.facts(entity);
  if (facts.is_near(command.setting) && command.has_moved && !own.unconfirmed.empty()) {
    confirm(entity, own.unconfirmed.size() - 1);
    return publish_change_of_course(entity);
  }
  if (!command.has_arrived || !facts.available || facts.is_moving() || facts.is_near(command.setting)) return;
  rows_.edit(entity).aftermath.clear();
  Occurrence change{.subject = entity, .uncommanded = true, .taken_for = command.by, .before = facts, .after = facts};
  Value asked = expr::working_copy(facts.attributes.is_null() ? expr::freeze(Value::object()) : facts.attributes);
  for (const auto& [name, value] : command.setting.members()) {
    if (name.as_text() == "state") change.before.value = value;
    if (config::attribute_named(name.as_text()).is_settable) asked.as_object().set(name, value);
  }
  change.before.attributes = expr::freeze(std::move(asked));
  yield(entity);
  entities_.commit(change, facts.changed_at);
  publisher_.publish(std::move(change));
}

}  // namespace lamplighter::engine

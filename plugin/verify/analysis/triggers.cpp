#include "verify/analysis/triggers.hpp"

#include "expr/convert.hpp"
#include "expr/json.hpp"
#include "model/time/timed_options.hpp"
#include "verify/analysis/operations.hpp"

namespace lamplighter::verify {

using config::Condition;
using config::Event;

void Triggers::length(const config::Field& duration, const Setting& setting) {
  if (!duration.is_given()) return;
  const Flow value = ledger_.exactly(expressions_.of(duration, setting), "a duration");
  const Flow lengths =
      fold({&value, 1}, [&](std::span<const Value> each) { return config::duration_of(duration, each[0]); });
  if (!lengths.constants.empty())
    ledger_.conduct().lengths[&duration] = expr::to_integer(lengths.constants[0].as_number());
  if (value.constants.size() > 1 || !value.is_listed()) ledger_.doubt("a duration that can change while it counts");
}

void Triggers::timetable(const config::Timing& timing, config::Timed what, const Setting& setting) {
  const auto value_of = [&](const config::Field& field) {
    const Flow value = ledger_.exactly(expressions_.of(field, setting), "a time");
    if (value.constants.size() > 1 || !value.is_listed()) ledger_.doubt("a time of day that can change");
    return value.constants.empty() ? Value::unknown() : value.constants.front();
  };
  try {
    const std::optional<config::Schedule> schedule = config::schedule_of(ledger_.house, timing, what, value_of);
    if (!schedule) return;
    if (schedule->goes_by_sun() && !ledger_.house.location)
      return ledger_.doubt("sun times, as only a hub knows the house's place");
    const Millis late = timing.late.is_given()
                            ? std::max(config::duration_of(timing.late, value_of(timing.late)), expr::kSecond)
                            : std::max(schedule->period, config::kUsualLateness);
    ledger_.conduct().timetables[&timing] = {&timing, *schedule, what == config::Timed::window, late};
  } catch (const expr::Error&) {
    ledger_.doubt("a time of day that may be wrong");
  }
}

void Triggers::test(const Condition& condition, const Setting& setting) {
  ledger_.place = condition.place;
  if (condition.kind == Condition::Kind::expression) ledger_.truth(expressions_.of(condition.index, setting));
  if (condition.kind == Condition::Kind::rule) ledger_.conduct().reads.insert({Part::Kind::rule, condition.index});
  if (condition.timing) timetable(*condition.timing, config::Timed::window, setting);
  if (condition.event) listen(*condition.event, setting);
  for (const config::Field* each : condition.option ? condition.option->fields() : std::vector<const config::Field*>{})
    length(*each, setting);
  for (const Condition& part : condition.parts) test(part, setting);
}

namespace {

/// Notes the words that an event waits for, and takes those for an absence out of `wanted`.
void note_words_of(Ledger& ledger, const Event& event, Flow& wanted) {
  // These are matched by their meaning, so they are no sign of what type the subject has.
  std::erase_if(wanted.constants, [&](const Value& each) {
    const bool is_absence = each.is_string() && config::is_absence_word(each.as_text());
    for (const Value& entity : subjects_of(ledger, event).constants)
      ledger.conduct().interests[{{Part::Kind::entity, entity.as_entity()}}].minds_absence |= is_absence;
    return is_absence || each.is_container();
  });
  for (const Value& entity : subjects_of(ledger, event).constants) {
    for (const Value& word : wanted.constants) {
      if (word.is_string())
        ledger.conduct().interests[{{Part::Kind::entity, entity.as_entity()}}].words.emplace(word.as_text());
    }
  }
}

}  // namespace

void Triggers::filter(const Event& event, const Flow& values, const Setting& setting) {
  const config::EventOptions& options = event.options();
  for (const config::Field* field :
       {event.from ? &*event.from : nullptr, event.to ? &*event.to : nullptr, &options.above, &options.below}) {
    if (field == nullptr || !field->is_given()) continue;
    Flow wanted = ledger_.settled_deeply(expressions_.of(*field, setting));
    wanted.add(wanted.content());
    note_words_of(ledger_, event, wanted);
    const Usages before = ledger_.usages;
    binary_flow(ledger_,
                field == &options.above   ? expr::Op::greater
                : field == &options.below ? expr::Op::less
                                          : expr::Op::equal,
                values, wanted);
    const auto is_state_word = [](const Value& each) {
      return each.is_string() && config::parse_state_word(each.as_text());
    };
    if (wanted.is_listed() && std::ranges::all_of(wanted.constants, is_state_word)) ledger_.usages = before;
    for (const Term& term : values.terms) {
      ledger_.ask(term, "decimal", [](const Value& value) {
        return value.is_string() ? expr::parse_decimal(value.as_text()).has_value() : value.is_number();
      });
      for (const Value& each :
           field == &options.above || field == &options.below ? std::vector<Value>{} : wanted.constants)
        ledger_.ask(term, "is " + expr::to_json(each),
                    [each](const Value& value) { return expr::to_text(value) == expr::to_text(each); });
    }
  }
}

void Triggers::follow(const Event& event, const Setting& setting) {
  Conduct& conduct = ledger_.conduct();
  for (const config::Subject& subject : event.subjects) {
    const bool is_value = subject.variable != kNone && !ledger_.house.variables[subject.variable].is_entity_list();
    if (is_value) continue;
    const Flow named = subject.variable != kNone ? ledger_.read({{Part::Kind::variable, subject.variable}})
                                                 : expressions_.of(subject.entities, setting);
    const Targets targets = targets_of(ledger_, named, setting.prefix);
    if (targets.is_open) ledger_.doubt("devices that the house does not name");
    for (const EntityId each : targets.entities) {
      ledger_.store(cell_of(subject), {Value::entity(each)});
      conduct.reads.insert({Part::Kind::entity, each});
      Interest& interest = conduct.interests[{{Part::Kind::entity, each}}];
      interest.is_heard = true;
      interest.minds_writes |= event.kind == Event::Kind::written;
    }
  }
  if (event.by) mind_actors(ledger_, event);
  const Flow values = values_of(ledger_, event);
  filter(event, values, setting);
  if (event.options().with_attributes) ledger_.doubt("every change of a hub's attributes");
  if (event.options().data.is_given()) ledger_.doubt("the data that comes with a report");
  if (event.kind != Event::Kind::changed || event.to || event.options().has_range()) return;
  const bool is_of_variable = std::ranges::any_of(event.subjects, [&](const config::Subject& each) {
    return each.variable != kNone && !ledger_.house.variables[each.variable].is_entity_list();
  });
  for (const Term& term : values.terms) {
    conduct.interests[term.source].is_followed = true;
    const auto is_subject = [&](const config::Subject& each) {
      return term.source.part == Part{Part::Kind::variable, each.variable};
    };
    if (is_of_variable && (!term.formula.empty() || std::ranges::none_of(event.subjects, is_subject)))
      ledger_.doubt("every change of a value that is worked out from " + ledger_.ranges.name_of(term.source.part));
  }
}

void Triggers::listen(const Event& event, const Setting& setting) {
  Conduct& conduct = ledger_.conduct();
  const config::EventOptions& options = event.options();
  ledger_.place = event.place;
  conduct.events.insert(&event);

  switch (event.kind) {
    case Event::Kind::changed:
    case Event::Kind::reported:
    case Event::Kind::written: follow(event, setting); break;
    case Event::Kind::at:
    case Event::Kind::cron: timetable(*event.timing, config::Timed::times, setting); break;
    case Event::Kind::every: timetable(*event.timing, config::Timed::period, setting); break;
    case Event::Kind::start:
      if (event.adapter == kNone) break;
      [[fallthrough]];
    case Event::Kind::named:
    case Event::Kind::hub_trigger:
      conduct.reads.insert(part_of(event));
      if (!options.data.is_constant()) ledger_.doubt("a filter on data that is worked out");
      break;
    case Event::Kind::mqtt:
      if (options.data.is_given() || event.name.find_first_of("+#") != std::string::npos)
        ledger_.doubt("every MQTT message");
      break;
    case Event::Kind::request: ledger_.doubt("requests"); break;
    case Event::Kind::becomes: ledger_.truth(expressions_.of(options.test, setting)); break;
  }
  length(options.duration, setting);
  if (options.filter == kNone) return;
  Flow trigger;
  trigger.is_trigger = true;
  trigger.events = {&event};
  ledger_.store(cell_of(setting.owner, {config::Slot::Kind::trigger}), trigger);
  ledger_.truth(expressions_.of(options.filter, setting));
}

}  // namespace lamplighter::verify

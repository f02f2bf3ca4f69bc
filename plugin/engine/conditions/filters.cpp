#include "engine/conditions/filters.hpp"

#include <algorithm>

#include "engine/state/words.hpp"
#include "model/readings.hpp"

namespace lamplighter::engine {
namespace {

/// `to: on` matches a binary state that is true, and `to: 5` the text "5".
bool is_meant(const Value& wanted, const Value& value) {
  if (wanted.type() == value.type() || wanted.is_container() || value.is_container() || value.is_absent())
    return same_data(wanted, value);
  if (value.is_bool()) return wanted.is_string() && config::parse_state_word(wanted.as_text()) == value.as_bool();
  return expr::to_text(wanted) == expr::to_text(value);
}

/// A sensor whose first word is that it has seen something has news. What can be commanded may have been on for long.
bool is_first_detection(const Entities& entities, const Occurrence& occurrence) {
  const auto is_of_class = [&](const char* name) { return entities.is_of_class(occurrence.subject, name); };
  return occurrence.kind == Occurrence::Kind::entity && occurrence.reported && occurrence.echoed.is_null() &&
         occurrence.after.value.is_bool() && occurrence.after.value.as_bool() &&
         std::ranges::none_of(std::array{"light", "switch", "lock", "cover", "valve", "fan", "media_player"},
                              is_of_class);
}

/// A list is any of its items, or else itself.
expr::Items choices_of(Evaluation& evaluation, const std::optional<config::Field>& filter) {
  if (!filter) return {};
  const Value wanted = evaluation.data(*filter);
  expr::Items choices = wanted.items();
  choices.push_back(wanted);
  return choices;
}

Value as_number(const Value& value) {
  const std::optional<double> parsed = value.is_string() ? expr::parse_decimal(value.as_text()) : std::nullopt;
  return value.is_number() ? value : parsed ? Value{*parsed} : Value::unknown();
}

}  // namespace

bool has_data(const Value& wanted, const Value& data) {
  // A code that is not set must not let in whoever gives none.
  if (wanted.is_absent()) return false;
  if (wanted.is_object()) {
    return data.is_object() && std::ranges::all_of(wanted.members(), [&](const expr::Member& each) {
             return has_data(each.value, data[each.key.as_text()]);
           });
  }
  return is_meant(wanted, data) ||
         std::ranges::any_of(wanted.items(), [&](const Value& each) { return has_data(each, data); });
}

ChangeFilter::ChangeFilter(Evaluation& evaluation, const config::Event& event, const config::Subject& subject,
                           EntityId entity)
    : entities_{evaluation.in.entities},
      event_{event},
      subject_{subject},
      entity_{entity},
      is_entity_state_{entity != kNone && (subject.attribute.empty() || subject.attribute == "state")},
      from_{choices_of(evaluation, event.from)},
      to_{choices_of(evaluation, event.to)} {
  if (!event.given_options) return;
  const auto limit = [&](const config::Field& field, double otherwise) {
    return field.is_given() ? as_number(evaluation.data(field)) : Value{otherwise};
  };
  above_ = limit(event.options().above, -HUGE_VAL);
  below_ = limit(event.options().below, HUGE_VAL);
}

Value ChangeFilter::followed(const Facts& facts) const {
  const std::string& attribute = subject_.attribute;
  if (attribute.empty() || attribute == "state") return facts.value;
  if (facts.value.is_unknown() && facts.attributes.is_null()) return Value::unknown();
  if (attribute == "available") return facts.available;
  if (attribute == "reachable") return facts.is_reachable();
  if (attribute == "changed_at") return facts.changed_at == 0 ? Value::unknown() : Value{facts.changed_at};

  if (attribute == "brightness" && facts.value.is_bool() && !facts.value.as_bool()) return 0;
  const Value* value = &facts.attributes[attribute];
  for (const std::string& member : subject_.path) value = &(*value)[member];
  return value->is_null() ? Value::unknown() : *value;
}

bool ChangeFilter::has_value(const Facts& facts) const {
  return facts.available || (facts.is_stateless && !is_entity_state_ && entity_ != kNone) ||
         subject_.attribute == "available" || subject_.attribute == "reachable";
}

bool ChangeFilter::is_at(const Value& wanted, const Facts& facts, const Value& value) const {
  if (is_entity_state_ && wanted.is_string() && same_data(value, facts.value)) {
    if (const Value verdict = was_last_in_state(facts, class_of(entities_, entity_), wanted.as_text());
        verdict.is_bool())
      return verdict.as_bool();
  }
  return is_meant(wanted, value);
}

bool ChangeFilter::is_at_any(const expr::Items& filter, const Facts& facts) const {
  const Value value = followed(facts);
  return std::ranges::any_of(filter, [&](const Value& each) { return is_at(each, facts, value); });
}

bool ChangeFilter::names_absence(const expr::Items& filter, const Facts& facts) const {
  return !facts.available && std::ranges::any_of(filter, [&](const Value& each) {
    // A variable has only one way of having no value.
    return each.is_string() &&
           (entity_ == kNone ? config::is_absence_word(each.as_text()) : each.as_text() == absence_of(facts));
  });
}

bool ChangeFilter::is_in_range(const Value& value) const {
  const Value number = as_number(value);
  return number.is_number() && above_.is_number() && below_.is_number() && number.as_number() > above_.as_number() &&
         number.as_number() < below_.as_number();
}

bool ChangeFilter::comes_from(const Occurrence& change) const {
  if (!event_.from || is_at_any(from_, change.before)) return true;
  // From `closed` to `open` is by way of `opening`.
  const Value& start = change.before.attributes["moved_from"];
  return event_.to && is_entity_state_ && start.is_string() &&
         std::ranges::any_of(from_, [&](const Value& each) { return same_data(each, start); });
}

/// From `playing` to `paused` is a change only to an event that has one of those words.
bool ChangeFilter::changes_word(const Occurrence& change) const {
  const auto [entered, left] =
      event_.to ? std::tie(change.after, change.before) : std::tie(change.before, change.after);
  return is_entity_state_ &&
         std::ranges::any_of(event_.to ? to_ : from_, [&, &entered = entered, &left = left](const Value& each) {
           return is_at(each, entered, entered.value) && !is_at(each, left, left.value);
         });
}

bool ChangeFilter::takes_change(const Occurrence& change) const {
  const Value from = followed(change.before);
  const Value to = followed(change.after);
  if (from.is_unknown() && !(subject_.attribute.empty() && is_first_detection(entities_, change))) return false;
  const bool has_moved_off = absence_of(change.before) != absence_of(change.after);
  const bool was_absent = has_moved_off && names_absence(from_, change.before);
  if (has_moved_off && names_absence(to_, change.after)) {
    return !names_absence(to_, change.before) &&
           (!event_.from || was_absent || (change.before.available && comes_from(change)));
  }
  if (!has_value(change.after) || to.is_unknown()) return false;
  if (event_.options().has_range()) return as_number(from).is_number() && !is_in_range(from) && is_in_range(to);
  if (event_.to && !is_at_any(to_, change.after)) return false;
  return was_absent || ((!same_data(from, to) || changes_word(change)) && comes_from(change));
}

bool ChangeFilter::takes_value(const Facts& facts, const Value& value) const {
  return !event_.to || std::ranges::any_of(to_, [&](const Value& each) { return is_at(each, facts, value); });
}

Truth ChangeFilter::still_holds(const Facts& facts, const Value& value) const {
  if (value.is_unknown()) return expr::truth_from(names_absence(to_, facts));
  if (!has_value(facts)) return names_absence(from_, facts) ? Truth::no : Truth::unknown;
  if (event_.options().has_range()) return expr::truth_from(is_in_range(followed(facts)));
  if (event_.to) return expr::truth_from(is_at_any(to_, facts) && same_data(followed(facts), value));
  return expr::truth_from(event_.from ? !is_at_any(from_, facts) : same_data(followed(facts), value));
}

}  // namespace lamplighter::engine

#include "engine/conditions/literal_filter.hpp"

#include <algorithm>

#include "engine/state/words.hpp"

namespace lamplighter::engine {
namespace {

/// NaN if it is none.
double number_in(const Value& value) {
  if (value.is_number() || value.is_bool()) return expr::to_number(value);
  return (value.is_string() ? expr::parse_decimal(value.as_text()) : std::nullopt).value_or(NAN);
}

}  // namespace

LiteralFilter::LiteralFilter(Evaluation& evaluation, const config::Event& event, const config::Subject& subject,
                             EntityId entity)
    : evaluation_{evaluation}, event_{event}, subject_{subject}, entity_{entity} {}

Value LiteralFilter::followed(const Facts& facts) const {
  if (subject_.attribute == "hub_state") return hub_state_of(facts, class_of(evaluation_.in.entities, entity_));
  Value value = hub_attributes_of(facts);
  for (const std::string& member : subject_.path) value = value[member];
  return value;
}

bool LiteralFilter::is_among(const std::optional<config::Field>& filter, const Value& value) const {
  if (!filter) return true;
  const Value wanted = evaluation_.data(*filter);
  const auto is_it = [&](const Value& each) { return same_data(each, value); };
  return wanted.is_array() ? std::ranges::any_of(wanted.items(), is_it) : is_it(wanted);
}

bool LiteralFilter::is_in_range(const Value& value) const {
  const config::EventOptions& options = event_.options();
  const double number = number_in(value);
  return (!options.above.is_given() || number > number_in(evaluation_.data(options.above))) &&
         (!options.below.is_given() || number < number_in(evaluation_.data(options.below)));
}

bool LiteralFilter::takes_change(const Occurrence& change) const {
  // What a hub lists when it is first heard has been so for any time.
  if (change.before.value.is_unknown() && change.before.attributes.is_null() && !change.reported) return false;
  const Value from = followed(change.before);
  const Value to = followed(change.after);
  if (event_.options().has_range()) return !is_in_range(from) && is_in_range(to);
  const bool differs =
      !same_data(from, to) || (event_.options().with_attributes &&
                               !same_data(hub_attributes_of(change.before), hub_attributes_of(change.after)));
  return differs && is_among(event_.from, from) && is_among(event_.to, to);
}

Truth LiteralFilter::still_holds(const Facts& facts, const Value& change) const {
  if (is_cut_off(facts)) return Truth::unknown;
  const Value value = followed(facts);
  if (event_.options().has_range()) return expr::truth_from(is_in_range(value));
  return expr::truth_from(event_.from && !event_.to ? !same_data(value, change["from"])
                                                    : same_data(value, change["to"]));
}

Value LiteralFilter::whole(const Facts& facts) const {
  const Entities& entities = evaluation_.in.entities;
  return Value::object({{"id", config::split_id(entities[entity_].id).native},
                        {"state", hub_state_of(facts, class_of(entities, entity_))},
                        {"attributes", hub_attributes_of(facts)},
                        {"changed_at", hub_changed_at(facts)}});
}

}  // namespace lamplighter::engine

#include "rehearse/cone.hpp"

#include <algorithm>
#include <functional>

#include "engine/messages.hpp"
#include "expr/convert.hpp"
#include "model/readings.hpp"

namespace lamplighter::rehearse {
namespace {

using config::Footprint;
using config::House;
using config::kNone;
using config::Thing;
using expr::Value;
using Kind = Thing::Kind;
using Input = Cone::Input;

class Widener {
 public:
  explicit Widener(const House& house) : house_{house} {
    for (config::RuleId id = 0; id < house.rules.size(); ++id) {
      const Footprint found = config::footprint_of_rule(house, id);
      for (const Thing& thing : found.writes) writers_.emplace(thing, id);
      if (found.is_open || found.aims_anywhere) open_.push_back({Kind::rule, id});
    }
    for (const config::GroupId id : house.open_groups) add_group(id);
  }

  Cone widen(const Thing& start) {
    for (open_.push_back(start); !open_.empty();) {
      const Thing thing = std::move(open_.back());
      open_.pop_back();
      if (seen_.insert(thing).second) take(thing);
    }
    return std::move(cone_);
  }

 private:
  void add(Footprint found) {
    Footprint& all = cone_.footprint;
    open_.insert(open_.end(), found.reads.begin(), found.reads.end());
    for (config::EntityId id = 0; found.is_open && !all.is_open && id < house_.entities.size(); ++id)
      open_.push_back({Kind::entity, id});
    all.reads.merge(found.reads);
    all.writes.merge(found.writes);
    all.handed_on.merge(found.handed_on);
    all.loose_members.merge(found.loose_members);
    all.programs.merge(found.programs);
    std::ranges::move(found.mentions, std::back_inserter(all.mentions));
    std::ranges::move(found.events, std::back_inserter(all.events));
    std::ranges::move(found.tests, std::back_inserter(all.tests));
    std::ranges::move(found.actions, std::back_inserter(all.actions));
    all.is_open |= found.is_open;
    all.reads_clock |= found.reads_clock;
    all.draws |= found.draws;
  }

  void add_group(config::GroupId id) {
    const config::Group& group = house_.groups[id];
    if (!groups_.insert(id).second) return;
    if (group.members != kNone) open_.push_back({Kind::variable, group.members});
    add(config::footprint_of_program(house_, group.never));
    cone_.minds_order |= group.same || group.replaces;
    cone_.gap = std::max(cone_.gap, group.gap);
  }

  void take(const Thing& thing) {
    for (auto [writer, end] = writers_.equal_range(thing); writer != end; ++writer)
      open_.push_back({Kind::rule, writer->second});
    if (thing.kind == Kind::rule) {
      cone_.rules.insert(thing.index);
      Footprint found = config::footprint_of_rule(house_, thing.index);
      // A write to something else may be refused, and the rule may then go another way.
      for (const Thing& written : found.writes) {
        if (written.kind == Kind::entity && !house_.entities[written.index].groups.empty()) open_.push_back(written);
      }
      add(std::move(found));
    } else if (thing.kind == Kind::variable) {
      cone_.variables.insert(thing.index);
      add(config::footprint_of_variable(house_, thing.index));
      for (const config::GroupId id : house_.variables[thing.index].groups) add_group(id);
    } else if (thing.kind == Kind::entity) {
      const config::Entity& entity = house_.entities[thing.index];
      cone_.entities.insert(thing.index);
      if (entity.partner != kNone) open_.push_back({Kind::entity, entity.partner});
      for (const config::GroupId id : entity.groups) add_group(id);
    }
  }

  const House& house_;
  std::multimap<Thing, config::RuleId> writers_;
  std::set<Thing> seen_;
  std::set<config::GroupId> groups_;
  std::vector<Thing> open_;
  Cone cone_;
};

expr::Millis period_of(const config::Timing& timing, bool is_beat) {
  const auto is_sun = [](const config::Field& time) {
    return time.value.is_string() && config::parse_time(time.value.as_text()).sun;
  };
  const auto is_monthly = [](const Value& day) { return day.as_text().find(' ') != std::string_view::npos; };
  if (timing.cron || timing.dates.is_given() || !timing.days.is_constant() ||
      std::ranges::any_of(timing.days.value.items(), is_monthly))
    return engine::kNever;
  if (is_beat) {
    const expr::Millis beat = expr::to_integer(expr::to_number(timing.times[0].value));
    if (beat <= 0 || expr::kDay % beat != 0) return engine::kNever;
    if (!timing.days.is_given()) return beat;
  } else if (std::ranges::any_of(timing.times, is_sun)) {
    return engine::kNever;
  }
  return timing.days.is_given() ? 7 * expr::kDay : expr::kDay;
}

/// Nothing if a part of it is worked out while running.
std::optional<config::Schedule> fixed_window(const House& house, const config::Timing& timing) {
  if (!timing.filter || timing.offset.is_given() || !std::ranges::all_of(timing.times, &config::Field::is_constant))
    return std::nullopt;
  config::Schedule window{.house = &house, .days = *timing.filter};
  for (const config::Field& field : timing.times) {
    const Value times = config::to_key_type(config::Is::texts, {}, field.value);
    for (const Value& time : times.items()) window.times.push_back(config::parse_time(time.as_text()));
  }
  return window;
}

bool reads_clock(const Footprint& all) {
  const auto is_time = [](const std::string& member) { return member.ends_with("_at"); };
  const auto follows_time = [&](const config::Event* event) {
    return std::ranges::any_of(event->subjects, is_time, &config::Subject::attribute);
  };
  return all.reads_clock || std::ranges::any_of(all.events, follows_time) ||
         std::ranges::any_of(all.mentions, is_time, &config::Mention::member) ||
         std::ranges::any_of(all.loose_members, is_time) || all.loose_members.contains("at") ||
         all.loose_members.contains("due");
}

/// Whether a device meets a word for a state that the search, which turns it on, off and unavailable, cannot tell from
/// those.
bool has_hub_words(const House& house, const Footprint& all) {
  const std::function<bool(const Value&)> is_word = [&](const Value& value) {
    const auto has_it = [&](const char* device_class) { return config::is_hub_word(device_class, value.as_text()); };
    if (!value.is_string()) return std::ranges::any_of(value.items(), is_word);
    return config::is_absence_word(value.as_text()) ||
           std::ranges::any_of(std::array{"lock", "cover", "media_player", "presence"}, has_it);
  };
  const auto is_device = [&](config::EntityId id) { return !house.entities[id].is_virtual(); };
  const auto has_word = [&](config::ProgramId id) {
    return std::ranges::any_of(house.programs[id].constants, is_word);
  };
  const auto meets_word = [&](const config::Mention& each) {
    return each.thing.kind == Kind::entity && is_device(each.thing.index) &&
           (each.member == "hub_state" || (each.member.empty() && each.use != config::Mention::Use::truth &&
                                           each.use != config::Mention::Use::beside_number && has_word(each.program)));
  };
  const auto filters_by_word = [&](const config::Event* event) {
    const bool has_filter = (event->from && is_word(event->from->value)) || (event->to && is_word(event->to->value));
    return std::ranges::any_of(event->subjects, [&](const config::Subject& each) {
      const std::vector<config::EntityId> entities = config::fixed_subjects(house, each);
      return each.attribute == "hub_state" ||
             (has_filter && (entities.empty() ? each.variable == kNone : std::ranges::any_of(entities, is_device)));
    });
  };
  const bool hands_on_device = std::ranges::any_of(
      all.handed_on, [&](const Thing& each) { return each.kind == Kind::entity && is_device(each.index); });
  return std::ranges::any_of(all.mentions, meets_word) || std::ranges::any_of(all.events, filters_by_word) ||
         (hands_on_device && (all.loose_members.contains("hub_state") || std::ranges::any_of(all.programs, has_word)));
}

void find_limits(const House& house, Cone& cone) {
  const Footprint& all = cone.footprint;
  const auto add_period = [&](expr::Millis period) {
    cone.period = cone.period == 0 || cone.period == period ? period : std::max({cone.period, period, expr::kDay});
  };
  const auto blind = [&](bool applies, const char* words) {
    if (applies && std::ranges::count(cone.blind_spots, words) == 0) cone.blind_spots.emplace_back(words);
  };
  for (const config::Event* event : all.events) {
    if (event->timing) add_period(period_of(*event->timing, event->kind == config::Event::Kind::every));
    blind(event->kind == config::Event::Kind::mqtt || event->kind == config::Event::Kind::request,
          "MQTT messages and requests");
    blind(std::ranges::any_of(event->subjects, [](const config::Subject& each) { return !each.path.empty(); }),
          "the members of attributes");
    blind(event->kind == config::Event::Kind::reported && event->options().data.is_given(), "the data of reports");
    blind(event->by == config::Actor::automation || event->by == config::Actor::call,
          "changes `by` an automation or a call");
  }
  for (const config::Condition* test : all.tests) {
    if (test->timing) add_period(period_of(*test->timing, false));
    if (test->kind != config::Condition::Kind::window || test->memory != kNone) continue;
    const std::optional<config::Schedule> window = fixed_window(house, *test->timing);
    if (window) cone.windows.push_back(*window);
    blind(!window, "times in a window that is worked out");
  }
  for (const config::Action* action : all.actions) {
    const auto* delay = std::get_if<config::action::Delay>(&action->what);
    cone.minds_start |= delay != nullptr && delay->from_start;
    cone.has_guarded_actions |= action->delivery == config::Delivery::guarded;
    cone.minds_order |= std::holds_alternative<config::action::Fade>(action->what) ||
                        std::holds_alternative<config::action::Snapshot>(action->what);
    blind(std::holds_alternative<config::action::Send>(action->what) && action->is_checked(),
          "effects that fail, and their values");
  }
  for (const config::VariableId id : cone.variables)
    blind(house.variables[id].statistic != nullptr, "other pasts of a value over time");
  blind(has_hub_words(house, all), "states that only a hub's own words tell apart");
  cone.minds_actor = std::ranges::any_of(all.mentions, [](const config::Mention& each) {
    return each.member == "changed_by" || each.member == "last_actor";
  });
  if (reads_clock(all)) add_period(engine::kNever);
  blind(reads_clock(all), "other times at which the clock is read");
  blind(all.draws, "other random draws");
  blind(all.is_open, "devices that the house does not name");
}

std::set<std::string> attributes_read(const House& house, const Cone& cone, config::EntityId id) {
  std::set<std::string> attributes;
  for (const config::Mention& each : cone.footprint.mentions) {
    if (each.thing == Thing{Kind::entity, id}) attributes.insert(each.member);
  }
  for (const config::Event* event : cone.footprint.events) {
    for (const config::Subject& subject : event->subjects) {
      if (std::ranges::count(config::fixed_subjects(house, subject), id) > 0) attributes.insert(subject.attribute);
    }
  }
  const bool goes_whole =
      cone.footprint.handed_on.contains({Kind::entity, id}) ||
      std::ranges::any_of(cone.footprint.mentions, [&](const config::Mention& each) {
        return each.thing == Thing{Kind::entity, id} && each.member.empty() && each.use == config::Mention::Use::other;
      });
  // As in `item.battery`. These others are a trigger's.
  const auto of_trigger = config::words_of("value to from by entity index data at due id");
  for (const std::string& member : goes_whole ? cone.footprint.loose_members : std::set<std::string>{}) {
    if (std::ranges::count(of_trigger, member) == 0) attributes.insert(member);
  }
  const auto meta = config::words_of(
      "state hub_state available reachable changed_at reported_at changed_by last_actor name area kind unit class");
  std::erase_if(attributes, [&](const std::string& name) {
    return name.empty() || std::ranges::count(meta, name) > 0 || !house.entities[id].details[name].is_null();
  });
  return attributes;
}

bool tells_writes_from_reports(const House& house, const Cone& cone, config::EntityId id) {
  const config::Entity& entity = house.entities[id];
  const auto is_about_it = [&](const config::Subject& subject) {
    const std::vector<config::EntityId> fixed = config::fixed_subjects(house, subject);
    return std::ranges::count(fixed, id) > 0 || (fixed.empty() && subject.variable == kNone);
  };
  return entity.keep != kNone || entity.partner != kNone || !entity.groups.empty() ||
         (cone.minds_order && cone.footprint.writes.contains({Kind::entity, id})) ||
         std::ranges::any_of(cone.footprint.events, [&](const config::Event* event) {
           return event->kind == config::Event::Kind::written && std::ranges::any_of(event->subjects, is_about_it);
         });
}

void add_entity_inputs(const House& house, Cone& cone, config::EntityId id) {
  const config::Entity& entity = house.entities[id];
  const Input::Kind kind = entity.domain->kind == config::EntityKind::button ? Input::Kind::press
                           : entity.is_virtual()                             ? Input::Kind::virtual_switch
                                                                             : Input::Kind::device;
  const bool is_free = kind != Input::Kind::virtual_switch || !entity.is_read_only;
  Input own{.kind = kind, .index = id, .name = entity.name, .varies = is_free};
  const std::set<std::string> attributes = attributes_read(house, cone, id);
  // Only a device's attributes are varied.
  own.is_complete = kind == Input::Kind::device || attributes.empty();
  own.is_written = kind == Input::Kind::device && tells_writes_from_reports(house, cone, id);
  cone.inputs.push_back(std::move(own));
  for (const std::string& attribute : kind == Input::Kind::device ? attributes : std::set<std::string>{})
    cone.inputs.push_back({kind, id, entity.name, attribute});
}

/// A house writes `on` and `off` for true and false.
Value as_state(const Value& given) {
  return given.is_string() && (given.as_text() == "on" || given.as_text() == "off") ? Value{given.as_text() == "on"}
                                                                                    : given;
}

void apply_choices(const House& house, const config::Invariant& invariant, Input& input) {
  const bool is_text = input.kind <= Input::Kind::virtual_switch && house.entities[input.index].domain->wants_text();
  const auto stated = [&](const Value& given) { return is_text ? Value{expr::to_text(given)} : as_state(given); };
  const auto listed = invariant.inputs.find(input.name);
  if (invariant.lists_inputs && input.kind != Input::Kind::event) input.varies = listed != invariant.inputs.end();
  if (!input.attribute.empty()) return;
  if (listed != invariant.inputs.end() && !listed->second.items().empty()) {
    input.values.clear();
    input.is_complete = true;
    for (const Value& each : listed->second.items()) input.values.push_back(stated(each));
  }
  if (const auto given = invariant.given.find(input.name); given != invariant.given.end()) {
    std::erase_if(input.values, [&](const Value& each) { return same_data(each, stated(given->second)); });
    input.values.insert(input.values.begin(), stated(given->second));
  }
}

}  // namespace

Cone cone_of(const House& house, const config::Invariant& invariant) {
  Cone cone = Widener{house}.widen({Kind::variable, invariant.condition});
  find_limits(house, cone);
  for (const config::EntityId id : cone.entities) add_entity_inputs(house, cone, id);
  for (const config::VariableId id : cone.variables) {
    const config::Variable& variable = house.variables[id];
    if (variable.kind != config::Variable::Kind::stored) continue;
    // One that rules write is theirs, unless it is listed.
    const bool is_free = !variable.is_read_only && !cone.footprint.writes.contains({Kind::variable, id});
    cone.inputs.push_back({.kind = Input::Kind::variable, .index = id, .name = variable.name, .varies = is_free});
  }
  for (const Thing& thing : cone.footprint.reads) {
    if (thing.kind == Kind::event)
      cone.inputs.push_back({.kind = Input::Kind::event,
                             .index = thing.index,
                             .name = thing.name,
                             .varies = !cone.footprint.writes.contains(thing),
                             .is_complete = !cone.footprint.handed_on.contains(thing)});
  }
  for (Input& input : cone.inputs) {
    if (input.kind != Input::Kind::event) choose_values(house, cone, input);
    apply_choices(house, invariant, input);
    if (input.varies && !input.is_complete)
      cone.blind_spots.push_back((input.kind == Input::Kind::event ? "data with " : "other values of ") +
                                 input.title());
  }
  return cone;
}

}  // namespace lamplighter::rehearse

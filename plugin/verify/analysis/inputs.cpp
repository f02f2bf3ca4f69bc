#include "verify/analysis/inputs.hpp"

#include <fmt/format.h>

#include "expr/convert.hpp"
#include "expr/freeze.hpp"
#include "expr/json.hpp"
#include "rehearse/hub_words.hpp"
#include "verify/analysis/classes.hpp"

namespace lamplighter::verify {
namespace {

using config::Event;

constexpr std::size_t kMostValues = 1'000;

std::string in_words(const Ranges& ranges, const Source& source, const std::vector<Value>& values) {
  const Range range = ranges.of(source);
  const auto word = [&](const Value& each) -> std::string {
    if (each.is_bool() && source.part.kind == Part::Kind::entity) return each.as_bool() ? "on" : "off";
    return each.is_missing() ? "none" : expr::describe(each);
  };
  std::vector<std::string> words;
  std::ranges::transform(values, std::back_inserter(words), word);
  const char* all = range.has_numbers && range.has_texts ? "any value" : range.has_numbers ? "any number" : "any text";
  if (words.size() > 12) return range.is_open() ? all : fmt::format("{} to {}", words.front(), words.back());
  return range.is_open() ? fmt::format("{} (each acts like one of {})", all, fmt::join(words, ", "))
                         : fmt::format("{}", fmt::join(words, ", "));
}

Value with(const Value& object, std::string_view key, const Value& member) {
  Value more = object.is_null() ? Value::object() : expr::working_copy(object);
  more.as_object().set(key, member);
  return expr::freeze(std::move(more));
}

/// Each of `objects` with each of `members` under a key.
std::vector<Value> product(const std::vector<Value>& objects, std::string_view key, std::span<const Value> members) {
  std::vector<Value> all;
  for (const Value& object : objects) {
    for (const Value& member : all.size() <= kMostValues ? members : members.first(0))
      all.push_back(with(object, key, member));
  }
  return all;
}

class InputMaker {
 public:
  InputMaker(const House& house, const Ranges& ranges, const Conduct& all, Cone& cone)
      : house_{house}, ranges_{ranges}, all_{all}, cone_{cone} {}

  void entity(EntityId id) {
    const config::Entity& entity = house_.entities[id];
    const Part part{Part::Kind::entity, id};
    Input input{.kind = !entity.is_virtual() ? Input::Kind::device
                        : is_button(entity)  ? Input::Kind::press
                                             : Input::Kind::virtual_switch,
                .index = id,
                .name = entity.name,
                .values = {Value{}},
                .varies = ranges_.is_input(part)};
    input.is_commanded =
        !entity.is_virtual() && (all_.writes.contains(part) || all_.aims_anywhere || interest_in({part}).minds_writes);
    Interest state = interest_in({part});
    state.is_followed |= input.is_commanded;
    add_facet(input, {part}, state);
    for (const auto& [source, interest] : all_.interests) {
      if (source.part == part && !source.attribute.empty()) add_facet(input, source, interest);
    }
    if (const auto given = ranges_.premises().given.find(entity.name); given != ranges_.premises().given.end())
      input.given = config::to_setting(*entity.domain, entity.is_virtual(), given->second);
    if (input.kind == Input::Kind::press) input.range = "presses";
    if (input.kind == Input::Kind::virtual_switch) {
      for (Value& each : input.values) each = settable(entity, each);
    }
    if (input.kind == Input::Kind::device) describe_device(entity, state, input);
    add(std::move(input));
  }

  void variable(VariableId id) {
    const Source source{{Part::Kind::variable, id}};
    Input input{Input::Kind::variable,         id,
                house_.variables[id].name,     classes_of(house_, ranges_, source, interest_in(source)),
                ranges_.is_input(source.part), ranges_.given(source)};
    input.range = in_words(ranges_, source, input.values);
    add(std::move(input));
  }

  void events() {
    std::map<Part, std::vector<Value>> data;
    std::set<std::pair<config::AdapterId, std::string>> topics;
    for (const Event* event : all_.events) {
      if (event->kind == Event::Kind::mqtt && event->name.find_first_of("+#") == std::string::npos)
        topics.emplace(event->adapter, event->name);
      const Part part{Part::Kind::event, event->adapter, event->name};
      if (!all_.reads.contains(part) || event->kind == Event::Kind::mqtt) continue;
      add_data(data.try_emplace(part, std::vector{Value{}}).first->second, event->options().data.value);
    }
    for (auto& [part, values] : data)
      add({.kind = Input::Kind::event,
           .index = part.index,
           .name = part.name,
           .values = std::move(values),
           .varies = !all_.writes.contains(part),
           .range = "the event"});
    for (const auto& [adapter, topic] : topics)
      add({.kind = Input::Kind::message, .index = adapter, .name = topic, .values = {Value{}}, .range = "messages"});
  }

 private:
  [[nodiscard]] Interest interest_in(const Source& source) const {
    const auto found = all_.interests.find(source);
    return found == all_.interests.end() ? Interest{} : found->second;
  }

  void add(Input input) {
    if (input.values.size() > kMostValues) cone_.doubts.insert("the many values of " + input.name);
    cone_.inputs.push_back(std::move(input));
  }

  void add_facet(Input& input, const Source& source, const Interest& interest) const {
    const std::vector<Value> values = classes_of(house_, ranges_, source, interest);
    input.values = product(input.values, source.attribute.empty() ? "state" : source.attribute, values);
    if (source.attribute.empty()) {
      input.range = in_words(ranges_, source, values);
    } else if (values.size() > 1 || !values.front().is_missing()) {
      input.range += fmt::format("; its {}: {}", source.attribute, in_words(ranges_, source, values));
    }
  }

  static Value settable(const config::Entity& entity, const Value& setting) {
    const bool has_level = entity.domain->kind == config::EntityKind::dimmer && setting["brightness"].is_number() &&
                           expr::to_truth(setting["state"]);
    return has_level ? with(with({}, "state", true), "brightness", setting["brightness"]) : setting["state"];
  }

  void describe_device(const config::Entity& entity, const Interest& state, Input& input) const {
    const auto is_of_changes = [](const Event* event) {
      return event->kind == Event::Kind::changed || event->kind == Event::Kind::becomes;
    };
    input.minds_reports = input.is_commanded || state.is_heard;
    input.minds_actor = input.is_commanded || state.minds_actor || all_.minds_all_actors;
    input.minds_absence = input.is_commanded || state.minds_absence || input.values.front().members().size() > 1;
    input.has_retained =
        house_.adapters[entity.adapter].carries_messages && std::ranges::any_of(all_.events, is_of_changes);
    // What tells the engine that it is a lock, or cannot be commanded.
    for (const auto& [name, value] : entity.settings["initial"].members()) {
      if (name.as_text() == "state" ||
          all_.interests.contains({{Part::Kind::entity, input.index}, std::string{name.as_text()}}))
        continue;
      for (Value& each : input.values) each = with(each, name.as_text(), value);
    }
    if (input.varies && !state.words.empty() && input.values.front()["state"].is_bool())
      add_hub_words(entity, state, input);
  }

  /// A lock that is `unlocking` is neither `locked` nor `unlocked`.
  static void add_hub_words(const config::Entity& entity, const Interest& state, Input& input) {
    const std::string_view device_class = class_of(entity);
    std::vector<std::string_view> words = config::words_of(config::hub_words_of(device_class));
    if (device_class != "media_player" && words.size() >= 2) words.erase(words.begin(), words.begin() + 2);
    if (device_class == "presence") words.emplace_back("elsewhere");
    for (const std::string& word : state.words) {
      if (device_class == "presence" && !config::can_be_in_state("binary_sensor", word) && word != "hub_state")
        words.emplace_back(word);
    }
    const std::vector<Value> plain = input.values;
    for (const std::string_view word : words) {
      input.range += fmt::format(", {}", word);
      for (const Value& each : plain) {
        Value setting = expr::working_copy(each);
        rehearse::add_hub_word(setting, device_class, std::string{word});
        if (same_data(setting["state"], each["state"])) input.values.push_back(expr::freeze(std::move(setting)));
      }
    }
  }

  /// Data that passes a filter, alone and together with each of the others.
  static void add_data(std::vector<Value>& all, const Value& filter) {
    std::vector<Value> passing = filter.is_null() ? std::vector<Value>{} : all;
    if (!filter.is_object() && !filter.is_null())
      passing =
          filter.is_array() ? std::vector<Value>{filter.items().begin(), filter.items().end()} : std::vector{filter};
    std::erase_if(passing,
                  [&](const Value& each) { return filter.is_object() && !each.is_null() && !each.is_object(); });
    for (const auto& [key, wanted] : filter.members())
      passing = product(passing, key.as_text(),
                        wanted.is_array() ? std::span<const Value>{wanted.items()} : std::span{&wanted, 1});
    for (const Value& each : passing) {
      if (std::ranges::none_of(all, [&](const Value& known) { return same_data(known, each); })) all.push_back(each);
    }
  }

  const House& house_;
  const Ranges& ranges_;
  const Conduct& all_;
  Cone& cone_;
};

}  // namespace

void add_inputs(const House& house, const Ranges& ranges, const Conduct& all, Cone& cone) {
  InputMaker maker{house, ranges, all, cone};
  for (const EntityId id : cone.scope.entities) maker.entity(id);
  for (const VariableId id : cone.scope.variables) {
    if (house.variables[id].kind == config::Variable::Kind::stored) maker.variable(id);
  }
  maker.events();
}

}  // namespace lamplighter::verify

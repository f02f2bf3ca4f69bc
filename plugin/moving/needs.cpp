#include "moving/needs.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "adapters/home_assistant/assistance.hpp"
#include "expr/convert.hpp"
#include "model/footprint.hpp"

namespace lamplighter::moving {
namespace {

using config::Event;
using config::Thing;
using Send = config::action::Send;

void add_words(const expr::Value& value, std::set<std::string>& words) {
  if (value.is_string()) words.emplace(value.as_text());
  for (const expr::Value& item : value.items()) add_words(item, words);
  for (const expr::Member& member : value.members()) add_words(member.value, words);
}

bool hears_exclusive_trigger(const config::Adapter& hub, config::RuleId id) {
  return std::ranges::any_of(hub.triggers, [&](const config::HubTrigger& each) {
    return each.rules.contains(id) && adapters::hass::has_one_listener(each.definition);
  });
}

/// Why the recorder does not have it; empty if it does.
std::string lack_of(const Event& event) {
  if (event.kind == Event::Kind::hub_trigger) return "Home Assistant follows one of its triggers for it";
  if (event.kind == Event::Kind::named && event.adapter == config::kNone) return "Another rule sets it off";
  const bool is_message =
      event.kind == Event::Kind::named || event.kind == Event::Kind::mqtt || event.kind == Event::Kind::request;
  return is_message ? "It listens for an event" : "";
}

std::string lack_of(const config::Action& action) {
  const Send* send = std::get_if<Send>(&action.what);
  if (send != nullptr && send->kind == Send::Kind::ask) return "Home Assistant evaluates a part of it";
  return "";
}

bool names_sun(const expr::Value& time) {
  const std::string text = time.is_string() ? expr::to_text(time) : "";
  return std::ranges::any_of(time.items(), names_sun) ||
         std::ranges::any_of(std::array{"sun", "dawn", "dusk"},
                             [&](const char* word) { return text.find(word) != std::string::npos; });
}

}  // namespace

Needs needs_of(const config::House& house, config::RuleId id, config::AdapterId hub) {
  config::Footprint footprint = config::footprint_of_rule(house, id);
  for (const Thing& thing : std::set{footprint.reads}) {
    if (thing.kind == Thing::Kind::variable) footprint.reads.merge(config::sources_of(house, thing.index));
  }
  Needs needs{.is_open = footprint.is_open};
  const auto lacks = [&](const std::string& clause) {
    if (!clause.empty() && needs.against_backtest.empty())
      needs.against_backtest = clause + ", which the hub's history cannot stand in for.";
  };
  for (const Event* event : footprint.events) {
    lacks(lack_of(*event));
    for (const config::Subject& subject : event->subjects) needs.words.insert(subject.path.begin(), subject.path.end());
    needs.follows_sun |= event->timing && std::ranges::any_of(event->timing->times, names_sun, &config::Field::value);
  }
  for (const config::Action* action : footprint.actions) {
    lacks(lack_of(*action));
    const Send* send = std::get_if<Send>(&action->what);
    if (send != nullptr && send->kind == Send::Kind::call && action->result != config::kNone)
      needs.against_shadow = "It uses the response to a call, and in shadow it makes no call.";
    if (send != nullptr && send->kind == Send::Kind::hub_action)
      needs.against_shadow = "Home Assistant carries out one of its actions, and only then are the calls known.";
  }
  for (const config::ProgramId program : footprint.programs) {
    for (const expr::Value& constant : house.programs[program].constants) add_words(constant, needs.words);
  }
  for (const Thing& thing : footprint.reads) {
    if (thing.kind != Thing::Kind::entity) continue;
    const config::Entity& entity = house.entities[thing.index];
    const std::string native{config::split_id(entity.id).native};
    const bool is_formula = std::ranges::count(house.adapters[hub].formulas, native, &config::HubFormula::id) > 0;
    if (entity.adapter != hub || is_formula) lacks(fmt::format("It reads {}", entity.name));
    if (entity.adapter == hub && !is_formula) needs.entities.insert(native);
  }
  if (hears_exclusive_trigger(house.adapters[hub], id))
    needs.against_shadow =
        "A webhook or a sentence has only one listener, which is the automation until you take over.";
  if (!needs.against_shadow.empty()) needs.against_backtest = needs.against_shadow;
  return needs;
}

}  // namespace lamplighter::moving

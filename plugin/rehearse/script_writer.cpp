#include "rehearse/script_writer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "engine/entity_view.hpp"
#include "expr/freeze.hpp"
#include "expr/json.hpp"
#include "expr/time_text.hpp"
#include "expr/unicode.hpp"

namespace lamplighter::rehearse {
namespace {

using engine::kNone;
using engine::Millis;
using engine::Reading;
using expr::Value;
namespace input = engine::input;

std::string key_text(std::string_view name) {
  const auto is_plain = [](char byte) { return expr::digit_value(byte) < 36 || byte == '_' || byte == '.'; };
  return !name.empty() && std::ranges::all_of(name, is_plain) ? std::string{name} : expr::to_json(name);
}

/// As YAML on one line.
std::string flow(const Value& value) {
  if (!value.is_container()) return expr::to_json(value);
  std::string text;
  for (const Value& item : value.items()) text += (text.empty() ? "" : ", ") + flow(item);
  for (const auto& [key, member] : value.members())
    text += fmt::format("{}{}: {}", text.empty() ? "" : ", ", key_text(key.as_text()), flow(member));
  return value.is_array() ? '[' + text + ']' : '{' + text + '}';
}

}  // namespace

ScriptWriter::ScriptWriter(const config::House& house, std::string name, Millis start) : house_{house}, now_{start} {
  const char* pattern = start % expr::kMinute == 0 ? "%F %R" : "%F %T.%f";
  const bool is_plain = expr::parse_date_time(expr::format_time(pattern, start, house.zone), house.zone) == start;
  head_ = fmt::format("scenarios:\n  - name: {}\n    start: {}{}\n    timezone: {}\n    other_alerts: ignore\n",
                      expr::to_json(std::move(name)), expr::format_time(pattern, start, house.zone),
                      is_plain ? "" : expr::format_time(" %z", start, house.zone), house.zone.name);
}

std::string ScriptWriter::name_of(const std::string& id) const {
  const engine::EntityId entity = config::id_in(house_.entity_ids, id);
  return key_text(entity == kNone ? id : house_.entities[entity].name);
}

std::string ScriptWriter::state_text(const std::string& name, const Value& state, const Value& attributes) const {
  const bool is_entity = house_.entity_ids.contains(name) || name.find('>') != std::string::npos;
  std::string text = state.is_unknown()             ? "unavailable"
                     : state.is_bool() && is_entity ? (state.as_bool() ? "on" : "off")
                                                    : flow(state);
  std::string more;
  for (const auto& [key, value] : attributes.members()) {
    if (!value.is_null() && !state.is_unknown()) more += fmt::format(", {}: {}", key_text(key.as_text()), flow(value));
  }
  return more.empty() ? text : state.is_null() ? '{' + more.substr(2) + '}' : "{state: " + text + more + '}';
}

void ScriptWriter::give(const std::string& name, const Value& state, const Value& attributes) {
  given_ += fmt::format("      {}: {}\n", name_of(name), state_text(name, state, attributes));
}

void ScriptWriter::step(const std::string& text, const std::string& comment) {
  steps_ += "      - " + text + (comment.empty() ? "" : "  # " + comment) + '\n';
}

void ScriptWriter::advance_to(Millis wall) {
  if (wall > now_)
    step("advance: " + expr::format_duration(wall - now_), expr::format_time("%a %T", wall, house_.zone));
  now_ = std::max(now_, wall);
}

void ScriptWriter::report(const input::Report& report) {
  std::array<std::string, 2> lists;
  for (const Reading& each : report.readings) {
    if (each.state.is_null() && each.attributes.members().empty() && each.kind != Reading::Kind::removed) continue;
    std::string& list = lists[each.kind == Reading::Kind::retained ? 1 : 0];
    list +=
        fmt::format("{}{}: {}", list.empty() ? "" : ", ", name_of(each.id),
                    each.kind == Reading::Kind::removed ? "removed" : state_text(each.id, each.state, each.attributes));
  }
  if (!lists[0].empty()) step("report: {" + lists[0] + '}');
  if (!lists[1].empty()) step("retained: {" + lists[1] + '}');
}

void ScriptWriter::perform(const input::Perform& perform) {
  if (perform.action == "toggle" || perform.action == "press")
    return step(fmt::format("{}: {}", perform.action, name_of(perform.entity)));
  step("perform: " +
       flow(Value::object({{"entity", perform.entity}, {"action", perform.action}, {"arguments", perform.arguments}})));
}

void ScriptWriter::input(const engine::Input& given) {
  if (const auto* each = std::get_if<input::Report>(&given)) report(*each);
  if (const auto* each = std::get_if<input::Perform>(&given)) perform(*each);
  if (const auto* each = std::get_if<input::Write>(&given)) {
    std::string list;
    for (const auto& [name, value] : each->values)
      list += fmt::format("{}{}: {}", list.empty() ? "" : ", ", name_of(name), state_text(name, value, {}));
    step("set: {" + list + '}');
  }
  if (const auto* each = std::get_if<input::Link>(&given))
    step(fmt::format("link: {{{}: {}}}", key_text(each->adapter), each->up ? "up" : "down"));
  if (const auto* each = std::get_if<input::Emit>(&given))
    step("emit: " + flow(Value::object({{"event", each->name},
                                        {"data", each->data},
                                        {"adapter", each->adapter.empty() ? Value{} : Value{each->adapter}}})));
  if (const auto* each = std::get_if<input::Message>(&given))
    step("mqtt: " +
         flow(Value::object({{"topic", each->topic}, {"payload", each->payload}, {"adapter", each->adapter}})));
  if (const auto* each = std::get_if<input::Request>(&given)) step("request: " + flow(each->details));
  if (const auto* each = std::get_if<input::Control>(&given)) {
    constexpr std::array kOrders{"run", "reset", "stop", "enable", "disable", "stop", "stop"};
    step(fmt::format("rule: {{{}: {}}}", key_text(each->rule), kOrders[static_cast<std::size_t>(each->order)]));
  }
}

void ScriptWriter::sent(const std::vector<store::Entry::Output>& outputs) {
  std::string list;
  for (const store::Entry::Output& each : outputs) {
    const bool is_state = each.is_command() && each.value.members().size() == 1 && !each.value["state"].is_null();
    list += fmt::format("{}{{{}: {}}}", list.empty() ? "" : ", ", name_of(each.what),
                        is_state ? state_text(each.what, each.value["state"], {}) : flow(each.value));
  }
  step("sent: [" + list + ']');
}

std::string ScriptWriter::text() const {
  return house_.secrets.redact(head_ + (given_.empty() ? "" : "    given:\n" + given_) + "    steps:\n" +
                               (steps_.empty() ? "      - advance: 0s\n" : steps_));
}

Exporter::Exporter(const engine::Core& core, Millis start)
    : house_{core.house},
      writer_{*house_, expr::format_time("as it was from %F %T", start, house_->zone), start},
      last_at_{start} {
  for (engine::EntityId id = 0; id < core.state.entities.size(); ++id) {
    const config::Entity& spec = core.spec(id);
    const engine::Facts& facts = core.facts(id);
    if (!facts.available || !spec.is_journaled || !core.state.entities[id].exists ||
        (spec.is_virtual() && facts.touched == 0))
      continue;
    if (!spec.is_virtual()) {
      writer_.give(core.state.entities[id].id, facts.value, facts.attributes);
    } else if (spec.domain->kind != config::EntityKind::button) {
      writer_.give(spec.name, facts.value, facts.is_on() ? facts.attributes : Value{});
    }
  }
  for (engine::VariableId id = 0; id < house_->variables.size(); ++id) {
    const config::Variable& variable = house_->variables[id];
    const engine::Facts& facts = core.state.variables[id].facts;
    if (variable.kind == config::Variable::Kind::stored && variable.is_journaled && facts.touched != 0)
      writer_.give(variable.name, facts.value);
  }
  writer_.step("sent: any", "what the rules do as they start");
}

void Exporter::flush() {
  if (!unchecked_.empty()) writer_.sent(std::exchange(unchecked_, {}));
}

void Exporter::feed(const store::Entry& entry) {
  engine::Input given = entry.input;
  // The scenario's devices give their own echoes.
  if (auto* report = std::get_if<input::Report>(&given)) {
    std::erase_if(report->readings, [&](const Reading& each) { return std::ranges::count(entry.echoes, each.id) > 0; });
    if (report->readings.empty()) given = input::Tick{};
  }
  const bool is_played = !std::holds_alternative<input::Tick>(given) && !std::holds_alternative<input::Alert>(given) &&
                         !std::holds_alternative<input::Result>(given);
  if (entry.kind == store::Entry::Kind::start) {
    writer_.advance_to(last_at_);
    flush();
    writer_.step("restart: " + expr::format_duration(std::max<Millis>(entry.now.wall - last_at_, 0)));
    writer_.skip_to(entry.now.wall);
  } else if (is_played) {
    writer_.advance_to(entry.now.wall);
    flush();
    writer_.input(given);
  }
  unchecked_.insert(unchecked_.end(), entry.outputs.begin(), entry.outputs.end());
  last_at_ = entry.now.wall;
}

std::string Exporter::finish(Millis end) {
  writer_.advance_to(std::max(end, last_at_));
  writer_.sent(unchecked_);
  return writer_.text();
}

}  // namespace lamplighter::rehearse

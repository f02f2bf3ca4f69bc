#include "rehearse/script_writer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "expr/freeze.hpp"
#include "expr/json.hpp"
#include "expr/text/unicode.hpp"
#include "expr/time/time_text.hpp"
#include "store/journal/secret_marks.hpp"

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

ScriptWriter::ScriptWriter(const config::House& house, const std::string& name, Millis start, bool keeps_shadow)
    : house_{house}, now_{start} {
  const char* pattern = start % expr::kMinute == 0 ? "%F %R" : "%F %T.%f";
  const bool is_plain = expr::parse_date_time(expr::format_time(pattern, start, house.zone), house.zone) == start;
  head_ = fmt::format("scenarios:\n  - name: {}\n    start: {}{}\n    timezone: {}\n    other_alerts: ignore\n",
                      expr::to_json(name), expr::format_time(pattern, start, house.zone),
                      is_plain ? "" : expr::format_time(" %z", start, house.zone), house.zone.name);
  const bool has_shadow = house.is_in_shadow || !house.replacements.empty() ||
                          std::ranges::any_of(house.rules, &config::Rule::is_in_shadow);
  if (has_shadow && keeps_shadow) head_ += "    shadow: true\n";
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
    if (!state.is_unknown()) more += fmt::format(", {}: {}", key_text(key.as_text()), flow(value));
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

void ScriptWriter::stall(Millis due, Millis wall) {
  advance_to(due - 1);
  if (wall > now_) step("stall: " + expr::format_duration(wall - now_));
  now_ = std::max(now_, wall);
}

std::string ScriptWriter::reading_text(const Reading& reading) const {
  Value attributes = reading.attributes.is_null() ? Value::object() : expr::working_copy(reading.attributes);
  if (reading.by) attributes.as_object().set("by", config::name_of(*reading.by));
  return fmt::format("{}: {}", name_of(reading.id),
                     reading.kind == Reading::Kind::removed ? "removed"
                     : reading.state.is_unknown() && reading.is_reachable
                         ? "unknown"
                         : state_text(reading.id, reading.state, attributes));
}

void ScriptWriter::give(const Reading& reading) { given_ += "      " + reading_text(reading) + '\n'; }

void ScriptWriter::resume(const std::vector<engine::Record>& snapshot) {
  for (const engine::Record& each : snapshot)
    resume_ += fmt::format("{}[{}, {}]", resume_.empty() ? "" : ",\n       ", expr::to_json(each.key), each.json);
  resume_ = "    resume: |  # The whole state at the start. It is not for editing.\n      [" + resume_ + "]\n";
}

void ScriptWriter::remark(const std::string& comment) { steps_.insert(steps_.size() - 1, "  # " + comment); }

void ScriptWriter::restart(Millis down, const std::vector<Reading>& readings, const std::vector<std::string>& without) {
  std::string more;
  for (const bool is_retained : {false, true}) {
    std::string list;
    for (const Reading& each : readings) {
      if ((each.kind == Reading::Kind::retained) == is_retained)
        list += (list.empty() ? "" : ", ") + reading_text(each);
    }
    if (!list.empty()) more += fmt::format(", {}: {{{}}}", is_retained ? "retained" : "given", list);
  }
  if (!without.empty()) more += ", without: " + flow(Value::array({without.begin(), without.end()}));
  now_ += down;
  const std::string length = expr::format_duration(down);
  step("restart: " + (more.empty() ? length : "{down: " + length + more + '}'),
       down > 0 ? expr::format_time("%a %T", now_, house_.zone) : "");
}

void ScriptWriter::report(const input::Report& report) {
  // In the order of Reading::Kind. A removal is reported.
  constexpr std::array kSteps{"report", "sync", "retained"};
  std::array<std::string, kSteps.size()> lists;
  for (const Reading& each : report.readings) {
    if (each.state.is_null() && each.attributes.members().empty() && each.kind != Reading::Kind::removed) continue;
    std::string& list = lists[each.kind == Reading::Kind::removed ? 0 : static_cast<std::size_t>(each.kind)];
    list += (list.empty() ? "" : ", ") + reading_text(each);
  }
  for (std::size_t at = 0; at < kSteps.size(); ++at) {
    if (!lists[at].empty()) step(fmt::format("{}: {{{}}}", kSteps[at], lists[at]));
  }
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
    constexpr std::array kOrders{"run", "reset", "stop", "enable", "disable", "stop", "stop", "take_over", "hand_back"};
    step(fmt::format("rule: {{{}: {}}}", key_text(each->rule), kOrders[static_cast<std::size_t>(each->order)]));
  }
}

void ScriptWriter::refused(const std::string& reason) {
  // A place in a file changes with every edit.
  steps_ += "        refused: " + expr::to_json(reason.substr(0, reason.find(" at "))) + '\n';
}

void ScriptWriter::setting(const char* key, const std::string& name, const Value& value) {
  step(fmt::format("{}: {{{}: {}}}", key, name_of(name), flow(value)));
}

void ScriptWriter::sent(const std::vector<std::pair<store::Entry::Output, Millis>>& outputs) {
  std::string list;
  for (const auto& [each, at] : outputs) {
    const bool is_state = each.is_command() && each.value.members().size() == 1 && !each.value["state"].is_null();
    list += fmt::format("{}{{{}: {}{}}}", list.empty() ? "" : ", ", name_of(each.what),
                        is_state ? state_text(each.what, each.value["state"], {}) : flow(each.value),
                        at == 0 ? "" : expr::format_time(", at: %F %T, within: 2s", at, house_.zone));
  }
  step("sent: [" + list + ']');
}

std::string ScriptWriter::text() const {
  const std::string body = (given_.empty() ? "" : "    given:\n" + given_) + "    steps:\n" +
                           (steps_.empty() ? "      - advance: 0s\n" : steps_) + resume_;
  return house_.secrets.redact(head_ + store::name_secrets(body, house_));
}

}  // namespace lamplighter::rehearse

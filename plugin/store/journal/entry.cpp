#include "store/journal/entry.hpp"

#include <algorithm>
#include <array>

#include "expr/freeze.hpp"
#include "expr/json.hpp"
#include "expr/text/unicode.hpp"
#include "model/footprint.hpp"
#include "model/hash.hpp"

namespace lamplighter::store {
namespace {

using expr::decode_text;
using expr::Items;
using expr::Value;
namespace input = engine::input;

constexpr std::size_t kLargestKeptBuffer = 64U << 10U;
constexpr auto kKinds = std::to_array<std::string_view>({"input", "start", "reload", "snapshot", "stop"});
constexpr auto kReadings = std::to_array<std::string_view>({"live", "sync", "retained", "removed"});

template <class Enum>
Enum named(std::span<const std::string_view> names, const Value& name) {
  const auto found = std::ranges::find(names, decode_text(name));
  if (found == names.end()) throw expr::Error{"the journal has an entry of an unknown kind"};
  return static_cast<Enum>(found - names.begin());
}

/// Each input is a list that starts with its name.
struct InputEncoder {
  expr::RecordWriter& out;
  bool with_raw;

  void operator()(const input::Tick& /*tick*/) const { parts("tick"); }
  void operator()(const input::Write& write) const {
    parts("write");
    for (const auto& [name, value] : write.values) parts(name, value);
  }
  void operator()(const input::Perform& each) const { parts("perform", each.entity, each.action, each.arguments); }
  void operator()(const input::Report& report) const {
    parts("report");
    for (const engine::Reading& each : report.readings) {
      parts(each.id);
      circumstances(each);
      parts(each.state);
      if (with_raw || each.attributes["raw"].is_null()) {
        out.value(each.attributes);
      } else if (each.attributes.members().size() > 1) {
        out.value(each.attributes, "raw");
      } else {
        out.null();
      }
    }
  }
  void operator()(const input::Link& each) const { parts("link", each.adapter, each.up, each.problem); }
  void operator()(const input::Emit& each) const { parts("emit", each.name, each.data, each.adapter); }
  void operator()(const input::Message& each) const {
    parts("message", each.adapter, each.topic, expr::repair_utf8(each.payload), each.retained);
  }
  void operator()(const input::Request& each) const { parts("request", each.id, each.details); }
  void operator()(const input::Hangup& each) const { parts("hangup", each.request); }
  void operator()(const input::Result& each) const { parts("result", each.ticket, each.ok, each.value, each.error); }
  void operator()(const input::Control& each) const { parts("control", each.rule, static_cast<int>(each.order)); }
  void operator()(const input::Alert& each) const { parts("alert", each.key, each.message); }
  void operator()(const input::Failure& each) const { parts("failure", each.id, each.setting, each.reason); }

  /// Just its kind, unless the hub told more.
  void circumstances(const engine::Reading& reading) const {
    const std::string_view kind = kReadings[static_cast<std::size_t>(reading.kind)];
    if (!reading.by && !reading.is_reachable && reading.changed_at == 0 && !reading.is_result &&
        reading.answered.is_null())
      return parts(kind);
    out.open('{');
    out.key("kind").text(kind);
    if (reading.by) out.key("by").text(name_of(*reading.by));
    out.flag("reachable", reading.is_reachable);
    out.count("changed_at", reading.changed_at);
    out.flag("result", reading.is_result);
    if (!reading.answered.is_null()) {
      out.key("answered");
      out.value(reading.answered);
    }
    out.close('}');
  }

  template <class... Parts>
  void parts(const Parts&... each) const {
    (part(each), ...);
  }
  template <class Part>
  void part(const Part& given) const {
    if constexpr (std::convertible_to<Part, std::string_view>) {
      out.text(given);
    } else {
      out.value(given);
    }
  }
};

/// Calls `visit` with the parts of each Entry::Output.
template <class Visit>
void for_each_output(const engine::HouseView& view, const std::vector<engine::Effect>& effects, Visit visit) {
  for (const engine::Effect& effect : effects) {
    if (const auto* command = std::get_if<engine::Command>(&effect))
      visit(view.id_of(command->entity), command->setting, 0);
    if (const auto* outgoing = std::get_if<engine::Outgoing>(&effect))
      visit(config::name_of(outgoing->kind), outgoing->fields, outgoing->ticket);
  }
}

engine::Input decode_input(const expr::FindEntity& find_entity, const Items& list) {
  static const Value none;
  const auto at = [&](std::size_t index) -> const Value& { return index < list.size() ? list[index] : none; };
  const auto text = [&](std::size_t index) { return decode_text(at(index)); };
  const auto value = [&](std::size_t index) { return expr::decode_value(at(index), find_entity); };
  const std::string kind = text(0);
  if (kind == "report") {
    input::Report report;
    for (std::size_t index = 1; index < list.size(); index += 4) {
      const Value& told = at(index + 1);
      report.readings.push_back(
          {text(index), named<engine::Reading::Kind>(kReadings, told.is_object() ? told["kind"] : told),
           value(index + 2), value(index + 3),
           told["by"].is_null() ? std::nullopt : std::optional{config::actor_named(decode_text(told["by"]))},
           expr::to_truth(told["reachable"]), expr::decode_time(told["changed_at"], 0), expr::to_truth(told["result"]),
           expr::decode_value(told["answered"], find_entity)});
    }
    return report;
  }
  if (kind == "write") {
    input::Write write;
    for (std::size_t index = 1; index < list.size(); index += 2)
      write.values.emplace_back(text(index), value(index + 1));
    return write;
  }
  if (kind == "perform") return input::Perform{text(1), text(2), value(3)};
  if (kind == "link") return input::Link{text(1), expr::to_truth(at(2)), text(3)};
  if (kind == "emit") return input::Emit{text(1), value(2), text(3)};
  if (kind == "message") return input::Message{text(1), text(2), text(3), expr::to_truth(at(4))};
  if (kind == "request") return input::Request{expr::decode_count(at(1)), value(2)};
  if (kind == "hangup") return input::Hangup{expr::decode_count(at(1))};
  if (kind == "result") return input::Result{expr::decode_count(at(1)), expr::to_truth(at(2)), value(3), text(4)};
  if (kind == "control")
    return input::Control{
        text(1), static_cast<config::action::Control::Order>(std::min<std::uint64_t>(expr::decode_count(at(2)), 8))};
  if (kind == "alert") return input::Alert{text(1), text(2)};
  if (kind == "failure") return input::Failure{text(1), value(2), text(3)};
  return input::Tick{};
}

}  // namespace

std::vector<Entry::Output> outputs_of(const engine::HouseView& view, const std::vector<engine::Effect>& effects) {
  std::vector<Entry::Output> outputs;
  for_each_output(view, effects, [&](std::string_view what, const Value& value, std::uint64_t ticket) {
    outputs.push_back({std::string{what}, value, ticket});
  });
  return outputs;
}

void EntryWriter::attach(const config::House& house) {
  marker_ = SecretMarker{house};
  house_print_ = fingerprint_of(house);
  const Value prints = device_prints(house);
  reads_raw_ = prints["raw"].as_bool();
  expr::RecordWriter json;
  json.value(prints);
  device_prints_ = json.view();
}

std::string_view EntryWriter::line(const engine::Engine& engine, const Entry& entry, const engine::Input* input,
                                   const engine::Outcome* outcome) {
  const engine::HouseView& view = engine.core();
  // A line with the whole state leaves a large buffer behind.
  if (out_.view().size() > kLargestKeptBuffer) {
    out_.take();
    std::string{}.swap(hidden_);
  }
  out_.clear();
  out_.id_of = [&view](engine::EntityId id) -> std::string_view { return view.id_of(id); };
  const InputEncoder inputs{out_, reads_raw_};
  out_.open('{');
  out_.key("t").integer(entry.now.wall);
  // Unlike the steady clock itself, this hardly changes, so it takes no room once it is compressed.
  out_.key("o").integer(entry.now.wall - entry.now.steady);
  out_.flag("unsynced", !entry.now.synchronised);
  out_.count("late", entry.late);
  if (entry.random) out_.bits("random", *entry.random);
  if (input != nullptr) {
    out_.key("in").open('[');
    std::visit(inputs, *input);
    out_.close(']');
  } else {
    out_.key("kind").text(kKinds[static_cast<std::size_t>(entry.kind)]);
    out_.bits("house", house_print_);
    if (entry.kind != Entry::Kind::stop) out_.key("devices").word(device_prints_);
  }
  if (outcome != nullptr) {
    out_.list("echo", outcome->echoes, [&](engine::EntityId id) { out_.text(view.id_of(id)); });
    bool is_open = false;
    for_each_output(view, outcome->effects, [&](std::string_view what, const Value& value, std::uint64_t ticket) {
      if (!std::exchange(is_open, true)) out_.key("out").open('[');
      inputs.parts(what, value, ticket);
    });
    if (is_open) out_.close(']');
  }
  out_.close('}');
  // Each record is JSON already, and follows its key after a tab.
  const auto add = [&](std::string_view key, std::string_view json, bool transient) {
    out_.raw("\t");
    out_.restart();
    out_.text(key);
    out_.raw(transient ? "~\t" : "\t");
    out_.raw(json);
  };
  if (entry.kind == Entry::Kind::snapshot) engine.snapshot(add);
  for (const engine::Record& record : entry.records) add(record.key, record.json, record.transient);
  return marker_.hide(out_.view(), hidden_) ? hidden_ : out_.view();
}

Entry decode(const config::House& house, std::string_view line) {
  std::string revealed;
  if (has_secret_marks(line)) line = revealed = with_secrets(line, house);
  const auto next_field = [&] {
    const std::string_view field = line.substr(0, line.find('\t'));
    line.remove_prefix(std::min(field.size() + 1, line.size()));
    return field;
  };
  const auto find_entity = [&](const std::string& id) {
    const engine::EntityId entity = config::id_in(house.entity_ids, id);
    return entity == engine::kNone ? Value{} : Value::entity(entity);
  };
  const Value saved = expr::parse_json(next_field(), expr::limits::kValueDepth + 16);
  const engine::Millis wall = expr::decode_time(saved["t"], 0);
  // Formats before 5 have `s`.
  Entry entry{.now = {wall, expr::decode_time(saved["s"], wall - expr::decode_time(saved["o"], 0)),
                      saved["unsynced"].is_null()},
              .late = expr::decode_time(saved["late"], 0),
              .input = decode_input(find_entity, saved["in"].items()),
              .house = expr::decode_bits(saved["house"]),
              .devices = saved["devices"]};
  if (!saved["kind"].is_null()) entry.kind = named<Entry::Kind>(kKinds, saved["kind"]);
  if (!saved["random"].is_null()) entry.random = expr::decode_bits(saved["random"]);
  for (const Value& id : saved["echo"].items()) entry.echoes.push_back(decode_text(id));
  const Items& outputs = saved["out"].items();
  for (std::size_t at = 0; at + 2 < outputs.size(); at += 3)
    entry.outputs.push_back({decode_text(outputs[at]), expr::decode_value(outputs[at + 1], find_entity),
                             expr::decode_count(outputs[at + 2])});
  while (!line.empty()) {
    const std::string_view key = next_field();
    const bool is_transient = key.ends_with('~');
    entry.records.push_back({decode_text(expr::parse_json(key.substr(0, key.size() - (is_transient ? 1 : 0)))),
                             std::string{next_field()}, is_transient});
  }
  return entry;
}

Value device_prints(const config::House& house) {
  Value prints = Value::object({{"raw", config::may_read_attribute(house, "raw")}});
  for (const config::Entity& each : house.entities) {
    if (each.is_virtual() || each.settings.members().empty()) continue;
    // Few enough bits to be exact as a number.
    prints.as_object().set(each.id, config::fingerprint(expr::to_json(house.secrets.masked(each.settings))) >> 32U);
  }
  return expr::freeze(std::move(prints));
}

std::uint64_t fingerprint_of(const config::House& house) {
  std::uint64_t print = 0;
  for (const config::SourceFile& file : house.sources.files())
    print += file.secret ? 0 : config::fingerprint(file.text);
  return print;
}

}  // namespace lamplighter::store

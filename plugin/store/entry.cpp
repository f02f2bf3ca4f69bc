#include "store/entry.hpp"

#include <algorithm>
#include <array>

#include "config/yaml.hpp"
#include "engine/codec.hpp"
#include "expr/json.hpp"
#include "expr/unicode.hpp"
#include "store/secret_marks.hpp"

namespace lamplighter::store {
namespace {

using engine::decode_text;
using expr::Items;
using expr::Value;
namespace input = engine::input;

constexpr auto kKinds = std::to_array<std::string_view>({"input", "start", "reload", "snapshot"});
constexpr auto kReadings = std::to_array<std::string_view>({"live", "sync", "retained", "removed"});

template <class Enum>
Enum named(std::span<const std::string_view> names, const Value& name) {
  const auto found = std::ranges::find(names, decode_text(name));
  if (found == names.end()) throw expr::Error{"the journal has an entry of an unknown kind"};
  return static_cast<Enum>(found - names.begin());
}

/// Each input is a list that starts with its name.
struct InputEncoder {
  engine::Encoder encoder;

  Items operator()(const input::Tick& /*tick*/) const { return {"tick"}; }
  Items operator()(const input::Write& write) const {
    Items list{"write"};
    for (const auto& [name, value] : write.values) list.insert(list.end(), {name, encoder.value(value)});
    return list;
  }
  Items operator()(const input::Perform& each) const {
    return {"perform", each.entity, each.action, encoder.value(each.arguments)};
  }
  Items operator()(const input::Report& report) const {
    Items list{"report"};
    for (const engine::Reading& each : report.readings)
      list.insert(list.end(), {each.id, kReadings[static_cast<std::size_t>(each.kind)], encoder.value(each.state),
                               encoder.value(each.attributes)});
    return list;
  }
  Items operator()(const input::Link& each) const { return {"link", each.adapter, each.up, each.problem}; }
  Items operator()(const input::Emit& each) const {
    return {"emit", each.name, encoder.value(each.data), each.adapter};
  }
  Items operator()(const input::Message& each) const {
    return {"message", each.adapter, each.topic, expr::repair_utf8(each.payload), each.retained};
  }
  Items operator()(const input::Request& each) const { return {"request", each.id, encoder.value(each.details)}; }
  Items operator()(const input::Hangup& each) const { return {"hangup", each.request}; }
  Items operator()(const input::Result& each) const {
    return {"result", each.ticket, each.ok, encoder.value(each.value), each.error};
  }
  Items operator()(const input::Control& each) const { return {"control", each.rule, static_cast<int>(each.order)}; }
  Items operator()(const input::Alert& each) const { return {"alert", each.key, each.message}; }
  Items operator()(const input::Failure& each) const {
    return {"failure", each.id, encoder.value(each.setting), each.reason};
  }
};

engine::Input decode_input(engine::Decoder& decoder, const Items& list) {
  static const Value none;
  const auto at = [&](std::size_t index) -> const Value& { return index < list.size() ? list[index] : none; };
  const auto text = [&](std::size_t index) { return decode_text(at(index)); };
  const auto value = [&](std::size_t index) { return decoder.value(at(index)); };
  const std::string kind = text(0);
  if (kind == "report") {
    input::Report report;
    for (std::size_t index = 1; index < list.size(); index += 4)
      report.readings.push_back(
          {text(index), named<engine::Reading::Kind>(kReadings, at(index + 1)), value(index + 2), value(index + 3)});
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
  if (kind == "request") return input::Request{engine::decode_count(at(1)), value(2)};
  if (kind == "hangup") return input::Hangup{engine::decode_count(at(1))};
  if (kind == "result") return input::Result{engine::decode_count(at(1)), expr::to_truth(at(2)), value(3), text(4)};
  if (kind == "control")
    return input::Control{
        text(1), static_cast<config::action::Control::Order>(std::min<std::uint64_t>(engine::decode_count(at(2)), 6))};
  if (kind == "alert") return input::Alert{text(1), text(2)};
  if (kind == "failure") return input::Failure{text(1), value(2), text(3)};
  return input::Tick{};
}

}  // namespace

std::vector<Entry::Output> outputs_of(const engine::Core& core, const std::vector<engine::Effect>& effects) {
  std::vector<Entry::Output> outputs;
  for (const engine::Effect& effect : effects) {
    if (const auto* command = std::get_if<engine::Command>(&effect))
      outputs.push_back({core.state.entities[command->entity].id, command->setting});
    if (const auto* outgoing = std::get_if<engine::Outgoing>(&effect))
      outputs.push_back({std::string{config::name_of(outgoing->kind)}, outgoing->fields, outgoing->ticket});
  }
  return outputs;
}

std::string encode(const engine::Core& core, const Entry& entry) {
  const engine::Encoder encoder{core};
  Value line = Value::object({{"t", entry.now.wall}, {"s", entry.now.steady}});
  const auto add = [&](const char* key, Items items) {
    if (!items.empty()) line.as_object().set(key, Value::array(std::move(items)));
  };
  if (!entry.now.synchronised) line.as_object().set("unsynced", true);
  if (entry.late != 0) line.as_object().set("late", entry.late);
  if (entry.random) line.as_object().set("random", engine::encode_bits(*entry.random));
  if (entry.kind == Entry::Kind::input) {
    add("in", std::visit(InputEncoder{encoder}, entry.input));
  } else {
    line.as_object().set("kind", kKinds[static_cast<std::size_t>(entry.kind)]);
    line.as_object().set("house", engine::encode_bits(entry.house));
  }
  add("echo", {entry.echoes.begin(), entry.echoes.end()});
  Items outputs;
  for (const Entry::Output& each : entry.outputs)
    outputs.insert(outputs.end(), {each.what, encoder.value(each.value), each.ticket});
  add("out", std::move(outputs));
  std::string text = expr::to_json(line, {}, SIZE_MAX);
  // Each record is JSON already, and follows its key after a tab.
  for (const engine::Record& record : entry.records)
    text += '\t' + expr::to_json(record.key) + (record.transient ? "~\t" : "\t") + record.json;
  return hide_secrets(std::move(text), *core.house);
}

Entry decode(engine::Core& scratch, std::string_view line) {
  std::string revealed;
  if (has_secret_marks(line)) line = revealed = with_secrets(line, *scratch.house);
  const auto next_field = [&] {
    const std::string_view field = line.substr(0, line.find('\t'));
    line.remove_prefix(std::min(field.size() + 1, line.size()));
    return field;
  };
  engine::Decoder decoder{scratch};
  const Value saved = expr::parse_json(next_field(), expr::limits::kValueDepth + 16);
  Entry entry{
      .now = {engine::decode_time(saved["t"], 0), engine::decode_time(saved["s"], 0), saved["unsynced"].is_null()},
      .late = engine::decode_time(saved["late"], 0),
      .input = decode_input(decoder, saved["in"].items()),
      .house = engine::decode_bits(saved["house"])};
  if (!saved["kind"].is_null()) entry.kind = named<Entry::Kind>(kKinds, saved["kind"]);
  if (!saved["random"].is_null()) entry.random = engine::decode_bits(saved["random"]);
  for (const Value& id : saved["echo"].items()) entry.echoes.push_back(decode_text(id));
  const Items& outputs = saved["out"].items();
  for (std::size_t at = 0; at + 2 < outputs.size(); at += 3)
    entry.outputs.push_back(
        {decode_text(outputs[at]), decoder.value(outputs[at + 1]), engine::decode_count(outputs[at + 2])});
  while (!line.empty()) {
    const std::string_view key = next_field();
    const bool is_transient = key.ends_with('~');
    entry.records.push_back({decode_text(expr::parse_json(key.substr(0, key.size() - (is_transient ? 1 : 0)))),
                             std::string{next_field()}, is_transient});
  }
  return entry;
}

std::uint64_t fingerprint_of(const config::House& house) {
  std::uint64_t print = 0;
  for (const config::SourceFile& file : house.sources.files())
    print += file.secret ? 0 : config::fingerprint(file.text);
  return print;
}

}  // namespace lamplighter::store

#include "engine/codec.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "engine/devices.hpp"
#include "expr/freeze.hpp"

namespace lamplighter::engine {
namespace {

using expr::Items;

constexpr auto kParts = std::to_array<std::string_view>({"then", "reset", "finally", "background"});
constexpr auto kWaits =
    std::to_array<std::string_view>({"nothing", "time", "goal", "result", "children", "next_pass", "fade", "start"});

void require(bool condition) {
  if (!condition) throw expr::Error{"it does not fit the rule"};
}

template <class Enum, class Names>
Enum enum_named(const Names& names, const Value& name) {
  const auto* found = std::ranges::find(names, decode_text(name));
  require(found != names.end());
  return static_cast<Enum>(found - names.begin());
}

Value special(const char* kind, Value content = {}) { return Value::object({{"$", kind}, {"of", std::move(content)}}); }
const char* actor_name(Actor actor) { return actor == Actor::rule ? "rule" : "outside"; }
Actor decode_actor(const Value& saved) { return decode_text(saved) == "rule" ? Actor::rule : Actor::outside; }

std::string block_name(const House& house, const config::Block& block) {
  return block.routine == kNone ? block.path : house.routines[block.routine].name + ':' + block.path;
}

const std::vector<std::string>& local_names(const House& house, const config::Block& block) {
  return block.routine == kNone ? house.rules[block.rule].locals : house.routines[block.routine].locals;
}

}  // namespace

Value encode_truth(Truth truth) { return truth == Truth::unknown ? Value{} : Value{truth == Truth::yes}; }
Truth decode_truth(const Value& saved) { return saved.is_bool() ? expr::truth_from(saved.as_bool()) : Truth::unknown; }
Value encode_time(Millis time) { return time == kNever || time == kLongAgo ? Value{} : Value{time}; }
Millis decode_time(const Value& saved, Millis otherwise) {
  return saved.is_number() ? expr::to_integer(saved.as_number()) : otherwise;
}
Value encode_bits(std::uint64_t bits) { return fmt::format("{:x}", bits); }
std::uint64_t decode_count(const Value& saved) {
  return static_cast<std::uint64_t>(std::max<Millis>(decode_time(saved, 0), 0));
}
std::string decode_text(const Value& saved) { return saved.is_string() ? std::string{saved.as_text()} : std::string{}; }

std::uint64_t decode_bits(const Value& saved) {
  const std::string text = decode_text(saved);
  std::uint64_t bits = 0;
  std::from_chars(text.data(), text.data() + text.size(), bits, 16);
  return bits;
}

Value encode_memories(const Memories& memories) {
  Items list;
  for (const Memory& memory : memories) {
    Items marks;
    for (const Millis mark : memory.marks) marks.push_back(encode_time(mark));
    list.push_back(Value::object({{"input", encode_truth(memory.input)},
                                  {"other", encode_truth(memory.other)},
                                  {"output", encode_truth(memory.output)},
                                  {"active", memory.active},
                                  {"since", encode_time(memory.since)},
                                  {"marks", Value::array(std::move(marks))}}));
  }
  return Value::array(std::move(list));
}

Memories decode_memories(const Value& saved, std::size_t count) {
  Memories memories;
  for (const Value& each : saved.items()) {
    Memory& memory = memories.emplace_back(Memory{decode_truth(each["input"]), decode_truth(each["other"]),
                                                  decode_truth(each["output"]), expr::to_truth(each["active"]),
                                                  decode_time(each["since"], kLongAgo)});
    for (const Value& mark : each["marks"].items()) memory.marks.push_back(decode_time(mark, kNever));
  }
  memories.resize(count);
  return memories;
}

Value Encoder::value(const Value& given) const {
  if (given.is_unknown()) return special("unknown");
  if (given.is_entity()) return special("entity", core_.state.entities[given.as_entity()].id);
  if (given.is_number()) {
    const double number = given.as_number();
    if (number == 0 && std::signbit(number)) return special("number", "-0");
    return std::isfinite(number) ? given : special("number", expr::to_text(given));
  }
  if (!given.is_container()) return given;
  Value result = given.is_array() ? Value::array() : Value::object();
  for (const Value& item : given.items()) result.as_array().edit().push_back(value(item));
  // The user's own keys that start with $ get one more.
  for (const auto& [key, member] : given.members()) {
    result.as_object().set(key.as_text().starts_with('$') ? Value::joined("$", key.as_text()) : key, value(member));
  }
  return result;
}

Value Decoder::thawed(const Value& saved) {
  if (!saved.is_container()) return saved;
  if (const std::string kind = decode_text(saved["$"]); !kind.empty()) {
    if (kind != "entity") return kind == "number" ? Value{expr::to_number(saved["of"])} : Value::unknown();
    const EntityId entity = add_device(core_, decode_text(saved["of"]));
    return entity == kNone ? Value{} : Value::entity(entity);
  }
  Value result = saved.is_array() ? Value::array() : Value::object();
  for (const Value& item : saved.items()) result.as_array().edit().push_back(thawed(item));
  for (const auto& [key, member] : saved.members()) {
    result.as_object().set(key.as_text().starts_with('$') ? Value{key.as_text().substr(1)} : key, thawed(member));
  }
  return result;
}

Value Decoder::value(const Value& saved) { return expr::freeze(thawed(saved)); }

Value Encoder::facts(const Facts& facts) const {
  return Value::object({{"value", value(facts.value)},
                        {"available", facts.available},
                        {"attributes", value(facts.attributes)},
                        {"changed_by", actor_name(facts.changed_by)},
                        {"changed_at", facts.changed_at},
                        {"switched_at", encode_time(facts.switched_at)},
                        {"switched", facts.switched},
                        {"disturbed", facts.disturbed},
                        {"touched", facts.touched}});
}

Facts Decoder::facts(const Value& saved) {
  return {.value = value(saved["value"]),
          .available = expr::to_truth(saved["available"]),
          .changed_by = decode_actor(saved["changed_by"]),
          .attributes = value(saved["attributes"]),
          .changed_at = decode_time(saved["changed_at"], 0),
          .switched_at = decode_time(saved["switched_at"], kLongAgo),
          .switched = decode_count(saved["switched"]),
          .disturbed = decode_count(saved["disturbed"]),
          .touched = decode_count(saved["touched"])};
}

Value Encoder::pending(const std::vector<Pending>& list) const {
  Items items;
  for (const Pending& each : list) {
    items.push_back(Value::object({{"setting", value(each.setting)},
                                   {"by", actor_name(each.by)},
                                   {"expires", each.expires},
                                   {"retries", each.retries},
                                   {"force", each.force},
                                   {"tickets", Value::array(Items{each.tickets.begin(), each.tickets.end()})}}));
  }
  return Value::array(std::move(items));
}

std::vector<Pending> Decoder::pending(const Value& saved) {
  std::vector<Pending> list;
  for (const Value& each : saved.items()) {
    require(each["setting"].is_object());
    Pending& added =
        list.emplace_back(Pending{value(each["setting"]), decode_actor(each["by"]), decode_time(each["expires"], 0),
                                  static_cast<int>(decode_count(each["retries"])), expr::to_truth(each["force"])});
    for (const Value& ticket : each["tickets"].items()) added.tickets.push_back(decode_count(ticket));
  }
  return list;
}

Value Encoder::firing(const Firing& firing) const {
  return Value::object({{"trigger", value(firing.trigger)}, {"request", firing.request}});
}

Firing Decoder::firing(const Value& saved) { return {value(saved["trigger"]), decode_count(saved["request"])}; }

Value Encoder::task(const Task& task) const {
  const House& house = *core_.house;
  Items path;
  for (const Cursor& cursor : task.path) {
    path.push_back(Value::object({{"block", block_name(house, house.blocks[cursor.block])},
                                  {"at", cursor.at},
                                  {"pass", cursor.pass},
                                  {"began", cursor.began},
                                  {"items", value(cursor.items)}}));
  }
  Value locals = task.has_locals ? Value::object() : Value{};
  for (std::size_t at = 0; at < task.locals.size() && !task.path.empty(); ++at) {
    locals.as_object().set(local_names(house, house.blocks[task.path.front().block])[at], value(task.locals[at]));
  }
  const Waiting& waiting = task.waiting;
  return Value::object({{"id", task.id},
                        {"depth", task.depth},
                        {"locals", std::move(locals)},
                        {"path", Value::array(std::move(path))},
                        {"waits_for", kWaits[static_cast<std::size_t>(waiting.kind)]},
                        {"deadline", encode_time(waiting.deadline)},
                        {"since", waiting.since},
                        {"outstanding", waiting.outstanding},
                        {"memories", encode_memories(waiting.memories)}});
}

Decoder::Decoder(Core& core) : core_{core} {}

Task Decoder::task(const Value& saved, RuleId rule) {
  const House& house = *core_.house;
  Task task{.depth = static_cast<std::uint32_t>(decode_count(saved["depth"])),
            .id = static_cast<std::uint32_t>(decode_count(saved["id"])),
            .has_locals = saved["locals"].is_object(),
            .waiting = {.kind = enum_named<Waiting::Kind>(kWaits, saved["waits_for"]),
                        .deadline = decode_time(saved["deadline"], kNever),
                        .since = decode_count(saved["since"]),
                        .outstanding = static_cast<std::uint32_t>(decode_count(saved["outstanding"]))}};
  for (const Value& cursor : saved["path"].items()) {
    const std::string name = decode_text(cursor["block"]);
    const auto block = blocks_.find(name.find(':') == std::string::npos ? house.rules[rule].name + '/' + name : name);
    require(block != blocks_.end() && decode_count(cursor["at"]) < house.blocks[block->second].actions.size());
    task.path.push_back({block->second, static_cast<std::uint32_t>(decode_count(cursor["at"])),
                         decode_time(cursor["pass"], 0), decode_time(cursor["began"], 0), value(cursor["items"])});
  }
  require(!task.path.empty());
  if (task.has_locals) {
    for (const std::string& name : local_names(house, house.blocks[task.path.front().block]))
      task.locals.push_back(value(saved["locals"][name]));
  }
  const auto& what = house.blocks[task.path.back().block].actions[task.path.back().at].what;
  const auto* wait = std::get_if<config::action::Wait>(&what);
  require(task.waiting.kind != Waiting::Kind::goal || wait != nullptr);
  require(task.waiting.kind != Waiting::Kind::next_pass || std::holds_alternative<config::action::Repeat>(what));
  require(task.waiting.kind != Waiting::Kind::fade || std::holds_alternative<config::action::Fade>(what));
  task.waiting.memories =
      decode_memories(saved["memories"], task.waiting.kind == Waiting::Kind::goal ? wait->goal->memories : 0);
  return task;
}

Value Encoder::run(const Run& run) const {
  Items tasks;
  for (const Task& each : run.tasks) tasks.push_back(task(each));
  return Value::object({{"id", run.id},
                        {"part", kParts[static_cast<std::size_t>(run.part)]},
                        {"firing", firing(run.firing)},
                        {"transient", run.transient},
                        {"started", run.started},
                        {"tasks_made", run.tasks_made},
                        {"failure", run.failure},
                        {"tasks", Value::array(std::move(tasks))}});
}

Run Decoder::run(const Value& saved, RuleId rule) {
  const House& house = *core_.house;
  for (auto id = static_cast<BlockId>(blocks_.size()); id < house.blocks.size(); ++id) {
    const config::Block& block = house.blocks[id];
    blocks_[(block.routine == kNone ? house.rules[block.rule].name + '/' : "") + block_name(house, block)] = id;
  }
  Run run{.id = decode_count(saved["id"]),
          .part = enum_named<Run::Part>(kParts, saved["part"]),
          .firing = firing(saved["firing"]),
          .transient = expr::to_truth(saved["transient"]),
          .started = decode_time(saved["started"], 0),
          .tasks_made = static_cast<std::uint32_t>(decode_count(saved["tasks_made"])),
          .failure = decode_text(saved["failure"])};
  for (const Value& each : saved["tasks"].items()) {
    run.tasks.push_back(task(each, rule));
    require(run.tasks.size() == 1 ? run.tasks[0].depth == 0 && run.tasks[0].has_locals : run.tasks.back().depth > 0);
  }
  require(!run.tasks.empty());
  return run;
}

}  // namespace lamplighter::engine

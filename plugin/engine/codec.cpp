#include "engine/codec.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "engine/delivery.hpp"
#include "engine/devices.hpp"
#include "engine/edits.hpp"
#include "expr/freeze.hpp"

namespace lamplighter::engine {
namespace {

using expr::Items;

constexpr auto kParts = std::to_array<std::string_view>({"then", "reset", "finally", "background"});
constexpr auto kWaits =
    std::to_array<std::string_view>({"nothing", "time", "goal", "result", "children", "next_pass", "fade", "start"});

constexpr auto kOrigins = std::to_array<std::string_view>({"live", "late", "load"});
constexpr auto kFates = std::to_array<std::string_view>({"own", "inherited", "abandoned"});

void require(bool condition) {
  if (!condition) throw expr::Error{"it does not fit the rule"};
}

template <class Enum, class Names>
Enum enum_named(const Names& names, const Value& name) {
  const auto* found = std::ranges::find(names, decode_text(name));
  require(found != names.end());
  return static_cast<Enum>(found - names.begin());
}

Actor decode_actor(const Value& saved) { return decode_text(saved) == "rule" ? Actor::rule : Actor::outside; }

std::string block_name(const House& house, const config::Block& block) {
  return block.routine == kNone ? block.path : house.routines[block.routine].name + ':' + block.path;
}

const std::vector<std::string>& local_names(const House& house, const config::Block& block) {
  return block.routine == kNone ? house.rules[block.rule].locals : house.routines[block.routine].locals;
}

}  // namespace

Origin decode_origin(const Value& saved) {
  return saved.is_null() ? Origin::live : enum_named<Origin>(kOrigins, saved);
}

Truth decode_truth(const Value& saved) { return saved.is_bool() ? expr::truth_from(saved.as_bool()) : Truth::unknown; }
Millis decode_time(const Value& saved, Millis otherwise) {
  return saved.is_number() ? expr::to_integer(saved.as_number()) : otherwise;
}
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

void Encoder::bits(std::string_view key, std::uint64_t bits) const {
  std::array<char, 16> digits{};
  out_.key(key).text({digits.data(), std::to_chars(digits.begin(), digits.end(), bits, 16).ptr});
}

void Encoder::origin(Origin origin) const {
  if (origin != Origin::live) out_.key("origin").text(kOrigins[static_cast<std::size_t>(origin)]);
}

void Encoder::memories(const Memories& memories) const {
  list("memories", memories, [&](const Memory& memory) {
    out_.open('{');
    truth("input", memory.input);
    truth("other", memory.other);
    truth("output", memory.output);
    flag("active", memory.active);
    time("since", memory.since);
    count("begun", memory.begun);
    origin(memory.origin);
    list("marks", memory.marks,
         [&](Millis mark) { mark == kNever || mark == kLongAgo ? out_.null() : out_.integer(mark); });
    out_.close('}');
  });
}

Memories decode_memories(const Value& saved, std::size_t count) {
  Memories memories;
  for (const Value& each : saved.items()) {
    Memory& memory = memories.emplace_back(Memory{decode_truth(each["input"]), decode_truth(each["other"]),
                                                  decode_truth(each["output"]), expr::to_truth(each["active"]),
                                                  decode_time(each["since"], kLongAgo)});
    memory.begun = decode_count(each["begun"]);
    memory.origin = decode_origin(each["origin"]);
    for (const Value& mark : each["marks"].items()) memory.marks.push_back(decode_time(mark, kNever));
  }
  memories.resize(count);
  return memories;
}

void Encoder::special(std::string_view kind, const Value& content) const {
  out_.open('{');
  out_.key("$").text(kind);
  out_.key("of");
  value(content);
  out_.close('}');
}

void Encoder::value(const Value& given, std::optional<std::string_view> without) const {
  switch (given.type()) {
    case expr::Type::unknown: return special("unknown", {});
    case expr::Type::entity: return special("entity", core_.state.entities[given.as_entity()].id);
    case expr::Type::boolean: return out_.truth(given.as_bool());
    case expr::Type::string: return out_.text(given.as_text());
    case expr::Type::number:
      if (given.as_number() == 0 && std::signbit(given.as_number())) return special("number", "-0");
      return std::isfinite(given.as_number()) ? out_.number(given.as_number())
                                              : special("number", expr::to_text(given));
    case expr::Type::array:
      out_.open('[');
      for (const Value& item : given.items()) value(item);
      return out_.close(']');
    case expr::Type::object:
      out_.open('{');
      for (const auto& [key, member] : given.members()) {
        const std::string_view name = key.as_text();
        if (name == without) continue;
        // The user's own keys that start with $ get one more.
        name.starts_with('$') ? out_.any_key('$' + std::string{name}) : out_.any_key(name);
        value(member);
      }
      return out_.close('}');
    default: return out_.null();
  }
}

Value carry_over(const Value& value, const Core& from, Core& to) {
  return expr::replace_entities(value, [&](EntityId old) {
    const EntityId entity = add_device(to, from.state.entities[old].id);
    return entity == kNone ? Value{} : Value::entity(entity);
  });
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

void Encoder::facts(const Facts& facts) const {
  out_.key("facts").open('{');
  member("value", facts.value);
  flag("available", facts.available);
  member("attributes", facts.attributes);
  if (facts.changed_by == Actor::rule) out_.key("changed_by").text("rule");
  count("changed_at", facts.changed_at);
  time("switched_at", facts.switched_at);
  count("switched", facts.switched);
  count("disturbed", facts.disturbed);
  count("touched", facts.touched);
  out_.close('}');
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

void Encoder::pending(std::string_view key, const std::vector<Pending>& writes) const {
  list(key, writes, [&](const Pending& each) {
    out_.open('{');
    member("setting", each.setting);
    if (each.by == Actor::rule) out_.key("by").text("rule");
    count("expires", each.expires);
    count("retries", each.retries);
    flag("force", each.force);
    list("tickets", each.tickets, [&](std::uint64_t ticket) { value(ticket); });
    out_.key("delivery").text(config::name_of(each.delivery));
    origin(each.origin);
    flag("kept", each.is_kept);
    flag("stale", each.is_stale);
    out_.close('}');
  });
}

std::vector<Pending> Decoder::pending(const Value& saved, EntityId entity) {
  std::vector<Pending> list;
  for (const Value& each : saved.items()) {
    require(each["setting"].is_object());
    Pending& added =
        list.emplace_back(Pending{value(each["setting"]), decode_actor(each["by"]), decode_time(each["expires"], 0),
                                  static_cast<int>(decode_count(each["retries"])), expr::to_truth(each["force"])});
    for (const Value& ticket : each["tickets"].items()) added.tickets.push_back(decode_count(ticket));
    added.delivery = delivery_of(core_, entity, added.setting, config::delivery_named(decode_text(each["delivery"])));
    added.origin = decode_origin(each["origin"]);
    added.is_kept = expr::to_truth(each["kept"]);
    added.is_stale = expr::to_truth(each["stale"]);
  }
  return list;
}

void Encoder::debts(const std::vector<Debt>& owed) const {
  list("owed", owed, [&](const Debt& debt) {
    out_.open('{');
    member("setting", debt.setting);
    if (debt.by == Actor::rule) out_.key("by").text("rule");
    flag("kept", debt.is_kept);
    flag("was_guarded", debt.was_guarded);
    count("since", debt.since);
    time("next_try", debt.next_try);
    count("tries", debt.tries);
    count("reminders", debt.reminders);
    out_.close('}');
  });
}

std::vector<Debt> Decoder::debts(const Value& saved) {
  std::vector<Debt> owed;
  for (const Value& each : saved.items()) {
    require(each["setting"].is_object() && owed.empty());
    owed.push_back({value(each["setting"]), decode_actor(each["by"]), expr::to_truth(each["kept"]),
                    expr::to_truth(each["was_guarded"]), decode_time(each["since"], 0),
                    decode_time(each["next_try"], kNever), static_cast<int>(decode_count(each["tries"])),
                    static_cast<int>(decode_count(each["reminders"]))});
  }
  return owed;
}

void Encoder::changes(const std::vector<Change>& changes) const {
  list("changes", changes, [&](const Change& change) {
    out_.open('{');
    out_.key("entity").text(core_.state.entities[change.entity].id);
    member("setting", change.setting);
    member("back", change.back);
    count("decided", change.decided);
    count("run", change.run);
    flag("temporary", change.is_temporary);
    if (change.fate != Change::Fate::own) out_.key("fate").text(kFates[static_cast<std::size_t>(change.fate)]);
    out_.close('}');
  });
}

std::vector<Change> Decoder::changes(const Value& saved) {
  std::vector<Change> changes;
  for (const Value& each : saved.items()) {
    const EntityId entity = add_device(core_, decode_text(each["entity"]));
    if (entity == kNone) continue;
    changes.push_back({entity, value(each["setting"]), value(each["back"]), decode_count(each["decided"]),
                       decode_count(each["run"]), expr::to_truth(each["temporary"]),
                       each["fate"].is_null() ? Change::Fate::own : enum_named<Change::Fate>(kFates, each["fate"])});
  }
  return changes;
}

void Encoder::firing(const Firing& firing) const {
  out_.open('{');
  member("trigger", firing.trigger);
  count("request", firing.request);
  origin(firing.origin);
  out_.close('}');
}

Firing Decoder::firing(const Value& saved) {
  return {value(saved["trigger"]), decode_count(saved["request"]), decode_origin(saved["origin"])};
}

void Encoder::task(const Task& task) const {
  const House& house = *core_.house;
  out_.open('{');
  count("id", task.id);
  count("depth", task.depth);
  if (task.has_locals) {
    out_.key("locals").open('{');
    for (std::size_t at = 0; at < task.locals.size() && !task.path.empty(); ++at) {
      out_.any_key(local_names(house, house.blocks[task.path.front().block])[at]);
      value(task.locals[at]);
    }
    out_.close('}');
  }
  list("path", task.path, [&](const Cursor& cursor) {
    out_.open('{');
    out_.key("block").text(block_name(house, house.blocks[cursor.block]));
    count("at", cursor.at);
    if (const config::Block& block = house.blocks[cursor.block]; cursor.at < block.actions.size()) {
      out_.key("action").text(landmark(block, cursor.at, &config::Action::hash));
      out_.key("kind").text(landmark(block, cursor.at, &config::Action::key_hash));
    }
    count("pass", cursor.pass);
    count("began", cursor.began);
    member("items", cursor.items);
    out_.close('}');
  });
  const Waiting& waiting = task.waiting;
  out_.key("waits_for").text(kWaits[static_cast<std::size_t>(waiting.kind)]);
  time("deadline", waiting.deadline);
  count("since", waiting.since);
  count("outstanding", waiting.outstanding);
  memories(waiting.memories);
  out_.close('}');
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
    const BlockId block = block_named(decode_text(cursor["block"]), rule);
    require(block != kNone && decode_count(cursor["at"]) < house.blocks[block].actions.size());
    task.path.push_back({block, static_cast<std::uint32_t>(decode_count(cursor["at"])), decode_time(cursor["pass"], 0),
                         decode_time(cursor["began"], 0), value(cursor["items"])});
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

void Encoder::run(const Run& run) const {
  out_.open('{');
  count("id", run.id);
  out_.key("part").text(kParts[static_cast<std::size_t>(run.part)]);
  out_.key("firing");
  firing(run.firing);
  flag("transient", run.transient);
  count("started", run.started);
  count("tasks_made", run.tasks_made);
  if (!run.failure.empty()) out_.key("failure").text(run.failure);
  list("tasks", run.tasks, [&](const Task& each) { task(each); });
  list("overruled", run.overruled, [&](const Value& each) { value(each); });
  out_.close('}');
}

BlockId Decoder::block_named(const std::string& name, RuleId rule) {
  const House& house = *core_.house;
  for (auto id = static_cast<BlockId>(blocks_.size()); id < house.blocks.size(); ++id) {
    const config::Block& block = house.blocks[id];
    blocks_[(block.routine == kNone ? house.rules[block.rule].name + '/' : "") + block_name(house, block)] = id;
  }
  const auto found = blocks_.find(name.find(':') == std::string::npos ? house.rules[rule].name + '/' + name : name);
  return found == blocks_.end() ? kNone : found->second;
}

Run Decoder::run(const Value& saved, RuleId rule) {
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
  for (const Value& each : saved["overruled"].items()) run.overruled.push_back(value(each));
  return run;
}

}  // namespace lamplighter::engine

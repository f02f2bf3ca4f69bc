#include "engine/persist/codec.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "engine/devices/delivery.hpp"

namespace lamplighter::engine {
namespace {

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

Actor decode_actor(const Value& saved) { return config::actor_named(decode_text(saved)); }

std::string block_name(const House& house, const config::Block& block) {
  return block.routine == kNone ? block.path : house.routines[block.routine].name + ':' + block.path;
}

const std::vector<std::string>& local_names(const House& house, const config::Block& block) {
  return block.routine == kNone ? house.rules[block.rule].locals : house.routines[block.routine].locals;
}

Origin decode_origin(const Value& saved) {
  return saved.is_null() ? Origin::live : enum_named<Origin>(kOrigins, saved);
}

}  // namespace

std::string variable_record_key(const config::Variable& variable) {
  return (variable.kind == config::Variable::Kind::for_each ? "for_each/"
          : variable.is_value()                             ? "variable/"
                                                            : "group/") +
         variable.name;
}

std::string anchor_of(const config::Block& block, std::uint32_t at, std::uint32_t config::Action::* hash) {
  const std::uint32_t own = block.actions[at].*hash;
  const auto position = block.actions.begin() + at;
  return fmt::format("{:x} {} {}", own, std::ranges::count(block.actions.begin(), position, own, hash),
                     std::ranges::count(block.actions, own, hash));
}

std::uint64_t outline_of(const config::Condition& condition) {
  const int code = condition.option ? condition.option->identity.code : static_cast<int>(condition.kind);
  auto outline = static_cast<std::uint64_t>(code) + 1;
  for (const config::Condition& part : condition.parts) outline = config::combine(outline, outline_of(part));
  return outline;
}

Encoder::Encoder(const Entities& entities) : house_{entities.house()} {
  id_of = [&entities](EntityId entity) -> std::string_view { return entities[entity].id; };
}

Value Decoder::value(const Value& saved) {
  return expr::decode_value(saved, [this](const std::string& id) {
    const EntityId entity = reports_.add_device(id);
    return entity == kNone ? Value{} : Value::entity(entity);
  });
}

Truth decode_truth(const Value& saved) { return saved.is_bool() ? expr::truth_from(saved.as_bool()) : Truth::unknown; }

void Encoder::origin(Origin origin) {
  if (origin != Origin::live) key("origin").text(kOrigins[static_cast<std::size_t>(origin)]);
}

void Encoder::actor(std::string_view name, Actor by) {
  if (by != Actor::person) key(name).text(name_of(by));
}

void Encoder::memories(const Memories& memories) {
  objects("memories", memories, [&](const Memory& memory) {
    const auto& [input, other, output, active, since, marks] = static_cast<const config::OptionState&>(memory);
    verdict("input", input);
    verdict("other", other);
    verdict("output", output);
    flag("active", active);
    time("since", since);
    count("begun", memory.begun);
    origin(memory.origin);
    list("marks", marks, [&](Millis mark) { mark == kNever || mark == kLongAgo ? null() : integer(mark); });
    objects("holds", memory.holds, [&](const Hold& hold) {
      const auto& [subject, entity, change, held_since, begun, cause] = hold;
      count("subject", subject);
      key("entity").text(entity);
      member("change", change);
      time("since", held_since);
      count("begun", begun);
      origin(cause);
    });
  });
}

Memories decode_memories(const Value& saved, std::size_t count) {
  Memories memories;
  for (const Value& each : saved.items()) {
    memories.push_back({{decode_truth(each["input"]), decode_truth(each["other"]), decode_truth(each["output"]),
                         expr::to_truth(each["active"]), decode_time(each["since"], kLongAgo)},
                        decode_count(each["begun"]),
                        decode_origin(each["origin"])});
    for (const Value& mark : each["marks"].items()) memories.back().marks.push_back(decode_time(mark, kNever));
    for (const Value& hold : each["holds"].items()) {
      memories.back().holds.push_back(
          {static_cast<std::uint32_t>(decode_count(hold["subject"])), decode_text(hold["entity"]),
           expr::decode_value(hold["change"], [](const std::string& /*id*/) { return Value{}; }),
           decode_time(hold["since"], 0), decode_count(hold["begun"]), decode_origin(hold["origin"])});
    }
  }
  memories.resize(count);
  return memories;
}

void Encoder::history(const config::ValueHistory& history) {
  const auto& [past, latest, since, lost_at, gap_end, ticked_at, watched_until] = history;
  key("history").open('{');
  list("past", past, [&](const config::ValueHistory::Stretch& each) {
    open('[');
    integer(each.start);
    integer(each.end);
    value(each.value);
    close(']');
  });
  if (latest) member("latest", *latest);
  time("since", since);
  time("lost_at", lost_at);
  time("gap_end", gap_end);
  time("ticked_at", ticked_at);
  time("watched_until", watched_until);
  close('}');
}

std::shared_ptr<const config::ValueHistory> decode_history(const Value& saved) {
  if (saved.is_null()) return nullptr;
  config::ValueHistory history{.since = decode_time(saved["since"], kLongAgo),
                               .lost_at = decode_time(saved["lost_at"], kNever),
                               .gap_end = decode_time(saved["gap_end"], kLongAgo),
                               .ticked_at = decode_time(saved["ticked_at"], kNever),
                               .watched_until = decode_time(saved["watched_until"], kNever)};
  if (saved["latest"].is_number()) history.latest = saved["latest"].as_number();
  for (const Value& each : saved["past"].items()) {
    const expr::Items& parts = each.items();
    require(parts.size() == 3 && parts[2].is_number());
    history.past.push_back({decode_time(parts[0], 0), decode_time(parts[1], 0), parts[2].as_number()});
  }
  return std::make_shared<const config::ValueHistory>(std::move(history));
}

void Encoder::facts(const Facts& facts) {
  const auto& [state, available, changed_by, attributes, changed_at, switched_at, switched, disturbed, touched,
               is_stateless] = facts;
  key("facts").open('{');
  member("value", state);
  flag("available", available);
  member("attributes", attributes);
  actor("changed_by", changed_by);
  count("changed_at", changed_at);
  time("switched_at", switched_at);
  count("switched", switched);
  count("disturbed", disturbed);
  count("touched", touched);
  flag("stateless", is_stateless);
  close('}');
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
          .touched = decode_count(saved["touched"]),
          .is_stateless = expr::to_truth(saved["stateless"])};
}

void Encoder::pending(std::string_view name, const std::vector<Pending>& writes) {
  objects(name, writes, [&](const Pending& each) {
    const auto& [setting, by, expires, retries, force, tickets, delivery, cause, is_kept, is_stale, is_answered] = each;
    member("setting", setting);
    actor("by", by);
    count("expires", expires);
    count("retries", retries);
    flag("force", force);
    list("tickets", tickets, [&](std::uint64_t ticket) { value(ticket); });
    key("delivery").text(config::name_of(delivery));
    origin(cause);
    flag("kept", is_kept);
    flag("stale", is_stale);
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
    added.delivery =
        delivery_of(entities_, entity, added.setting, config::delivery_named(decode_text(each["delivery"])));
    added.origin = decode_origin(each["origin"]);
    added.is_kept = expr::to_truth(each["kept"]);
    added.is_stale = expr::to_truth(each["stale"]);
  }
  return list;
}

void Encoder::owed(const std::vector<OwedCommand>& commands) {
  objects("owed", commands, [&](const OwedCommand& each) {
    const auto& [setting, by, is_kept, was_guarded, since, next_try, tries, reminders] = each;
    member("setting", setting);
    actor("by", by);
    flag("kept", is_kept);
    flag("was_guarded", was_guarded);
    count("since", since);
    time("next_try", next_try);
    count("tries", tries);
    count("reminders", reminders);
  });
}

void Encoder::aftermath(const std::vector<Aftermath>& latest) {
  objects("aftermath", latest, [&](const Aftermath& each) {
    const auto& [setting, from, earlier, by, cause, arrives_at, until, has_moved, has_arrived, is_astray, is_repeated,
                 overtakes] = each;
    member("setting", setting);
    member("from", from);
    member("earlier", earlier);
    actor("by", by);
    origin(cause);
    count("arrives_at", arrives_at);
    count("until", until);
    flag("moved", has_moved);
    flag("arrived", has_arrived);
    flag("astray", is_astray);
    flag("repeated", is_repeated);
    flag("overtakes", overtakes);
  });
}

void Encoder::corrections(const Corrections& corrections) {
  const auto& [number, latest, due] = corrections;
  count("corrections", number);
  time("corrected_at", latest);
  time("correction_due", due);
}

CommandState Decoder::commands(const Value& saved, EntityId entity) {
  CommandState state{
      .in_doubt = expr::to_truth(saved["in_doubt"]),
      .called_until = decode_time(saved["called_until"], kLongAgo),
      .call_origin = decode_origin(saved["origin"]),
      .decided = decode_count(saved["decided"]),
      .unconfirmed = pending(saved["unconfirmed"], entity),
      .deferred = pending(saved["deferred"], entity),
      .corrections = {static_cast<int>(std::min<std::uint64_t>(decode_count(saved["corrections"]), 100)),
                      decode_time(saved["corrected_at"], kLongAgo), decode_time(saved["correction_due"], kNever)}};
  for (const Value& each : saved["aftermath"].items()) {
    state.aftermath = {{value(each["setting"]), value(each["from"]), value(each["earlier"]), decode_actor(each["by"]),
                        decode_origin(each["origin"]), decode_time(each["arrives_at"], 0),
                        decode_time(each["until"], 0), expr::to_truth(each["moved"]), expr::to_truth(each["arrived"]),
                        expr::to_truth(each["astray"]), expr::to_truth(each["repeated"]),
                        expr::to_truth(each["overtakes"])}};
  }
  for (const Value& each : saved["owed"].items()) {
    require(each["setting"].is_object() && state.owed.empty());
    state.owed.push_back({value(each["setting"]), decode_actor(each["by"]), expr::to_truth(each["kept"]),
                          expr::to_truth(each["was_guarded"]), decode_time(each["since"], 0),
                          decode_time(each["next_try"], kNever), static_cast<int>(decode_count(each["tries"])),
                          static_cast<int>(decode_count(each["reminders"]))});
  }
  for (const Value& each : saved["snapshots"].items())
    state.snapshots.push_back({decode_text(each["name"]), value(each["setting"]), decode_count(each["taken"])});
  return state;
}

void Encoder::changes(const std::vector<Change>& changes) {
  objects("changes", changes, [&](const Change& change) {
    const auto& [entity, setting, back, decided, run_id, is_temporary, fate] = change;
    key("entity").text(id_of(entity));
    member("setting", setting);
    member("back", back);
    count("decided", decided);
    count("run", run_id);
    flag("temporary", is_temporary);
    if (fate != Change::Fate::own) key("fate").text(kFates[static_cast<std::size_t>(fate)]);
  });
}

std::vector<Change> Decoder::changes(const Value& saved) {
  std::vector<Change> changes;
  for (const Value& each : saved.items()) {
    const EntityId entity = reports_.add_device(decode_text(each["entity"]));
    if (entity == kNone) continue;
    changes.push_back({entity, value(each["setting"]), value(each["back"]), decode_count(each["decided"]),
                       decode_count(each["run"]), expr::to_truth(each["temporary"]),
                       each["fate"].is_null() ? Change::Fate::own : enum_named<Change::Fate>(kFates, each["fate"])});
  }
  return changes;
}

void Encoder::firing(const Firing& firing) {
  const auto& [trigger, request, cause, named] = firing;
  open('{');
  member("trigger", trigger);
  member("let", named);
  count("request", request);
  origin(cause);
  close('}');
}

Firing Decoder::firing(const Value& saved) {
  return {value(saved["trigger"]), decode_count(saved["request"]), decode_origin(saved["origin"]), value(saved["let"])};
}

void Encoder::task(const Task& task) {
  const auto& [depth, id, has_locals, locals, path, waiting] = task;
  count("id", id);
  count("depth", depth);
  if (has_locals) {
    key("locals").open('{');
    for (std::size_t at = 0; at < locals.size() && !path.empty(); ++at) {
      any_key(local_names(house_, house_.blocks[path.front().block])[at]);
      value(locals[at]);
    }
    close('}');
  }
  objects("path", path, [&](const Cursor& cursor) {
    const auto& [block_id, at, pass, began, items] = cursor;
    const config::Block& block = house_.blocks[block_id];
    key("block").text(block_name(house_, block));
    count("at", at);
    if (at < block.actions.size()) {
      key("action").text(anchor_of(block, at, &config::Action::hash));
      key("kind").text(anchor_of(block, at, &config::Action::key_hash));
    }
    count("pass", pass);
    count("began", began);
    member("items", items);
  });
  const auto& [kind, deadline, since, outstanding, remembered] = waiting;
  key("waits_for").text(Waiting::kKinds[static_cast<std::size_t>(kind)]);
  time("deadline", deadline);
  count("since", since);
  count("outstanding", outstanding);
  memories(remembered);
}

Task Decoder::task(const Value& saved, RuleId rule) {
  Task task{.depth = static_cast<std::uint32_t>(decode_count(saved["depth"])),
            .id = static_cast<std::uint32_t>(decode_count(saved["id"])),
            .has_locals = saved["locals"].is_object(),
            .waiting = {.kind = enum_named<Waiting::Kind>(Waiting::kKinds, saved["waits_for"]),
                        .deadline = decode_time(saved["deadline"], kNever),
                        .since = decode_count(saved["since"]),
                        .outstanding = static_cast<std::uint32_t>(decode_count(saved["outstanding"]))}};
  for (const Value& cursor : saved["path"].items()) {
    const BlockId block = block_named(decode_text(cursor["block"]), rule);
    require(block != kNone && decode_count(cursor["at"]) < house_.blocks[block].actions.size());
    task.path.push_back({block, static_cast<std::uint32_t>(decode_count(cursor["at"])), decode_time(cursor["pass"], 0),
                         decode_time(cursor["began"], 0), value(cursor["items"])});
  }
  require(!task.path.empty());
  if (task.has_locals) {
    for (const std::string& name : local_names(house_, house_.blocks[task.path.front().block]))
      task.locals.push_back(value(saved["locals"][name]));
  }
  const auto& what = house_.blocks[task.path.back().block].actions[task.path.back().at].what;
  const auto* wait = std::get_if<config::action::Wait>(&what);
  require(task.waiting.kind != Waiting::Kind::goal || wait != nullptr);
  require(task.waiting.kind != Waiting::Kind::next_pass || std::holds_alternative<config::action::Repeat>(what));
  require(task.waiting.kind != Waiting::Kind::fade || std::holds_alternative<config::action::Fade>(what));
  task.waiting.memories =
      decode_memories(saved["memories"], task.waiting.kind == Waiting::Kind::goal ? wait->goal->memories : 0);
  return task;
}

void Encoder::run(const Run& run) {
  const auto& [id, part, cause, transient, started, tasks_made, failure, tasks, overruled] = run;
  open('{');
  count("id", id);
  key("part").text(Run::kParts[static_cast<std::size_t>(part)]);
  key("firing");
  firing(cause);
  flag("transient", transient);
  count("started", started);
  count("tasks_made", tasks_made);
  if (!failure.empty()) key("failure").text(failure);
  objects("tasks", tasks, [&](const Task& each) { task(each); });
  list("overruled", overruled, [&](const Value& each) { value(each); });
  close('}');
}

BlockId Decoder::block_named(const std::string& name, RuleId rule) {
  for (auto id = static_cast<BlockId>(blocks_.size()); id < house_.blocks.size(); ++id) {
    const config::Block& block = house_.blocks[id];
    blocks_[(block.routine == kNone ? house_.rules[block.rule].name + '/' : "") + block_name(house_, block)] = id;
  }
  const auto found = blocks_.find(name.find(':') == std::string::npos ? house_.rules[rule].name + '/' + name : name);
  return found == blocks_.end() ? kNone : found->second;
}

Run Decoder::run(const Value& saved, RuleId rule) {
  Run run{.id = decode_count(saved["id"]),
          .part = enum_named<Run::Part>(Run::kParts, saved["part"]),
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

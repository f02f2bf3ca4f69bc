#include <fmt/core.h>

#include <algorithm>

#include "config/read/action_reader.hpp"
#include "expr/text/unicode.hpp"

namespace lamplighter::config {
namespace {

using expr::in_quotes;
using Order = action::Control::Order;

}  // namespace

BlockId ActionReader::block(const Node* node, const std::string& path) {
  if (node == nullptr || node->one_or_many().empty()) return kNone;
  Block block{.path = path, .rule = reader_.rule, .routine = routine_};
  for (const Node* item : node->one_or_many()) {
    block.actions.push_back(action(*item, fmt::format("{}/{}", path, block.actions.size())));
  }
  std::vector<Block>& blocks = reader_.loader.house.blocks;
  blocks.push_back(std::move(block));
  return static_cast<BlockId>(blocks.size() - 1);
}

BlockId ActionReader::rule_let(const Fields& rule) {
  Block block{.path = "let", .rule = reader_.rule, .actions = {{let(rule), rule.place_of("let")}}};
  std::vector<Block>& blocks = reader_.loader.house.blocks;
  blocks.push_back(std::move(block));
  return static_cast<BlockId>(blocks.size() - 1);
}

const Shape* ActionReader::shape_of(const Node& node) {
  Loader& loader = reader_.loader;
  if (!node.is_map() || node.entries.empty()) {
    report_wrong_type(node, "an action, like {turn_on: lamp}", loader.diagnostics);
    return nullptr;
  }
  const Shape* found = nullptr;
  for (const Shape& shape : action_shapes()) {
    if (node.find(shape.name) == nullptr) continue;
    if (found != nullptr) {
      loader.error(node.place, fmt::format("{} and {} are two actions", in_quotes(found->name), in_quotes(shape.name)),
                   "start each with its own `- `; for an `if`, put the action under `then`");
      return nullptr;
    }
    found = &shape;
  }
  if (found != nullptr) return found;
  for (const auto& [key, value] : node.entries) {
    expr::Suggestion suggestion{key->text};
    for (const Shape& shape : action_shapes()) suggestion.consider(shape.name);
    if (suggestion.hint().empty() && key != node.entries.back().key) continue;
    const Node& blamed = suggestion.hint().empty() ? *node.entries.front().key : *key;
    loader.error(blamed.place, "unknown action " + in_quotes(blamed.text), suggestion.hint());
    break;
  }
  return nullptr;
}

/// An action's keys may stand inside its value or beside it. This puts them in one map.
const Node& ActionReader::flatten(const Node& node, const Shape& shape) {
  YamlReader& yaml = reader_.loader.yaml;
  Node flat{.kind = Node::Kind::map, .place = node.place};
  const auto add = [&](const Node::Entry& entry) {
    if (flat.find(entry.key->text) != nullptr)
      reader_.loader.error(entry.key->place, in_quotes(entry.key->text) + " is given twice");
    if (entry.key->text != "description") flat.entries.push_back(entry);
  };
  for (const Node::Entry& entry : node.entries) {
    const Node& value = *entry.value;
    if (entry.key->text != shape.name || (shape.shorthand.empty() && (shape.name != "wait" || !value.is_map()))) {
      add(entry);
    } else if (shape.name == "wait") {
      Node goal{.kind = Node::Kind::map, .place = value.place};
      for (const Node::Entry& inner : value.entries) {
        if (shape.find(inner.key->text) != nullptr) {
          add(inner);
        } else {
          goal.entries.push_back(inner);
        }
      }
      add({entry.key, yaml.keep(std::move(goal))});
    } else if (value.is_map()) {
      for (const Node::Entry& inner : value.entries) add(inner);
    } else if (!value.is_null() || !value.text.empty()) {
      add({yaml.keep({.kind = Node::Kind::scalar, .place = entry.key->place, .text = std::string{shape.shorthand}}),
           &value});
    }
  }
  return *yaml.keep(std::move(flat));
}

Action ActionReader::action(const Node& node, const std::string& path) {
  if (node.is_scalar() && node.text == "stop") return {action::Control{}, node.place};
  const Shape* shape = shape_of(node);
  if (shape == nullptr) return {action::Control{}, node.place};
  const Fields fields{flatten(node, *shape), *shape, reader_.loader.diagnostics};
  // A wait's own `then` and `else` can use its result; any other action must not see its own.
  std::uint32_t result = kNone;
  if (const Node* name = fields["result"]; name != nullptr && shape->name == "wait") result = local(*name);
  Action action{what(fields, path), node.place, result};
  if (const Node* name = fields["result"]) action.result = local(*name);
  action.hash = static_cast<std::uint32_t>(fingerprint(&node));
  action.key_hash = static_cast<std::uint32_t>(fingerprint(shape->name));
  if (shape->find("delivery") != nullptr && fields["delivery"] != nullptr) {
    const Value word = reader_.constant(fields, "delivery");
    if (word.is_string()) action.delivery = delivery_named(word.as_text());
  }
  if (shape->find("result") != nullptr && shape->name != "wait")
    action.otherwise = block(fields["else"], path + "/else");
  return action;
}

std::uint32_t ActionReader::local(const Node& name) {
  std::vector<std::string>& locals = *reader_.names.locals;
  const std::string normal = expr::normalise_name(name.text);
  reader_.loader.symbols.check_name(name);
  const auto index = static_cast<std::uint32_t>(std::ranges::find(locals, normal) - locals.begin());
  if (index == locals.size()) locals.push_back(normal);
  return index;
}

ActionReader::What ActionReader::what(const Fields& fields, const std::string& path) {
  const std::string_view name = fields.shape().name;
  if (name == "set" || name == "turn_on" || name == "turn_off" || name == "toggle") return write(fields);
  if (name == "fade") return fade(fields);
  if (name == "if" || name == "choose") return choose(fields, path);
  if (name == "repeat") return repeat(fields, path);
  if (name == "parallel") return parallel(fields, path);
  if (name == "wait") return wait(fields, path);
  if (name == "let") return let(fields);
  if (name == "run") return run(fields);
  if (name == "stop") return stop(fields);
  if (name == "delay") return action::Delay{reader_.typed(fields, "for"), reader_.choice(fields, "from", 0) == 1};
  if (name == "enable" || name == "disable") {
    return action::Control{name == "enable" ? Order::enable : Order::disable, reader_.rule_named(*fields.given(name))};
  }
  if (name == "snapshot" || name == "restore") {
    return action::Snapshot{fields["entities"] != nullptr ? reader_.entities(*fields["entities"]) : Field{},
                            reader_.scope.prefix + reader_.text(fields["name"]), name == "restore"};
  }
  if (name == "script") {
    Reader writer = reader_;
    writer.purity = Purity::script;
    return action::Script{writer.expression(*fields.given("script"))};
  }
  return send(fields, send_named(name));
}

ActionReader::What ActionReader::choose(const Fields& fields, const std::string& path) {
  action::Choose choose;
  const Node* otherwise = fields["else"];
  const auto add_branch = [&](const Fields& branch, const std::string& branch_path) {
    Condition test = constraint(*branch.given("if"));
    choose.branches.emplace_back(std::move(test), block(branch["then"], branch_path + "/then"));
  };
  if (fields.shape().name == "if") {
    if (fields.given("then") == nullptr && otherwise == nullptr && !fields.is_faulty()) {
      reader_.loader.error(fields.place_of("if"), "this `if` has no `then`");
    }
    add_branch(fields, path);
  } else {
    const std::vector<const Node*> branches = fields.given("choose")->one_or_many();
    for (const Node* const& node : branches) {
      const Fields branch = reader_.fields(*node, "branch");
      if (branch.given("if") != nullptr) {
        branch.forbid({"else"}, "is a branch of its own, after this one");
        add_branch(branch, fmt::format("{}/{}", path, choose.branches.size()));
      } else if (branch.given("else") != nullptr && &node == &branches.back() && otherwise == nullptr) {
        branch.forbid({"then"}, "needs an `if`");
        otherwise = branch["else"];
      } else if (!branch.is_faulty()) {
        reader_.loader.error(node->place, "a branch needs an `if`, unless it is the last and only `else`");
      }
    }
  }
  choose.otherwise = block(otherwise, path + "/else");
  return choose;
}

ActionReader::What ActionReader::repeat(const Fields& fields, const std::string& path) {
  action::Repeat::Loop loop{.times = reader_.typed(fields, "times"), .every = reader_.typed(fields, "every")};
  if (const Node* items = fields["for_each"]) loop.items = reader_.expression_or_list(*items);
  // The member has a slot of its own, and its name only inside the loop: it hides another of that
  // name, and afterwards goes by one that no expression can spell.
  std::vector<std::string>& locals = *reader_.names.locals;
  const Node usual{.text = "item"};
  const Node* member = fields["as"] == nullptr && fields["for_each"] != nullptr ? &usual : fields["as"];
  const std::string name = member != nullptr ? expr::normalise_name(member->text) : "";
  std::ranges::replace(locals, name, name + '@' + path);
  if (member != nullptr) loop.local = local(*member);
  if (const Node* condition = fields["while"]) loop.condition = constraint(*condition);
  if (fields.one_of({"times", "for_each"}).empty() && !loop.condition && fields["every"] == nullptr &&
      !fields.is_faulty()) {
    reader_.loader.error(fields.place_of("repeat"), "a repeat needs times, while, for_each or every");
  }
  const BlockId body = block(fields["then"], path + "/then");
  if (member != nullptr) {
    std::ranges::replace(locals, name + '@' + path, name);
    locals[loop.local] = name + '@' + path;
  }
  return action::Repeat{std::make_shared<const action::Repeat::Loop>(std::move(loop)), body};
}

ActionReader::What ActionReader::parallel(const Fields& fields, const std::string& path) {
  action::Parallel parallel;
  for (const Node* branch : fields.given("parallel")->one_or_many()) {
    const BlockId id = block(branch, fmt::format("{}/{}", path, parallel.branches.size()));
    if (id != kNone) parallel.branches.push_back(id);
  }
  return parallel;
}

ActionReader::What ActionReader::wait(const Fields& fields, const std::string& path) {
  action::Wait::Goal goal{.timeout = reader_.typed(fields, "timeout")};
  ConditionReader tests{reader_, goal.memories};
  const Node& node = *fields.given("wait");
  const std::vector<const Node*> items = node.one_or_many();
  if (items.empty() || !std::ranges::all_of(items, [](const Node* item) { return ConditionReader::is_event(*item); })) {
    goal.test = tests.test(node);
  } else {
    for (const Node* item : items) {
      if (goal.events.emplace_back(tests.event(*item)).kind == Event::Kind::request) {
        reader_.loader.error(item->place, "only a rule's `on` can serve a request");
      }
    }
  }
  if (fields["timeout"] == nullptr) fields.forbid({"else"}, "needs a timeout");
  const BlockId then = block(fields["then"], path + "/then");
  return action::Wait{std::make_shared<const action::Wait::Goal>(std::move(goal)), then,
                      block(fields["else"], path + "/else")};
}

ActionReader::What ActionReader::let(const Fields& fields) {
  action::Let let;
  const Node* names = fields["let"];
  if (entries_of(names, reader_.loader.diagnostics).empty()) return let;
  for (const auto& [name, value] : names->entries) {
    const ProgramId program = reader_.expression(*value);
    let.locals.emplace_back(local(*name), program);
  }
  return let;
}

RoutineId ActionReader::routine_named(std::string_view name) const {
  const Scope* scope = &reader_.scope;
  for (std::size_t dot = name.find('.'); dot != std::string_view::npos; dot = name.find('.')) {
    const auto pack = scope->packs.find(name.substr(0, dot));
    if (pack == scope->packs.end()) return kNone;
    scope = pack->second;
    name.remove_prefix(dot + 1);
  }
  return id_in(scope->routines, name);
}

void ActionReader::find_runnable(const Node& node, action::Control& control) {
  Loader& loader = reader_.loader;
  const std::string name = expr::normalise_name(reader_.text(&node));
  control.routine = routine_named(name);
  if (control.routine == kNone) control.rule = id_in(loader.house.rule_ids, reader_.scope.prefix + name);
  if (control.routine != kNone || control.rule != kNone) return;
  ByName<std::uint32_t> known = reader_.scope.routines;
  for (const auto& [rule, entry] : reader_.scope.section("rules")) known[rule] = 0;
  loader.symbols.unknown(node.place, "routine or rule", name, known);
}

ActionReader::What ActionReader::run(const Fields& fields) {
  Loader& loader = reader_.loader;
  action::Control control{reader_.choice(fields, "part", Order::run)};
  if (fields["name"] != nullptr) find_runnable(*fields["name"], control);
  if (control.routine == kNone) {
    if (control.rule != kNone) fields.forbid({"with", "background"}, "is for a routine");
    return control;
  }
  fields.forbid({"part"}, "is for a rule");
  calls_.routines.insert(control.routine);
  const Routine& routine = loader.house.routines[control.routine];
  action::Run run{control.routine, reader_.flag(fields, "background", false)};
  ByName<std::size_t> parameters;
  for (std::size_t at = 0; at < routine.defaults.size(); ++at) {
    parameters[routine.locals[at]] = at;
    const Node* given = fields["with"] != nullptr ? fields["with"]->find(routine.locals[at]) : nullptr;
    if (given == nullptr && !routine.defaults[at]) {
      loader.error(fields["name"]->place,
                   fmt::format("the routine {} needs {}", in_quotes(routine.name), in_quotes(routine.locals[at])),
                   "give it under `with`");
    }
    run.arguments.push_back(given != nullptr ? reader_.literal(*given)
                                             : Field{.value = routine.defaults[at].value_or(Value{})});
  }
  for (const auto& [key, value] : entries_of(fields["with"], loader.diagnostics)) {
    if (!parameters.contains(key->text)) loader.symbols.unknown(key->place, "parameter", key->text, parameters);
  }
  return run;
}

ActionReader::What ActionReader::stop(const Fields& fields) {
  const Node* node = fields["name"];
  action::Control control;
  if (node != nullptr && !(node->is_scalar() && guess_scalar(*node).is_bool() && guess_scalar(*node).as_bool())) {
    find_runnable(*node, control);
  }
  if (node == nullptr || control.routine != kNone) fields.forbid({"part"}, "is for a rule");
  if (fields["part"] != nullptr)
    control.order = reader_.choice(fields, "part", 0) == 0 ? Order::stop_then : Order::stop_reset;
  return control;
}

}  // namespace lamplighter::config

#include "config/analysis/typing.hpp"

#include <algorithm>
#include <ranges>

#include "expr/convert.hpp"
#include "expr/freeze.hpp"
#include "model/footprint.hpp"
#include "model/keys.hpp"

namespace lamplighter::config {
namespace {

using expr::Op;
using NodeKind = expr::Node::Kind;

Value object_with(std::string_view keys) {
  Value object = Value::object();
  for (const std::string_view key : words_of(keys)) object.as_object().set(key, Value::unknown());
  return expr::freeze(std::move(object));
}

Type some_entity() { return {.role = Type::Role::some_entity}; }

/// Of the parts of a date and time.
Type type_of_part(std::string_view name) {
  for (const auto& [part, low, high] : {std::tuple{"month", 1, 12},
                                        {"day", 1, 31},
                                        {"hour", 0, 23},
                                        {"minute", 0, 59},
                                        {"second", 0, 59},
                                        {"weekday", 0, 6}}) {
    if (name == part)
      return {.kinds = Type::number, .low = static_cast<double>(low), .high = static_cast<double>(high)};
  }
  return {};
}

}  // namespace

Type Known::type_of(const Subject& subject, EntityId entity, Place from) const {
  if (entity == kNone) {
    const bool is_known = subject.variable != kNone && house.variables[subject.variable].is_value() &&
                          is_visible(house.variables[subject.variable].place, from);
    return is_known ? variables[subject.variable] : Type{};
  }
  if (!sees_entity(entity, from) || !subject.path.empty()) return {};
  return subject.attribute.empty() || subject.attribute == "state" ? devices.state(entity)
                                                                   : devices.member(entity, subject.attribute);
}

std::string_view trigger_members_of(const Event& event) {
  switch (event.kind) {
    case Event::Kind::changed:
    case Event::Kind::reported:
    case Event::Kind::written:
      return std::ranges::any_of(event.subjects, &Subject::is_literal)
                 ? "value from to by actor name entity index data before after"
                 : "value from to by actor name entity index data";
    case Event::Kind::at:
    case Event::Kind::every:
    case Event::Kind::cron: return "due";
    case Event::Kind::named: return "name data by actor";
    case Event::Kind::hub_trigger: return "data";
    case Event::Kind::mqtt: return "topic payload value";
    case Event::Kind::request: return "method path query headers body address viewer";
    case Event::Kind::becomes:
    case Event::Kind::start: break;
  }
  return {};
}

TypedExpression::TypedExpression(const Known& known, ProgramId id, const Surroundings& surroundings)
    : known_{known},
      surroundings_{surroundings},
      place_{known.house.origins[id].place},
      syntax_{expr::syntax_of(known.house.programs[id])},
      program_{known.house.programs[id]} {
  for (std::size_t at = 0; at < program_.code().size(); ++at)
    instructions_.emplace(program_.offsets()[at], program_.code()[at]);
  for_each_node(*syntax_.root,
                [&](const expr::Node& node, const expr::Node* parent) { nodes_.emplace_back(&node, parent); });
  std::set<std::string> others;
  for (const auto& [node, parent] : nodes_) {
    for (const std::string& name : node->names)
      (walks_entities(*node) && name == node->names.front() ? members_ : others).insert(name);
  }
  for (const std::string& name : others) members_.erase(name);
  for (const auto& [node, parent] : std::views::reverse(nodes_)) types_[node] = infer(*node);
}

bool TypedExpression::walks_entities(const expr::Node& node) const {
  if (node.kind != NodeKind::each && node.kind != NodeKind::first) return false;
  const expr::Node* source = node.children[0];
  while (is_builtin(*source) && !source->children.empty() &&
         lists_word("sortBy sort reverse shuffle slice", source->name))
    source = source->children[0];
  const VariableId list = variable_at(*source);
  return list != kNone && known_.house.variables[list].is_entity_list();
}

const expr::Instruction* TypedExpression::only_at(const expr::Node& node, Op op) const {
  const expr::Instruction* found = nullptr;
  for (auto [each, end] = instructions_.equal_range(node.offset); each != end; ++each) {
    const Op own = each->second.op;
    if (own == Op::try_load || own == Op::try_store || own == Op::if_undefined) return nullptr;
    if (own == op) found = &each->second;
  }
  return found;
}

VariableId TypedExpression::variable_at(const expr::Node& node) const {
  const expr::Node* start = &node;
  if (node.kind == NodeKind::assign_member) start = node.children[1];
  while (start->is_member()) start = start->children[0];
  const bool writes = node.kind >= NodeKind::assign && node.kind <= NodeKind::assign_member;
  if (!writes && node.kind != NodeKind::name && !is_part_of_name(node)) return kNone;
  const expr::Instruction* step = only_at(*start, writes ? Op::store_host : Op::load_host);
  return step != nullptr && Slot::unpack(step->c).kind == Slot::Kind::variable ? Slot::unpack(step->c).index : kNone;
}

Type TypedExpression::of_name(const expr::Node& node) const {
  if (const expr::Instruction* step = only_at(node, Op::constant)) {
    // Any other constant is a parameter, which has another value elsewhere.
    const Value& constant = program_.constants[step->c];
    return constant.is_entity() && known_.sees_entity(constant.as_entity(), place_)
               ? known_.devices.state(constant.as_entity())
               : Type{};
  }
  const expr::Instruction* step = only_at(node, Op::load_host);
  if (step == nullptr) return members_.contains(node.name) ? some_entity() : Type{};
  const auto [kind, index] = Slot::unpack(step->c);
  if (kind == Slot::Kind::item ? surroundings_.is_item_entity
                               : kind == Slot::Kind::local && surroundings_.entities.contains(index))
    return some_entity();
  if (kind == Slot::Kind::trigger) return {.kinds = Type::object, .role = Type::Role::trigger, .name = "trigger"};
  if (kind == Slot::Kind::local && surroundings_.results.contains(index))
    return {.role = Type::Role::result, .sample = object_with("ok value error"), .name = node.name};
  if (kind != Slot::Kind::variable) return {};
  const Variable& variable = known_.house.variables[index];
  const bool is_parameter = variable.kind == Variable::Kind::constant && known_.house.pack_files.contains(place_.file);
  return known_.is_visible(variable.place, place_) && !is_parameter ? known_.variables[index] : Type{};
}

Type TypedExpression::of_trigger(std::string_view member) const {
  if (member == "at" || member == "due") return {.kinds = Type::number | Type::null, .role = Type::Role::time};
  if (member == "by" || member == "actor")
    return Type::one_of(words_of(member == "by" ? "rule outside" : "person rule automation call"));
  if (member == "kind") {
    std::vector<std::string_view> kinds{"when", "run"};
    kinds.insert(kinds.end(), kEventKeys.begin(), kEventKeys.end());
    return Type::one_of(kinds);
  }
  if (surroundings_.has_when) return {Type::null};
  if (member == "entity" &&
      std::ranges::any_of(surroundings_.events, [](const Event& each) { return !each.subjects.empty(); }))
    return some_entity();
  if (member == "method" && std::ranges::count(surroundings_.events, Event::Kind::request, &Event::kind) > 0)
    return Type::one_of(words_of("GET HEAD POST PUT PATCH DELETE OPTIONS"));
  if (surroundings_.events.empty()) return {};
  Type type{Type::null};
  for (const Event& event : surroundings_.events) {
    if (member == "id") {
      if (!event.options().id.empty()) type = type.joined(Type::of(event.options().id));
    } else if (!event.subjects.empty() && (member == "to" || member == "from" || member == "value")) {
      for (const Subject& subject : event.subjects) {
        std::vector<EntityId> entities = fixed_subjects(known_.house, subject);
        if (entities.empty()) entities.push_back(kNone);
        for (const EntityId entity : entities) {
          Type own = known_.type_of(subject, entity, place_);
          own.entity = kNone;
          type = type.joined(own);
        }
      }
    } else if (lists_word(trigger_members_of(event), member)) {
      return {};
    }
  }
  return type;
}

Type TypedExpression::of_member(const expr::Node& node) const {
  const Type& base = type_of(node.child(0));
  if (is_part_of_name(node)) return base;
  if (!node.child(1).is_text()) return {};
  const std::string_view name = node.child(1).value.as_text();
  if (base.entity != kNone && base.role == Type::Role::none) return known_.devices.member(base.entity, name);
  Type type = base.role == Type::Role::trigger ? of_trigger(name)
              : base.name == "dateparts()"     ? type_of_part(name)
              : base.sample[name].is_object()  ? Type::of(base.sample[name])
                                               : Type{};
  if (!base.name.empty()) type.name = base.name + '.' + std::string{name};
  return type;
}

Type TypedExpression::of_binary(const expr::Node& node) const {
  const Type& left = type_of(node.child(0));
  const Type& right = type_of(node.child(1));
  if (node.op == Op::range) return {Type::list};
  if (node.op >= Op::less) return {Type::truth};
  if (node.op == Op::add && (left.may_be(Type::text) || right.may_be(Type::text))) return {Type::text | Type::number};
  const bool is_span = node.op == Op::subtract && left.role == Type::Role::time && right.role == Type::Role::time;
  return {.kinds = Type::number, .role = is_span ? Type::Role::span : Type::Role::none};
}

Type TypedExpression::of_call(const expr::Node& node) const {
  if (!is_builtin(node)) return {};
  if (node.name == "time" || node.name == "sunTime")
    return {.kinds = Type::number | Type::null, .role = Type::Role::time};
  if (node.name == "getEntity") return some_entity();
  if (node.name == "typeof") return Type::one_of(words_of("string number boolean null array object entity unknown"));
  if (node.name == "dateparts")
    return {.sample = object_with("year month day hour minute second millis weekday yday isoweek dst"),
            .name = "dateparts()"};
  if (lists_word("abs floor ceil trunc round int float len sum count duration indexOf", node.name))
    return {Type::number};
  if (lists_word("contains any all startsWith endsWith isnull isvalue isRuleSet isRuleEnabled during", node.name))
    return {Type::truth | Type::null};
  if (lists_word("str upper lower trim strftime format join", node.name)) return {Type::text};
  return {lists_word("keys values split matchEntities cheapest", node.name) ? Type::list : Type::any};
}

Type TypedExpression::infer(const expr::Node& node) const {
  switch (node.kind) {
    case NodeKind::literal: return Type::of(node.value);
    case NodeKind::name: return of_name(node);
    case NodeKind::array:
    case NodeKind::each: return {Type::list};
    case NodeKind::object: return {Type::object};
    case NodeKind::first:
      return walks_entities(node) && node.child(2).kind == NodeKind::name ? of_name(node.child(2)) : Type{};
    case NodeKind::unary: return {node.op == Op::logical_not ? Type::truth : Type::number};
    case NodeKind::binary: return of_binary(node);
    case NodeKind::lazy:
      return node.op == Op::if_numeric ? Type{} : type_of(node.child(0)).joined(type_of(node.child(1)));
    case NodeKind::member:
    case NodeKind::maybe_member: return of_member(node);
    case NodeKind::call: return of_call(node);
    case NodeKind::choice: {
      Type type = type_of(*node.children.back());
      for (std::size_t at = 1; at < node.children.size(); at += 2) type = type.joined(type_of(node.child(at)));
      return type;
    }
    default: return {};
  }
}

}  // namespace lamplighter::config

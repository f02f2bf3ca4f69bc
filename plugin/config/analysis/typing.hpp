#pragma once

#include <span>
#include <unordered_map>
#include <vector>

#include "config/analysis/device_knowledge.hpp"
#include "config/analysis/type.hpp"
#include "expr/syntax/tree.hpp"
#include "model/house.hpp"

namespace lamplighter::config {

/// What is known of a house's entities and variables.
struct Known {
  /// As seen from a place in the files. A pack is written for whatever it may be given, and has branches for the other
  /// kinds, so it knows only its own switches and variables.
  [[nodiscard]] bool is_visible(Place thing, Place from) const {
    return !house.pack_files.contains(from.file) || house.pack_files.contains(thing.file);
  }
  [[nodiscard]] bool sees_entity(EntityId id, Place from) const {
    return is_visible(house.entities[id].place, from) &&
           (house.entities[id].is_virtual() || !house.pack_files.contains(from.file));
  }
  /// Of what an event's subject follows, for one of its entities or for kNone.
  [[nodiscard]] Type type_of(const Subject& subject, EntityId entity, Place from) const;

  const House& house;
  DeviceKnowledge devices;
  std::vector<Type> variables;
  /// Those that the house gives to any of its entities.
  std::vector<std::string> attributes = {};
};

/// What a rule gives to the expressions in it.
struct Surroundings {
  /// Those that `trigger` may come from. With none, it may be anything.
  std::span<const Event> events = {};
  /// Its trigger has no more than a kind and a time.
  bool has_when = false;
  bool is_item_entity = false;
  /// The locals that hold a member of a group.
  std::set<std::uint32_t> entities = {};
  /// The locals that hold an action's result.
  std::set<std::uint32_t> results = {};
};

/// An expression's tree, with the type of each node.
class TypedExpression {
 public:
  TypedExpression(const Known& known, ProgramId id, const Surroundings& surroundings = {});

  /// Each with its parent or nullptr, parents first.
  [[nodiscard]] const std::vector<std::pair<const expr::Node*, const expr::Node*>>& nodes() const { return nodes_; }
  [[nodiscard]] const Type& type_of(const expr::Node& node) const { return types_.at(&node); }
  [[nodiscard]] const Type& result() const { return type_of(*syntax_.root); }
  /// The variable of the house that a name reads or an assignment writes; otherwise kNone.
  [[nodiscard]] VariableId variable_at(const expr::Node& node) const;
  /// The local of the run that a name reads or an assignment writes; otherwise kNone.
  [[nodiscard]] std::uint32_t local_at(const expr::Node& node) const {
    const expr::Instruction* step =
        only_at(node, node.kind == expr::Node::Kind::name ? expr::Op::load_host : expr::Op::store_host);
    return step != nullptr && Slot::unpack(step->c).kind == Slot::Kind::local ? Slot::unpack(step->c).index : kNone;
  }
  /// The function of the house that a call means; otherwise kNone.
  [[nodiscard]] ProgramId function_at(const expr::Node& call) const {
    const expr::Instruction* step = only_at(call, expr::Op::call_shared);
    return step != nullptr ? step->c : kNone;
  }
  /// Whether a member is only a part of a dotted name, as in `game.board`; or a `.state` that stands for its entity.
  [[nodiscard]] bool is_part_of_name(const expr::Node& node) const {
    return node.is_member() && only_at(node, expr::Op::index) == nullptr;
  }
  [[nodiscard]] bool is_constant(const expr::Node& name) const { return only_at(name, expr::Op::constant) != nullptr; }
  /// Whether a call is one of a built-in.
  [[nodiscard]] bool is_builtin(const expr::Node& node) const {
    return node.kind == expr::Node::Kind::call && only_at(node, expr::Op::call_builtin) != nullptr;
  }

 private:
  /// The node's instruction of this kind, unless the name may also mean something of the expression's own.
  [[nodiscard]] const expr::Instruction* only_at(const expr::Node& node, expr::Op op) const;
  [[nodiscard]] bool walks_entities(const expr::Node& node) const;
  [[nodiscard]] Type infer(const expr::Node& node) const;
  [[nodiscard]] Type of_name(const expr::Node& node) const;
  [[nodiscard]] Type of_member(const expr::Node& node) const;
  [[nodiscard]] Type of_trigger(std::string_view member) const;
  [[nodiscard]] Type of_binary(const expr::Node& node) const;
  [[nodiscard]] Type of_call(const expr::Node& node) const;

  const Known& known_;
  const Surroundings surroundings_;
  Place place_;
  expr::Syntax syntax_;
  /// By their offsets in the source, where the compiler has said what each name means.
  std::unordered_multimap<std::uint32_t, expr::Instruction> instructions_;
  const expr::Program& program_;
  std::vector<std::pair<const expr::Node*, const expr::Node*>> nodes_;
  std::unordered_map<const expr::Node*, Type> types_;
  /// The names that its own loops give to members of a group.
  std::set<std::string> members_;
};

/// The members that an event's trigger has, with spaces between.
std::string_view trigger_members_of(const Event& event);

}  // namespace lamplighter::config

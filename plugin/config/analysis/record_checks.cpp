#include "config/analysis/record_checks.hpp"

#include <fmt/format.h>

#include <ranges>

#include "config/analysis/record_fit.hpp"
#include "config/analysis/variable_types.hpp"
#include "expr/text/unicode.hpp"
#include "model/keys.hpp"

namespace lamplighter::config {
namespace {

using expr::Op;
using Kind = DeclaredType::Kind;
using SyntaxNode = expr::Node;
using NodeKind = SyntaxNode::Kind;

DeclaredType list_of(DeclaredType element) { return DeclaredType::around(Kind::list, std::move(element)); }

/// What is null so far may have been given a value by the time that it is read.
DeclaredType as_read(const DeclaredType& type) { return type.kind == Kind::null ? DeclaredType{} : type; }

/// Follows declared types through one program, in the order in which it is written. What it cannot tell is `any`.
class RecordChecker {
 public:
  RecordChecker(const Known& known, ProgramId id, Findings& findings)
      : declared_{known.house.declarations},
        typed_{known, id},
        report_{[&house = known.house, id, &findings](std::uint32_t offset, Objection objection) {
          findings.add(house.sources.within(house.origins[id], house.programs[id].source, offset),
                       std::move(objection));
        }} {}

  void run(const std::vector<TypedName>& parameters, const DeclaredType& result) {
    for (const TypedName& each : parameters) scopes_.back()[each.name] = {each.type, each.type.kind != Kind::any};
    result_ = result;
    walk(*typed_.nodes().front().first, result);
  }

 private:
  struct Local {
    DeclaredType type;
    bool is_declared = false;
  };

  /// The type of a node, which must fit `wanted`. That is handed on to the part which gives the value.
  DeclaredType walk(const SyntaxNode& node, const DeclaredType& wanted = {}) {
    switch (node.kind) {
      case NodeKind::choice: return choice(node, wanted);
      case NodeKind::list:
        for (const SyntaxNode* step : std::span{node.children}.first(node.children.size() - 1)) walk(*step);
        return walk(*node.children.back(), wanted);
      case NodeKind::block: return in_scope([&] { return walk(node.child(0), wanted); });
      case NodeKind::first: return loop(node, wanted);
      case NodeKind::leave_function: walk(node.child(0), result_); return {Kind::null};
      case NodeKind::leave_loop:
      case NodeKind::next_pass: return {Kind::null};
      case NodeKind::array: return fitted(array(node, wanted.element()), wanted, node);
      case NodeKind::each: return fitted(list_of(loop(node, wanted.element().or_null())), wanted, node);
      case NodeKind::object: return fitted(object(node, wanted), wanted, node);
      case NodeKind::literal: return fitted(fit_.type_of(node.value, node.offset), wanted, node);
      case NodeKind::name: return fitted(name(node), wanted, node);
      case NodeKind::unary:
        walk(node.child(0));
        return fitted({node.op == Op::logical_not ? Kind::boolean : Kind::number}, wanted, node);
      case NodeKind::binary:
      case NodeKind::lazy: return fitted(chain(node), wanted, node);
      case NodeKind::member:
      case NodeKind::maybe_member: return fitted(member(node), wanted, node);
      case NodeKind::call: return fitted(call(node), wanted, node);
      case NodeKind::assign:
      case NodeKind::assign_local:
      case NodeKind::assign_global: return assign(node);
      case NodeKind::assign_member: return assign_member(node);
      case NodeKind::loop:
        return in_scope([&] {
          for (const SyntaxNode* part : node.children) walk(*part);
          return DeclaredType{};
        });
      case NodeKind::define: return inner_function(node);
    }
    return {};
  }

  /// What has been checked against a declared type is of that type, so a fault is reported once.
  DeclaredType fitted(const DeclaredType& given, const DeclaredType& wanted, const SyntaxNode& node) {
    fit_.check(given, wanted, node.offset);
    return wanted.kind == Kind::any ? given : wanted;
  }

  template <class Walk>
  DeclaredType in_scope(Walk walk_inside) {
    scopes_.emplace_back();
    DeclaredType type = walk_inside();
    scopes_.pop_back();
    return type;
  }

  Local* find_local(const SyntaxNode& node) {
    if (node.kind != NodeKind::name && node.kind != NodeKind::assign) return nullptr;
    for (ByName<Local>& scope : std::views::reverse(scopes_)) {
      if (const auto found = scope.find(node.name); found != scope.end()) return &found->second;
    }
    return nullptr;
  }

  [[nodiscard]] DeclaredType held_by(const SyntaxNode& node) const {
    const auto found = declared_.holds.find(typed_.variable_at(node));
    return found == declared_.holds.end() ? DeclaredType{} : found->second.or_null();
  }

  DeclaredType name(const SyntaxNode& node) {
    const Local* local = find_local(node);
    return local != nullptr ? as_read(local->type) : held_by(node);
  }

  DeclaredType member(const SyntaxNode& node) {
    if (typed_.is_part_of_name(node)) return held_by(node);
    return as_read(part_of(walk(node.child(0)), node.child(1)));
  }

  DeclaredType part_of(const DeclaredType& whole, const SyntaxNode& index) {
    if (index.is_text()) return fit_.field(whole, index.value.as_text(), index.offset);
    walk(index);
    return whole.element();
  }

  DeclaredType array(const SyntaxNode& node, const DeclaredType& element) {
    DeclaredType all{Kind::null};
    for (const SyntaxNode* item : node.children) all = fit_.joined(all, walk(*item, element));
    return list_of(all);
  }

  DeclaredType object(const SyntaxNode& node, const DeclaredType& wanted) {
    DeclaredType made = fit_.new_object();
    for (std::size_t at = 0; at < node.children.size(); at += 2) {
      const SyntaxNode& key = node.child(at);
      const DeclaredType type = walk(node.child(at + 1), part_of(wanted, key));
      key.is_text() ? fit_.add_field(made, key.value.as_text(), as_read(type), key.offset) : fit_.open(made);
    }
    return made;
  }

  DeclaredType choice(const SyntaxNode& node, const DeclaredType& wanted) {
    DeclaredType all{Kind::null};
    for (std::size_t at = 0; at + 1 < node.children.size(); at += 2) {
      walk(node.child(at));
      all = fit_.joined(all, walk(node.child(at + 1), wanted));
    }
    return fit_.joined(all, walk(*node.children.back(), wanted));
  }

  /// The type of the body of `each` or `first`.
  DeclaredType loop(const SyntaxNode& node, const DeclaredType& wanted) {
    const DeclaredType source = walk(node.child(0));
    return in_scope([&] {
      scopes_.back()[node.names.back()] = {};
      scopes_.back()[node.names.front()] = {source.element()};
      if (node.kind == NodeKind::first) walk(node.child(1));
      return walk(*node.children.back(), wanted);
    });
  }

  /// `a + b + c + ...` leans left without limit, so it is walked with a loop.
  DeclaredType chain(const SyntaxNode& node) {
    std::vector<const SyntaxNode*> links{&node};
    while (links.back()->child(0).kind == NodeKind::binary || links.back()->child(0).kind == NodeKind::lazy)
      links.push_back(links.back()->children[0]);
    DeclaredType left = walk(links.back()->child(0));
    for (const SyntaxNode* link : std::views::reverse(links)) left = result_of(link->op, left, walk(link->child(1)));
    return left;
  }

  [[nodiscard]] DeclaredType result_of(Op op, const DeclaredType& left, const DeclaredType& right) const {
    if (op == Op::if_present || op == Op::or_left) return as_read(fit_.joined(left, right));
    if (op == Op::and_left || op == Op::if_numeric) return {};
    if (op == Op::range) return list_of({Kind::number});
    if (op >= Op::less) return {Kind::boolean};
    if (op != Op::add || (left.kind == Kind::number && right.kind == Kind::number)) return {Kind::number};
    return {left.kind == Kind::text || right.kind == Kind::text ? Kind::text : Kind::any};
  }

  DeclaredType assign(const SyntaxNode& node) {
    if (node.kind == NodeKind::assign_local) {
      DeclaredType type = walk(node.child(0));
      // Both arms of an `if` may make it.
      const auto [local, is_new] = scopes_.back().try_emplace(node.name, Local{type});
      if (!is_new) local->second = {fit_.joined(local->second.type, type)};
      return type;
    }
    const Local* before = find_local(node);
    if (before == nullptr || before->is_declared)
      return walk(node.child(0), before != nullptr ? before->type.or_null() : held_by(node));
    DeclaredType type = walk(node.child(0));
    widen(node, type);
    return type;
  }

  /// If the node names a local with no declared type, that may hold this too.
  void widen(const SyntaxNode& node, const DeclaredType& type) {
    if (Local* local = find_local(node); local != nullptr && !local->is_declared)
      local->type = fit_.joined(local->type, type);
  }

  DeclaredType assign_member(const SyntaxNode& node) {
    if (typed_.variable_at(node) != kNone) return walk(node.child(0), held_by(node));
    const DeclaredType whole = walk(node.child(1));
    const SyntaxNode& index = node.child(2);
    const DeclaredType part = part_of(whole, index);
    if (!fit_.is_written_out(whole))
      return store(node.child(1), whole, node.child(0), node.op == Op::constant ? part : DeclaredType{});
    DeclaredType type = walk(node.child(0));
    index.is_text() ? fit_.add_field(whole, index.value.as_text(), as_read(type), index.offset) : fit_.open(whole);
    return type;
  }

  /// `value` goes into `container`. A list that was made here takes anything, and then may hold that.
  DeclaredType store(const SyntaxNode& container, const DeclaredType& whole, const SyntaxNode& value,
                     const DeclaredType& wanted) {
    const bool is_declared = whole.kind != Kind::list || (wanted.kind == Kind::record && !fit_.is_written_out(wanted));
    const Local* local = find_local(container);
    if (is_declared || (local != nullptr ? local->is_declared : container.kind == NodeKind::name))
      return walk(value, wanted.kind == Kind::null ? DeclaredType{} : whole.inner ? wanted.or_null() : wanted);
    DeclaredType type = walk(value);
    widen(container, list_of(type));
    return type;
  }

  DeclaredType inner_function(const SyntaxNode& node) {
    const DeclaredType outer = std::exchange(result_, {});
    in_scope([&] {
      for (const std::string& parameter : node.names) scopes_.back()[parameter] = {};
      return walk(node.child(0));
    });
    result_ = outer;
    return {};
  }

  DeclaredType call(const SyntaxNode& node) {
    if (const auto found = declared_.signatures.find(typed_.function_at(node)); found != declared_.signatures.end())
      return call_declared(node, found->second);
    const bool is_builtin = typed_.is_builtin(node) || (node.name == "sort" && typed_.function_at(node) == kNone);
    if (is_builtin && node.children.size() == 2 && lists_word("push unshift", node.name)) {
      DeclaredType list = walk(node.child(0));
      store(node.child(0), list, node.child(1), list.element());
      return list.element().kind == Kind::null ? DeclaredType{} : list;
    }
    std::vector<DeclaredType> given;
    given.reserve(node.children.size());
    for (const SyntaxNode* argument : node.children) given.push_back(walk(*argument));
    return is_builtin && !given.empty() ? result_of_builtin(node, given) : DeclaredType{};
  }

  DeclaredType call_declared(const SyntaxNode& node, const Signature& signature) {
    const std::vector<TypedName>& parameters = signature.parameters;
    for (std::size_t at = 0; at < node.children.size(); ++at)
      walk(node.child(at), at < parameters.size() ? parameters[at].type : DeclaredType{});
    if (node.children.size() > parameters.size())
      report_(node.offset, {fmt::format("{}() takes {} argument{}, and here are {}", node.name, parameters.size(),
                                        parameters.size() == 1 ? "" : "s", node.children.size())});
    for (const TypedName& each : parameters | std::views::drop(node.children.size())) {
      if (each.type.kind != Kind::any && !each.type.may_be_null)
        report_(node.offset, {fmt::format("{}() needs {}", node.name, expr::in_quotes(each.name))});
    }
    return signature.result;
  }

  DeclaredType result_of_builtin(const SyntaxNode& node, const std::vector<DeclaredType>& given) {
    const DeclaredType& first = given.front();
    if (node.name == "merge") return fit_.merged(given);
    if (node.name == "clone") return first;
    if (lists_word("abs floor ceil trunc round sqrt hypot len sum", node.name)) return {Kind::number};
    if (lists_word("str format join upper lower", node.name)) return {Kind::text};
    if (!first.inner) return {};
    if (node.name == "sortBy" && first.element().kind == Kind::record) {
      for (const SyntaxNode* key : node.children) {
        const std::string_view text = key->is_text() ? key->value.as_text() : "";
        if (!text.empty()) fit_.field(first.element(), text.substr(text.starts_with('-') ? 1 : 0), key->offset);
      }
    }
    if (lists_word("slice sort sortBy reverse shuffle remove arrayIntersection arrayDifference", node.name))
      return first;
    if (lists_word("pop shift delete", node.name)) return as_read(first.element());
    if (lists_word("concat arrayConcat arrayUnion", node.name)) return fit_.joined(first, given.back());
    return node.name == "values" ? list_of(first.element()) : DeclaredType{};
  }

  const Declarations& declared_;
  TypedExpression typed_;
  RecordFit::Report report_;
  RecordFit fit_{declared_, report_};
  std::deque<ByName<Local>> scopes_{1};
  /// What a `return` must give.
  DeclaredType result_;
};

void check_constant(RecordFit& fit, const Value& constant, const DeclaredType& wanted) {
  fit.check(fit.type_of(constant, 0), wanted, 0);
  for (const Value& item : constant.items()) check_constant(fit, item, wanted.element());
  for (const auto& [key, member] : constant.members()) {
    if (member.is_container()) check_constant(fit, member, fit.field(wanted, key.as_text(), 0));
  }
}

}  // namespace

std::vector<Diagnostic> check_records(const House& house) {
  const Declarations& declared = house.declarations;
  if (declared.empty()) return {};
  Known known{house, {house, {}}};
  find_variable_types(known);
  Findings findings;
  std::map<ProgramId, DeclaredType> results;
  const auto gives = [&](const Field& value, VariableId variable, Place place) {
    const auto held = declared.holds.find(variable);
    if (held == declared.holds.end()) return;
    if (value.kind == Field::Kind::expression) results[value.program] = held->second.or_null();
    RecordFit fit{declared, [&](std::uint32_t, Objection objection) { findings.add(place, std::move(objection)); }};
    if (value.is_constant()) check_constant(fit, value.value, held->second.or_null());
  };
  for (const auto& [id, type] : declared.holds) {
    const Variable& variable = house.variables[id];
    if (!variable.statistic)
      gives(variable.is_computed() ? variable.source : Field{.value = variable.initial}, id, variable.place);
  }
  for (const Block& block : house.blocks) {
    for (const Action& each : block.actions) {
      if (const auto* write = std::get_if<action::Write>(&each.what))
        for (const auto& [target, value] : write->parts) gives(value, target.variable, each.place);
    }
  }
  for (ProgramId id = 0; id < house.programs.size(); ++id) {
    if (!house.programs[id].bytecode) continue;
    RecordChecker checker{known, id, findings};
    if (const auto own = declared.signatures.find(id); own != declared.signatures.end()) {
      checker.run(own->second.parameters, own->second.result);
    } else {
      checker.run({}, results.contains(id) ? results.at(id) : DeclaredType{});
    }
  }
  return findings.take();
}

}  // namespace lamplighter::config

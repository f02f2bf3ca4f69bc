#include "config/records/type_flow.hpp"

#include <fmt/format.h>

#include <ranges>

#include "config/records/record_fit.hpp"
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

/// A copy may be given other elements.
DeclaredType copy_of(const DeclaredType& list) { return DeclaredType::around(list.kind, list.element()); }

/// Goes through a program in the order in which it is written. What it cannot tell is `any`.
class TypeFlow {
 public:
  TypeFlow(const Known& known, ProgramId id, LocalTypes& locals, Findings& findings)
      : declared_{known.house.declarations},
        typed_{known, id},
        run_locals_{locals},
        report_{[&house = known.house, id, &findings](std::uint32_t offset, Objection objection) {
          findings.add(house.sources.within(house.origins[id], house.programs[id].source, offset),
                       std::move(objection));
        }} {}

  DeclaredType run(const std::vector<TypedName>& parameters, const DeclaredType& result) {
    for (const TypedName& each : parameters) scopes_.back()[each.name] = {each.type, each.type.kind != Kind::any};
    result_ = result;
    const DeclaredType type = walk(*typed_.nodes().front().first, result);
    // What a `return` gives is not in it.
    return has_return_ || fit_.holds_written_out(type) ? DeclaredType{} : as_read(type);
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
      case NodeKind::leave_function:
        has_return_ = true;
        walk(node.child(0), result_);
        return {Kind::null};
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
      case NodeKind::call: return fitted(call(node, wanted), wanted, node);
      case NodeKind::assign:
      case NodeKind::assign_local:
      case NodeKind::assign_global: return fitted(as_read(assign(node)), wanted, node);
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
    fit_.check(given, wanted, node.offset, node.kind == NodeKind::name);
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
    if (local != nullptr) return as_read(local->type);
    const auto of_run = run_locals_.find(typed_.local_at(node));
    return of_run != run_locals_.end() ? of_run->second : held_by(node);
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
    if (before == nullptr && typed_.local_at(node) != kNone) run_locals_[typed_.local_at(node)] = {};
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
    if (whole.is_declared) return walk(value, whole.inner ? wanted.or_null() : wanted);
    DeclaredType type = walk(value);
    if (whole.inner) widen(container, DeclaredType::around(whole.kind, type));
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

  DeclaredType call(const SyntaxNode& node, const DeclaredType& wanted) {
    if (const auto found = declared_.signatures.find(typed_.function_at(node)); found != declared_.signatures.end())
      return call_declared(node, found->second);
    const bool is_sort = node.name == "sort" && typed_.function_at(node) == kNone;
    if (node.children.empty() || (!typed_.is_builtin(node) && !is_sort)) {
      for (const SyntaxNode* argument : node.children) hand_over(*argument, {});
      return {};
    }
    if (lists_word("push unshift insert", node.name)) return add_elements(node);
    // All that these are given ends up in their result.
    const bool joins = node.name == "merge" ? wanted.kind == Kind::map : lists_word("concat arrayConcat", node.name);
    std::vector<DeclaredType> given{walk(node.child(0), joins ? wanted.or_null() : DeclaredType{})};
    return in_scope([&] {
      if (is_sort) scopes_.back() = {{"$1", {given.front().element()}}, {"$2", {given.front().element()}}};
      for (const SyntaxNode* argument : std::span{node.children}.subspan(1))
        given.push_back(walk(*argument, joins ? wanted.or_null() : DeclaredType{}));
      return result_of_builtin(node, given);
    });
  }

  DeclaredType add_elements(const SyntaxNode& node) {
    DeclaredType list = walk(node.child(0));
    for (std::size_t at = 1; at < node.children.size(); ++at) {
      const bool is_element = node.name == "insert" ? at > 1 : at == 1;
      is_element ? store(node.child(0), list, node.child(at), list.element()) : walk(node.child(at));
    }
    return list.is_declared ? list : DeclaredType{};
  }

  /// A function that declares no type for an object may give it more fields.
  void hand_over(const SyntaxNode& argument, const DeclaredType& wanted) {
    if (const DeclaredType type = walk(argument, wanted); fit_.is_written_out(type)) fit_.open(type);
  }

  DeclaredType call_declared(const SyntaxNode& node, const Signature& signature) {
    const std::vector<TypedName>& parameters = signature.parameters;
    for (std::size_t at = 0; at < node.children.size(); ++at)
      hand_over(node.child(at), at < parameters.size() ? parameters[at].type : DeclaredType{});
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
      return copy_of(first);
    if (lists_word("pop shift delete", node.name)) return as_read(first.element());
    if (lists_word("concat arrayConcat arrayUnion", node.name)) return fit_.joined(copy_of(first), given.back());
    return node.name == "values" ? list_of(first.element()) : DeclaredType{};
  }

  const Declarations& declared_;
  TypedExpression typed_;
  LocalTypes& run_locals_;
  RecordFit::Report report_;
  RecordFit fit_{declared_, report_};
  std::deque<ByName<Local>> scopes_{1};
  /// What a `return` must give.
  DeclaredType result_;
  bool has_return_ = false;
};

}  // namespace

DeclaredType follow_types(const Known& known, ProgramId id, const DeclaredType& wanted, LocalTypes& locals,
                          Findings& findings) {
  TypeFlow flow{known, id, locals, findings};
  const auto own = known.house.declarations.signatures.find(id);
  return own == known.house.declarations.signatures.end() ? flow.run({}, wanted)
                                                          : flow.run(own->second.parameters, own->second.result);
}

}  // namespace lamplighter::config

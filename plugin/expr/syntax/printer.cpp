#include "expr/syntax/printer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <ranges>

#include "expr/convert.hpp"
#include "expr/json.hpp"
#include "expr/syntax/operators.hpp"
#include "expr/text/unicode.hpp"

namespace lamplighter::expr {
namespace {

using Kind = Node::Kind;

// Levels beside those of kInfix. What reaches as far to the right as it can, such as an assignment, is loosest.
constexpr int kLoosest = 0;
constexpr int kPrefixLevel = 15;
constexpr int kPostfixLevel = 16;

template <class Table>
const typename Table::value_type& row_of(const Table& table, Op op) {
  return *std::ranges::find(table.rbegin(), table.rend(), op, &Table::value_type::op);
}

bool is_word(const Node& node) { return node.is_text() && is_name(node.value.as_text()); }

struct Printed {
  std::string text;
  int level = kPostfixLevel;
};

Printed printed(const Node& node);

std::string at_level(const Node& node, int level) {
  Printed inner = printed(node);
  return inner.level < level ? '(' + inner.text + ')' : std::move(inner.text);
}

std::string joined(const Node& node, std::string_view separator) {
  return fmt::to_string(
      fmt::join(node.children | std::views::transform([](const Node* each) { return print(*each); }), separator));
}

std::string member(const Node& base, const Node& index, bool is_optional) {
  // The dot of `1.a` would belong to the number.
  const std::string start =
      at_level(base, base.value.is_number() ? kPostfixLevel + 1 : kPostfixLevel) + (is_optional ? "?" : "");
  return is_word(index) ? fmt::format("{}.{}", start, index.value.as_text()) : start + '[' + print(index) + ']';
}

std::string choice(const Node& node) {
  std::string text;
  for (std::size_t at = 0; at + 1 < node.children.size(); at += 2)
    text += fmt::format("{} {} then {} ", at == 0 ? "if" : "elif", print(node.child(at)), print(node.child(at + 1)));
  return text + "else " + print(*node.children.back()) + " endif";
}

Printed literal(const Value& value) {
  if (!value.is_number()) return {to_json(value)};
  const double number = value.as_number();
  if (std::signbit(number) && !std::isnan(number)) return {'-' + to_text(-number), kPrefixLevel};
  return {to_text(value)};
}

/// The operator's own side may have its level, and the other needs a tighter one.
Printed infix(const Node& node) {
  const Infix& row = row_of(kInfix, node.op);
  return {fmt::format("{} {} {}", at_level(node.child(0), row.level + (row.grouping == Grouping::left ? 0 : 1)),
                      row.spelling, at_level(node.child(1), row.level + (row.grouping == Grouping::right ? 0 : 1))),
          row.level};
}

Printed printed(const Node& node) {
  const auto part = [&](std::size_t index) { return print(node.child(index)); };
  const std::string names = fmt::to_string(fmt::join(node.names, ", "));
  switch (node.kind) {
    case Kind::literal: return literal(node.value);
    case Kind::name: return {node.name};
    case Kind::array: return {'[' + joined(node, ", ") + ']'};
    case Kind::object: {
      std::vector<std::string> members;
      for (std::size_t at = 0; at < node.children.size(); at += 2) {
        const Node& key = node.child(at);
        members.push_back((is_word(key)    ? to_text(key.value)
                           : key.is_text() ? part(at)
                                           : '[' + part(at) + ']') +
                          ": " + part(at + 1));
      }
      return {fmt::format("{{{}}}", fmt::join(members, ", "))};
    }
    case Kind::unary:
      return {fmt::format("{}{}{}", row_of(kPrefix, node.op).spelling, node.op == Op::logical_not ? " " : "",
                          at_level(node.child(0), kPrefixLevel)),
              kPrefixLevel};
    case Kind::binary:
    case Kind::lazy: return infix(node);
    case Kind::member:
    case Kind::maybe_member: return {member(node.child(0), node.child(1), node.kind == Kind::maybe_member)};
    case Kind::call: return {node.name + '(' + joined(node, ", ") + ')'};
    case Kind::assign: return {node.name + " = " + part(0), kLoosest};
    case Kind::assign_local: return {"local " + node.name + " = " + part(0), kLoosest};
    case Kind::assign_global: return {"global " + node.name + " = " + part(0), kLoosest};
    case Kind::assign_member:
      return {fmt::format("{} {} {}", member(node.child(1), node.child(2), false),
                          row_of(kAssignments, node.op).spelling, part(0)),
              kLoosest};
    case Kind::choice: return {choice(node)};
    case Kind::list: return {joined(node, "; "), kLoosest};
    case Kind::block: return {"do " + part(0) + " done"};
    case Kind::each: return {fmt::format("each {} in {}: {}", names, at_level(node.child(0), 1), part(1)), kLoosest};
    case Kind::first:
      return {fmt::format("first {} in {} with {}: {}", names, at_level(node.child(0), 1), at_level(node.child(1), 1),
                          part(2)),
              kLoosest};
    case Kind::loop: return {fmt::format("while {}: {}", at_level(node.child(0), 1), part(1)), kLoosest};
    case Kind::define: return {fmt::format("define {}({}) {}", node.name, names, part(0)), kLoosest};
    case Kind::leave_loop: return {"break", kLoosest};
    case Kind::next_pass: return {"continue", kLoosest};
    case Kind::leave_function: return {"return " + part(0), kLoosest};
  }
  return {};
}

}  // namespace

std::string print(const Node& node) { return printed(node).text; }

}  // namespace lamplighter::expr

#include "jinja/render.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "expr/convert.hpp"
#include "expr/error.hpp"
#include "expr/freeze.hpp"
#include "expr/json.hpp"
#include "expr/text/unicode.hpp"

namespace lamplighter::jinja {
namespace {

using expr::Error;
using expr::Value;
using Kind = Node::Kind;

/// Of all the values that one rendering makes. There are no loops, but `set` can double a text again and again.
constexpr std::size_t kMostBytesMade = 4U << 20U;

bool is_numeric(const Value& value) { return value.is_number() || value.is_bool(); }

double operand(const Value& value) {
  if (value.is_unknown()) throw Undefined{};
  if (!is_numeric(value)) throw Error{expr::describe(value) + " is not a number"};
  return expr::to_number(value);
}

bool equal(const Value& left, const Value& right) {
  return is_numeric(left) && is_numeric(right) ? operand(left) == operand(right) : same_data(left, right);
}

/// Keys are text here, but the number 0 is not the key "0".
std::string key_of(const Value& index) { return index.is_string() ? print(index) : '\0' + print(index); }

bool contains(const Value& whole, const Value& part) {
  if (whole.is_string()) return part.is_string() && whole.as_text().find(part.as_text()) != std::string_view::npos;
  if (whole.is_object()) return whole.as_object().find(key_of(part)) != nullptr;
  return std::ranges::any_of(whole.items(), [&](const Value& each) { return equal(each, part); });
}

Value combine(std::string_view operation, const Value& left, const Value& right) {
  if (operation == "==" || operation == "!=") return equal(left, right) == (operation == "==");
  if (operation.ends_with("in")) return contains(right, left) == (operation == "in");
  if (operation == "~" || (operation == "+" && left.is_string() && right.is_string()))
    return print(left) + print(right);
  const bool orders_texts = left.is_string() && right.is_string() && operation.find_first_of("<>") == 0;
  const double one = orders_texts ? left.as_text().compare(right.as_text()) : operand(left);
  const double other = orders_texts ? 0 : operand(right);
  if (operation.starts_with('<')) return one < other || (operation == "<=" && one == other);
  if (operation.starts_with('>')) return one > other || (operation == ">=" && one == other);
  if (operation == "+" || operation == "-") return operation == "+" ? one + other : one - other;
  if (operation.starts_with('*')) return operation == "*" ? one * other : std::pow(one, other);
  if (other == 0) throw Error{"the template divides by zero"};
  const double quotient = std::floor(one / other);
  return operation == "/" ? one / other : operation == "//" ? quotient : one - (quotient * other);
}

std::size_t size_of(const Value& base) {
  return base.is_string() ? expr::count_characters(base.as_text()) : base.items().size();
}

Value slice(const Value& base, const Value& first, const Value& end) {
  if (base.is_unknown()) throw Undefined{};
  const std::size_t size = size_of(base);
  const auto position = [&](const Value& given, std::size_t otherwise) {
    if (given.is_null()) return otherwise;
    const std::int64_t index = expr::to_integer(operand(given));
    const auto length = static_cast<std::int64_t>(size);
    return static_cast<std::size_t>(std::clamp<std::int64_t>(index < 0 ? index + length : index, 0, length));
  };
  const std::size_t from = position(first, 0);
  const std::size_t to = std::max(position(end, size), from);
  if (!base.is_string()) {
    const auto* items = base.items().data();
    return Value::array(expr::Items(items + from, items + to));
  }
  const std::string_view text = base.as_text().substr(0, expr::byte_of_character(base.as_text(), to));
  return text.substr(expr::byte_of_character(text, from));
}

class Renderer {
 public:
  explicit Renderer(const Value& variables) : variables_{variables} {}

  Value evaluate(const Node& node) {
    Value value = expr::freeze(work_out(node));
    const bool is_made = node.kind != Kind::name && node.kind != Kind::member;
    made_ += is_made ? expr::weight_of(value) : 0;
    if (made_ > kMostBytesMade) throw Error{"the template makes more than 4 MiB"};
    return value;
  }

 private:
  expr::Items all(const Node& node) {
    expr::Items values;
    for (const Node& each : node.children) values.push_back(evaluate(each));
    return values;
  }

  Value choose(const Node& node) {
    std::size_t at = 0;
    while (at + 1 < node.children.size() && !is_true(evaluate(node.children[at]))) at += 2;
    if (at == node.children.size()) return Value::unknown();
    return evaluate(node.children[std::min(at + 1, node.children.size() - 1)]);
  }

  Value work_out(const Node& node) {
    const auto child = [&](std::size_t at) { return evaluate(node.children[at]); };
    switch (node.kind) {
      case Kind::literal: return node.value;
      case Kind::name: return assigned_.contains(node.name) ? assigned_[node.name] : member_of(variables_, node.name);
      case Kind::list: return Value::array(all(node));
      case Kind::map: {
        Value map = Value::object();
        for (std::size_t at = 0; at < node.children.size(); at += 2)
          map.as_object().set(key_of(child(at)), child(at + 1));
        return map;
      }
      case Kind::member: return member_of(child(0), child(1));
      case Kind::slice: return slice(child(0), child(1), child(2));
      case Kind::unary: return node.name == "not" ? Value{!is_true(child(0))} : Value{-operand(child(0))};
      case Kind::binary: {
        Value left = child(0);
        if (node.name != "and" && node.name != "or") return combine(node.name, left, child(1));
        return is_true(left) == (node.name == "or") ? left : child(1);
      }
      case Kind::choice: return choose(node);
      case Kind::apply: return jinja::apply(node.name, all(node));
      case Kind::method: {
        const expr::Items arguments = all(node);
        if (arguments.front().is_unknown()) throw Undefined{};
        return jinja::apply(node.name, arguments);
      }
      case Kind::test: return passes(node.name, child(0));
      case Kind::sequence: {
        std::string text;
        for (std::size_t at = 0; at < node.children.size() && text.size() <= kMostBytesMade; ++at)
          text += print(child(at));
        return text;
      }
      case Kind::assign: assigned_[node.name] = child(0); break;
      case Kind::loop:
      case Kind::keyword: throw Error{"the template is not of the part of Jinja that devices use"};
    }
    return Value::unknown();
  }

  const Value& variables_;
  std::map<std::string, Value> assigned_;
  std::size_t made_ = 0;
};

}  // namespace

std::string render(const Node& tree, const Value& variables) { return print(Renderer{variables}.evaluate(tree)); }

std::string print(const Value& value) {
  if (value.is_absent()) return value.is_null() ? "None" : "";
  if (value.is_bool()) return value.as_bool() ? "True" : "False";
  return value.is_container() ? expr::to_json(value) : expr::to_text(value);
}

bool is_true(const Value& value) {
  if (value.is_string()) return !value.as_text().empty();
  return value.is_container() ? !value.items().empty() || !value.members().empty() : expr::to_truth(value);
}

Value member_of(const Value& base, const Value& index) {
  if (base.is_unknown()) throw Undefined{};
  if (base.is_object()) {
    const Value* found = base.as_object().find(key_of(index));
    return found == nullptr ? Value::unknown() : *found;
  }
  const auto size = static_cast<double>(size_of(base));
  const double at = index.is_number() ? index.as_number() : expr::parse_decimal(print(index)).value_or(size);
  if (at < -size || at >= size) return Value::unknown();
  const double place = at < 0 ? at + size : at;
  return base.is_string() ? slice(base, place, place + 1) : base.items()[static_cast<std::size_t>(place)];
}

}  // namespace lamplighter::jinja

#include "importer/templates/expressions.hpp"

#include <fmt/format.h>

#include "expr/convert.hpp"
#include "model/keys.hpp"

namespace lamplighter::importer {
namespace {

using Kind = jinja::Node::Kind;
using Type = Term::Type;

/// The hub's own names that are no functions, and that we have nothing for.
constexpr std::string_view kOtherGlobals = "context e tau";

}  // namespace

Term Expressions::named(const std::string& name) {
  if (const auto found = bindings.find(name); found != bindings.end()) return found->second;
  if (std::optional<Term> variable = lookup_(name)) return std::move(*variable);
  if (name == "states") return all_states(setting_);
  if (name == "pi") return {"pi", Type::decimal};
  if (config::lists_word(kOtherGlobals, name)) throw Unsupported{"a template uses `" + name + '`'};
  return undefined_term();
}

Term Expressions::test(const jinja::Node& node) {
  if (node.kind != Kind::binary || (node.name != "and" && node.name != "or")) return as_truth(value(node));
  const Term left = test(node.children[0]);
  if (left.constant) return left.constant->as_bool() == (node.name == "or") ? left : test(node.children[1]);
  return infix(left, node.name, test(node.children[1]), Type::truth);
}

/// They give one of their operands.
Term Expressions::either_or_both(const jinja::Node& node) {
  const Term left = value(node.children[0]);
  const Term truth = as_truth(left);
  const bool is_or = node.name == "or";
  if (truth.constant) return truth.constant->as_bool() == is_or ? left : value(node.children[1]);
  const Term right = value(node.children[1]);
  if (left.type == Type::truth && !left.may_be_undefined) {
    Term result = infix(left, node.name, as_data(right), right.type == Type::truth ? Type::truth : Type::any);
    result.may_be_undefined = right.may_be_undefined;
    return result;
  }
  // One that is false is only ever tested again, or printed.
  const Term own = left.is_data()
                       ? renamed({left.code, left.type, left.grip, left.may_be_undefined}, setting_.new_name("first"))
                       : truth;
  if (!left.is_data() && is_or) throw Unsupported{"a template gives a default for a state or a time"};
  if (!left.is_data()) return infix(truth, "and", as_data(right), right.type == Type::truth ? Type::truth : Type::any);
  return after(fmt::format("local {} = {}", own.code, left.code),
               is_or ? choice(as_truth(own), own, right) : choice(as_truth(own), right, own));
}

Term Expressions::map(const jinja::Node& node) {
  std::vector<std::string> members;
  Value constant = Value::object();
  for (std::size_t at = 0; at < node.children.size(); at += 2) {
    const Term key = value(node.children[at]);
    const Term member = as_data(value(node.children[at + 1]));
    if (!key.is_text()) throw Unsupported{"a template has a map whose keys may not be text"};
    members.push_back(
        fmt::format("{}: {}", key.constant ? constant_term(*key.constant).code : '[' + key.code + ']', member.code));
    if (constant.is_object() && key.constant && member.constant) {
      constant.as_object().set(*key.constant, *member.constant);
    } else {
      constant = {};
    }
  }
  return constant.is_object() ? constant_term(constant)
                              : Term{fmt::format("{{{}}}", fmt::join(members, ", ")), Type::map};
}

Term Expressions::slice(const jinja::Node& node) {
  const Term base = value(node.children[0]);
  const Term first = value(node.children[1]);
  const Term end = value(node.children[2]);
  if (base.type > Type::map) throw Unsupported{"a template cuts something that is no list or text"};
  std::vector<Term> arguments{base, first.type == Type::none ? constant_term(0) : as_number(first)};
  if (end.type != Type::none) arguments.push_back(as_number(end));
  Term part = call("slice", arguments, base.is_text() ? Type::text : base.type == Type::list ? Type::list : Type::any);
  part.item = base.item;
  return part;
}

Term Expressions::member(const jinja::Node& node) {
  const jinja::Node& base = node.children[0];
  Term key = value(node.children[1]);
  if (base.kind == Kind::name && key.is_constant_text()) {
    if (const auto found = bindings.find(base.name + '.' + expr::to_text(*key.constant)); found != bindings.end())
      return found->second;
  }
  return member_of(value(base), key, setting_);
}

Term Expressions::applied(const jinja::Node& node, const char* prefix) {
  Arguments arguments{prefix + node.name, setting_};
  for (const jinja::Node& each : node.children) {
    if (each.kind == Kind::keyword) {
      arguments.add(each.name, value(each.children[0]));
    } else {
      arguments.add(value(each));
    }
  }
  return apply(std::move(arguments));
}

Term Expressions::value(const jinja::Node& node) {
  switch (node.kind) {
    case Kind::literal:
      return node.name == "decimal" ? typed(constant_term(node.value), Type::decimal) : constant_term(node.value);
    case Kind::name: return named(node.name);
    case Kind::list: {
      std::vector<Term> items;
      items.reserve(node.children.size());
      for (const jinja::Node& each : node.children) items.push_back(value(each));
      return list_of(items);
    }
    case Kind::map: return map(node);
    case Kind::member: return member(node);
    case Kind::slice: return slice(node);
    case Kind::unary: {
      if (node.name == "not") return negation(test(node.children[0]));
      const Term number = as_number(value(node.children[0]));
      if (number.constant) return typed(constant_term(-expr::to_number(*number.constant)), number.type);
      return {'-' + number.within(Term::Grip::atom), number.type, Term::Grip::prefix};
    }
    case Kind::binary: {
      if (node.name == "and" || node.name == "or") return either_or_both(node);
      const Term left = value(node.children[0]);
      const Term right = value(node.children[1]);
      if (node.name != "%" || !left.is_constant_text()) return operation(node.name, left, right, setting_.differences);
      Arguments arguments{"format", setting_};
      arguments.add(left);
      if (node.children[1].kind != Kind::list) arguments.add(right);
      for (const jinja::Node& each :
           node.children[1].kind == Kind::list ? node.children[1].children : std::vector<jinja::Node>{})
        arguments.add(value(each));
      return apply(std::move(arguments));
    }
    case Kind::choice: {
      const Term verdict = test(node.children[0]);
      const auto otherwise = [&] { return node.children.size() > 2 ? value(node.children[2]) : undefined_term(); };
      if (verdict.constant) return verdict.constant->as_bool() ? value(node.children[1]) : otherwise();
      const Term then = value(node.children[1]);
      return choice(verdict, then, otherwise());
    }
    case Kind::apply: return applied(node, "");
    case Kind::method: return applied(node, ".");
    case Kind::test: return applied(node, "is ");
    case Kind::sequence:
    case Kind::assign:
    case Kind::loop:
    case Kind::keyword: break;
  }
  throw Unsupported{"a template has a statement inside an expression"};
}

}  // namespace lamplighter::importer

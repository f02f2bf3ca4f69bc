// A template's statements, and what becomes of its output.

#include "importer/templates/translator.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "expr/convert.hpp"
#include "expr/error.hpp"
#include "expr/text/unicode.hpp"
#include "importer/templates/expressions.hpp"

namespace lamplighter::importer {
namespace {

using Node = jinja::Node;
using Kind = Node::Kind;
using Nodes = std::span<const Node>;
using Type = Term::Type;

bool is_plain_text(const Node& node) { return node.kind == Kind::literal && node.name == "text"; }
bool is_if(const Node& node) { return node.kind == Kind::choice && node.name == "if"; }

/// It prints nothing but space.
bool is_silent(const Node& node) {
  if (is_plain_text(node)) return expr::trim(node.value.as_text()).empty();
  if (node.kind == Kind::sequence) return std::ranges::all_of(node.children, is_silent);
  if (node.kind == Kind::loop) return is_silent(node.children.back());
  return node.kind == Kind::assign || (is_if(node) && std::ranges::all_of(node.children, [](const Node& each) {
                                         return each.kind != Kind::sequence || is_silent(each);
                                       }));
}

/// Not those of a loop, which end with it, nor a namespace's members.
void find_assigned(const Node& node, std::set<std::string>& names) {
  if (node.kind == Kind::assign && node.name.find('.') == std::string::npos) names.insert(node.name);
  if (node.kind != Kind::sequence && !is_if(node)) return;
  for (const Node& each : node.children) find_assigned(each, names);
}

/// Whether text that begins so can be nothing but text to the hub.
bool begins_as_prose(std::string_view start) {
  const auto begins = [&](std::string_view word) { return start.starts_with(word) || word.starts_with(start); };
  return !start.empty() &&
         (static_cast<unsigned char>(start[0]) >= 0x80 || std::isalpha(static_cast<unsigned char>(start[0])) != 0) &&
         !begins("True") && !begins("False") && !begins("None");
}

class Statements {
 public:
  Statements(Use use, const Lookup& lookup, Setting& setting)
      : use_{use}, setting_{setting}, expressions_{lookup, setting} {}

  /// What the hub makes of the output of all these. Space around it does not count.
  Term result(Nodes nodes) {
    while (!nodes.empty() && is_plain_text(nodes.back()) && is_silent(nodes.back()))
      nodes = nodes.first(nodes.size() - 1);
    if (nodes.empty()) return finished(constant_term(""));
    const Node& first = nodes.front();
    if (is_silent(first))
      return is_plain_text(first) ? result(nodes.subspan(1)) : then(first, [&] { return result(nodes.subspan(1)); });
    if (nodes.size() == 1 && is_if(first))
      return declared(first, [&] { return branches(first, 0, [&](Nodes body) { return result(body); }); });
    if (nodes.size() == 1 && first.kind != Kind::loop) return finished(expressions_.value(first));
    Term whole = text(nodes);
    whole.is_trimmed = is_plain_text(first) && is_plain_text(nodes.back()) &&
                       expr::trim_start(first.value.as_text()) == first.value.as_text() &&
                       expr::trim_end(nodes.back().value.as_text()) == nodes.back().value.as_text();
    return finished(whole, is_plain_text(first) && begins_as_prose(expr::trim_start(first.value.as_text())));
  }

  /// Empty unless the template is text with values in it, and stays text.
  std::vector<Term> pieces(Nodes nodes) {
    const auto is_statement = [](const Node& each) {
      return each.kind == Kind::assign || each.kind == Kind::loop || is_if(each);
    };
    if (nodes.size() < 2 || use_ > Use::text || std::ranges::any_of(nodes, is_statement)) return {};
    const auto is_prose = [](const Node& each) {
      return is_plain_text(each) && std::ranges::count_if(each.value.as_text(), [](unsigned char byte) {
                                      return std::isalpha(byte) != 0;
                                    }) > 2;
    };
    if (!(is_plain_text(nodes.front()) && begins_as_prose(nodes.front().value.as_text())) &&
        !(use_ == Use::text && std::ranges::any_of(nodes, is_prose)))
      return {};
    std::vector<Term> found;
    for (const Node& each : nodes) found.push_back(as_text(expressions_.value(each), setting_.differences));
    // Space at the ends of the whole is cut, and a value there may have some, or be empty.
    const auto is_firm = [](const Term& each) {
      return each.constant ? !expr::trim(expr::to_text(*each.constant)).empty() : each.is_trimmed;
    };
    return is_firm(found.front()) && is_firm(found.back()) ? found : std::vector<Term>{};
  }

 private:
  using Rest = std::function<Term()>;

  Term finished(const Term& output, bool is_prose = false) {
    if (use_ >= Use::condition) {
      if (output.type == Type::truth && !output.may_be_undefined) return output;
      if (use_ == Use::trigger)
        return call("ha_bool_or", {call("ha_result", {as_data(output)}, Type::any), constant_term(false)}, Type::truth);
      if (output.is_constant_text())
        return constant_term(expr::to_lower(expr::trim(output.constant->as_text())) == "true");
      return call("ha_is_true", {as_data(output)}, Type::truth);
    }
    if (output.is_data() && !output.is_text() && output.type != Type::any && !output.may_be_undefined) {
      Term value = output;
      value.member = {};
      return use_ == Use::text && output.type == Type::decimal ? as_text(output, setting_.differences) : value;
    }
    // Text that is written out in a variable is converted only now.
    const std::string_view written = output.is_constant_text() ? output.constant->as_text() : "";
    const bool stays = written.empty() || (expr::trim(written) == written && begins_as_prose(written));
    if (output.is_settled && !output.may_be_undefined && stays) return output;
    if (output.type == Type::json) return output;
    if (!output.is_data()) return as_text(output, setting_.differences);
    if (output.is_constant_text()) {
      const std::string_view plain = expr::trim(output.constant->as_text());
      if (plain.empty() || begins_as_prose(plain)) return constant_term(plain);
      if (const std::optional<double> number = expr::parse_decimal(plain); number && expr::to_text(*number) == plain)
        return constant_term(*number);
    }
    if (output.is_text() && (is_prose || use_ == Use::text || !output.entity.empty()))
      return output.is_trimmed ? output : call("trim", {output}, Type::text);
    if (use_ == Use::text && !output.constant) setting_.differences.insert(kWholeDecimal);
    return call("ha_result", {output}, Type::any);
  }

  /// Just what these print.
  Term text(Nodes nodes) {
    std::optional<Term> whole;
    const auto add = [&](const Term& part) {
      if (!part.is_constant_text() || !part.constant->as_text().empty())
        whole = whole ? operation("~", *whole, part, setting_.differences) : part;
    };
    for (; !nodes.empty(); nodes = nodes.subspan(1)) {
      const Node& first = nodes.front();
      const auto rest = [&] { return text(nodes.subspan(1)); };
      std::set<std::string> assigned;
      find_assigned(first, assigned);
      const auto body = [&] { return branches(first, 0, [&](Nodes inner) { return text(inner); }); };
      if (first.kind == Kind::assign || !assigned.empty()) {
        add(first.kind == Kind::assign ? then(first, rest) : declared(first, [&] {
          const Term own = body();
          return operation("~", own, rest(), setting_.differences);
        }));
        break;
      }
      add(is_if(first) ? body()
          : first.kind == Kind::loop
              ? call("join", {loop(first, [&](Nodes inner) { return text(inner); }), constant_term("")}, Type::text)
              : as_text(expressions_.value(first), setting_.differences));
    }
    return whole.value_or(constant_term(""));
  }

  /// A statement for what it does, and then the rest.
  Term then(const Node& statement, const Rest& rest) {
    if (statement.kind == Kind::assign) {
      const std::string code = assignment(statement);
      return code.empty() ? rest() : after(code, rest());
    }
    const auto effects = [&](Nodes body) { return only_effects(body); };
    return declared(statement, [&] {
      const Term done = is_if(statement) ? branches(statement, 0, effects) : loop(statement, effects);
      return after(done.code, rest());
    });
  }

  Term only_effects(Nodes nodes) {
    if (nodes.empty()) return constant_term("");
    return is_plain_text(nodes.front()) ? only_effects(nodes.subspan(1))
                                        : then(nodes.front(), [&] { return only_effects(nodes.subspan(1)); });
  }

  /// What an `if` may assign outlasts it, so it is declared before.
  Term declared(const Node& statement, const Rest& rest) {
    std::set<std::string> names;
    if (!is_conditional_) find_assigned(statement, names);
    std::vector<std::string> declarations;
    for (const std::string& name : names) {
      const Term earlier = as_data(expressions_.named(name));
      const Term own{setting_.new_name(name), Type::any, Term::Grip::atom, true};
      declarations.push_back(fmt::format("local {} = {}", own.code, earlier.code));
      expressions_.bindings[name] = own;
    }
    return names.empty() ? rest() : after(fmt::format("{}", fmt::join(declarations, "; ")), rest());
  }

  /// Empty if the name merely stands for its value from now on.
  std::string assignment(const Node& node) {
    const Node& given = node.children[0];
    if (given.kind == Kind::apply && given.name == "namespace") return name_space(node);
    const Term value =
        given.kind == Kind::sequence ? in_scope([&] { return text(given.children); }) : expressions_.value(given);
    if (node.name.find('.') != std::string::npos || is_conditional_) {
      const auto known = expressions_.bindings.find(node.name);
      if (known == expressions_.bindings.end()) throw Unsupported{"a template adds a member to a namespace"};
      return fmt::format("{} = {}", known->second.code, as_data(value).code);
    }
    if (value.member || value.code == undefined_term().code) {
      expressions_.bindings[node.name] = value;
      return {};
    }
    const Term& own = expressions_.bindings[node.name] = renamed(value, setting_.new_name(node.name));
    return fmt::format("local {} = {}", own.code, value.code);
  }

  std::string name_space(const Node& node) {
    std::vector<std::string> declarations;
    for (const Node& each : node.children[0].children) {
      if (each.kind != Kind::keyword) throw Unsupported{"a template fills a namespace from a map"};
      const Term first = as_data(expressions_.value(each.children[0]));
      const Term own{setting_.new_name(each.name), Type::any, Term::Grip::atom, true};
      declarations.push_back(fmt::format("local {} = {}", own.code, first.code));
      expressions_.bindings[node.name + '.' + each.name] = own;
    }
    Term& space = expressions_.bindings[node.name] = {"a namespace", Type::record};
    space.member = [](const std::string& name) -> Term {
      throw Unsupported{"a template reads `" + name + "` of a namespace that lacks it"};
    };
    return fmt::format("{}", fmt::join(declarations, "; "));
  }

  Term branches(const Node& node, std::size_t at, const std::function<Term(Nodes)>& translate) {
    const auto body = [&](Nodes nodes) {
      const bool outer = std::exchange(is_conditional_, true);
      Term term = translate(nodes);
      is_conditional_ = outer;
      return term;
    };
    if (at + 1 >= node.children.size())
      return body(at < node.children.size() ? Nodes{node.children[at].children} : Nodes{});
    const Term test = expressions_.test(node.children[at]);
    if (test.constant)
      return test.constant->as_bool() ? body(node.children[at + 1].children) : branches(node, at + 2, translate);
    const Term first = body(node.children[at + 1].children);
    return choice(test, first, branches(node, at + 2, translate));
  }

  Term in_scope(const Rest& translate) {
    const auto outer = expressions_.bindings;
    const bool was_conditional = std::exchange(is_conditional_, false);
    Term term = translate();
    expressions_.bindings = outer;
    is_conditional_ = was_conditional;
    return term;
  }

  Term loop(const Node& node, const std::function<Term(Nodes)>& translate) {
    return in_scope([&] {
      Term list = as_items(expressions_.value(node.children[1]));
      const std::vector<Node>& names = node.children[0].children;
      const std::string item = setting_.new_name(names.size() == 1 ? names[0].name : "pair");
      for (std::size_t at = 0; at < names.size(); ++at)
        expressions_.bindings[names[at].name] =
            names.size() == 1 ? item_named(item, list) : Term{fmt::format("{}[{}]", item, at)};
      if (const Term test = expressions_.test(node.children[2]); test.code != "true")
        list = each_of(item, list, test, {});
      const Term index{setting_.new_name("at"), Type::integer};
      const Term all{setting_.new_name("items"), Type::list};
      bool reads_length = false;
      bool reads_index = false;
      Term& facts = expressions_.bindings["loop"] = {"a loop's facts", Type::record};
      facts.member = [&](const std::string& name) {
        reads_index = true;
        reads_length |= name == "last" || name == "length";
        const Term count = call("len", {all}, Type::integer);
        const Term number = infix(index, "+", constant_term(1), Type::integer);
        if (name == "first" || name == "last")
          return equality(number, name == "first" ? constant_term(1) : count, false);
        if (name != "index" && name != "index0" && name != "length")
          throw Unsupported{"a template reads `loop." + name + '`'};
        return name == "index" ? number : name == "index0" ? index : count;
      };
      const Term body = translate(node.children[3].children);
      const Term each{fmt::format("each {}{} in {}: {}", item, reads_index ? ", " + index.code : "",
                                  (reads_length ? all : list).within(Term::Grip::sum), body.code),
                      Type::list, Term::Grip::statement};
      return reads_length ? after(fmt::format("local {} = {}", all.code, list.code), each) : each;
    });
  }

  Use use_;
  Setting& setting_;
  Expressions expressions_;
  /// Inside an `if`, so an assignment is to a variable from outside it.
  bool is_conditional_ = false;
};

}  // namespace

bool is_template(const Value& value) {
  const auto has = [&](std::string_view mark) { return value.as_text().find(mark) != std::string_view::npos; };
  return value.is_string() && (has("{{") || has("{%") || has("{#"));
}

Translation translate_template(std::string_view source, Use use, const Lookup& lookup, Setting& setting) {
  Node tree;
  try {
    tree = jinja::parse(expr::trim(source), jinja::Dialect::automation);
  } catch (const expr::Error&) {
    const bool has_macro =
        source.find("macro ") != std::string_view::npos || source.find(" import ") != std::string_view::npos;
    throw Unsupported{has_macro ? "a template uses macros" : "a template has a form that only the hub reads"};
  }
  // A name that one template has used is free again in the next.
  const std::set<std::string> taken = setting.taken_names;
  Translation translation{Statements{use, lookup, setting}.result(tree.children)};
  setting.taken_names = taken;
  translation.pieces = Statements{use, lookup, setting}.pieces(tree.children);
  setting.taken_names = taken;
  return translation;
}

}  // namespace lamplighter::importer

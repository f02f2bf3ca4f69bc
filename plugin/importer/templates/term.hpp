#pragma once

#include <functional>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "expr/value.hpp"

namespace lamplighter::importer {

using expr::Value;

/// Something has no translation. The text is a clause that says what, such as "it uses area_id()".
struct Unsupported : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A part of a template, as the source of one of our expressions and what is known of its value.
struct Term {
  /// What it is to Jinja. From `state` on, our value is only a stand-in, which must not leave the template as it is.
  enum class Type : std::uint8_t {
    any,
    none,
    truth,
    integer,
    decimal,
    number,  ///< An integer or a decimal.
    text,
    json,  ///< Text that the hub also takes for the list or map that it spells.
    list,
    map,
    state,   ///< The entity's id.
    moment,  ///< Milliseconds since 1970, or null.
    date,    ///< The same, of its local midnight.
    clock,   ///< Milliseconds since midnight.
    span,    ///< Milliseconds.
    record,  ///< It has only its `member`s.
  };
  /// How tightly its code holds together, from the loosest.
  enum class Grip : std::uint8_t { statement, choice, otherwise, either, both, comparison, sum, product, prefix, atom };

  std::string code;
  Type type = Type::any;
  Grip grip = Grip::atom;
  /// It may be NaN, which stands for Jinja's `undefined`.
  bool may_be_undefined = false;
  /// If so, perhaps shorter code that gives null instead.
  std::string lenient_code = {};
  std::optional<Value> constant = {};
  /// If it is a call of `ha_get`: the code of the base, and of the keys.
  std::optional<std::pair<std::string, std::string>> path = {};
  /// Of a list's items.
  Type item = Type::any;
  /// The code of the entity that it is the id or the state of, if that is known at load.
  std::string entity = {};
  /// Of a moment: it is in the house's zone.
  bool is_local = false;
  /// Of a number: it is a decimal unless a default has taken its place.
  bool is_mostly_decimal = false;
  /// Of text: there is no space at its ends.
  bool is_trimmed = false;
  /// It is a value of the configuration or of a variable, which the hub has converted already.
  bool is_settled = false;
  /// Gives the members of a record, or of a state that is not the present one.
  std::function<Term(const std::string& name)> member = {};

  [[nodiscard]] bool is_numeric() const { return type >= Type::truth && type <= Type::number && !may_be_undefined; }
  [[nodiscard]] bool is_text() const { return (type == Type::text || type == Type::json) && !may_be_undefined; }
  [[nodiscard]] bool is_data() const { return type < Type::state && item != Type::state; }
  [[nodiscard]] bool is_constant_text() const { return constant && constant->is_string(); }
  /// Its code, in brackets if it holds together less tightly than that.
  [[nodiscard]] std::string within(Grip needed) const { return grip < needed ? '(' + code + ')' : code; }
};

Term constant_term(const Value& value);
Term undefined_term();
Term call(std::string_view function, const std::vector<Term>& arguments, Term::Type type);
/// For the operators that group to the left.
Term infix(const Term& left, std::string_view operation, const Term& right, Term::Type type);
Term negation(const Term& truth);
/// What the two branches have in common is known of the result.
Term choice(const Term& test, const Term& then, const Term& otherwise);
/// `base.key`, with no checks.
Term plain_member(const Term& base, std::string_view key, Term::Type type = Term::Type::any);
/// `do statement; rest done`.
Term after(const std::string& statement, const Term& rest);
/// The same value under another name.
Term renamed(Term term, std::string code);
Term typed(Term term, Term::Type type);
/// A name that our expressions can have, as near to `name` as may be.
std::string free_name(std::string_view name);

}  // namespace lamplighter::importer

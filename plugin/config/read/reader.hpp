#pragma once

#include <optional>
#include <span>
#include <string>

#include "config/load/names.hpp"

namespace lamplighter::config {

/// What a scalar means where no type is asked for: as in YAML 1.2, only an unquoted `true`,
/// `false`, `null` or decimal number is not text. A number with a leading zero is text too.
Value guess_scalar(const Node& node);

/// Reads values and expressions at one place in the files. Faults are reported, and leave a
/// harmless result. Copy it to read with other names or another purity.
class Reader {
 public:
  Reader(Loader& owner, Scope& in, Purity allowed = Purity::read_only)
      : loader{owner}, scope{in}, names{owner, in}, purity{allowed} {}

  [[nodiscard]] Fields fields(const Node& node, std::string_view shape) const {
    return {node, shape, loader.diagnostics};
  }

  /// Compiles into `reserved`, or a new program.
  ProgramId expression(const Node& node, std::span<const std::string> parameters = {}, ProgramId reserved = kNone);
  /// An expression, or a YAML list of values in its place.
  Field expression_or_list(const Node& node);

  /// A literal with substitutions. With `as_text`, unquoted scalars are not guessed at.
  Field literal(const Node& node, bool as_text = false);
  /// The same, checked against a type if it is constant. Nothing for nullptr.
  Field typed(const Node* node, Is type, std::string_view choices = {});
  Field typed(const Fields& fields, std::string_view key);
  /// Entities: a name, an id, an expression, or a list of these.
  Field entities(const Node& node);

  /// A value that must be known while loading, so only parameters can be substituted in it.
  Value constant(const Node* node, Is type, std::string_view choices = {});
  Value constant(const Fields& fields, std::string_view key);
  std::string text(const Node* node);
  /// Nothing if the key is absent or its fault has been reported, so that empty text can be told from that.
  std::optional<std::string> given_text(const Node* node);
  bool flag(const Fields& fields, std::string_view key, bool otherwise);
  std::optional<std::size_t> count(const Fields& fields, std::string_view key, std::size_t least, std::size_t most);
  /// The position of the given word among the key's choices.
  template <class Enum>
  Enum choice(const Fields& fields, std::string_view key, Enum otherwise) {
    return static_cast<Enum>(choice_index(fields, key).value_or(static_cast<std::size_t>(otherwise)));
  }
  /// The value of a program that uses only parameters and constants; `with_lists`, also fixed lists of
  /// entities and functions that use no more than that.
  std::optional<Value> evaluate_now(ProgramId program, bool with_lists = false);

  /// The symbol of the scope that a scalar names outright, if it does.
  [[nodiscard]] const Symbol* symbol_named(const Node& node) const;
  /// Reports that a name is unknown, with the nearest that is.
  void unknown_name(const Node& node, std::string_view what);
  RuleId rule_named(const Node& node);
  /// The adapter that `node` names; without one, the only one that will do.
  AdapterId adapter(const Node* node, Place place, bool for_messages);
  /// The same for what only a hub that `assists` can do.
  AdapterId assistant(const Node* node, Place place);
  /// A condition, trigger or template in a hub's own terms.
  Value hub_definition(const Node& node);
  /// The hub and the name of an event such as `hass>tag_scanned`. kNone and the full name for one of the house's own.
  std::pair<AdapterId, std::string> event_name(const Node& name, const Node* hub);

  Loader& loader;
  Scope& scope;
  Names names;
  Purity purity;
  /// Text may have Jinja's braces in it.
  bool allows_templates = false;
  /// The owner of the programs that are compiled.
  VariableId variable = kNone;
  RuleId rule = kNone;

 private:
  ProgramId compile(std::string_view source, Origin origin, std::span<const std::string> parameters,
                    ProgramId reserved);
  Field scalar(const Node& node, bool as_text);
  Field substitution(const Node& node, std::size_t start, std::size_t size);
  Value outside_value(const Node& node);

  std::optional<std::size_t> choice_index(const Fields& fields, std::string_view key);
};

/// A list or object of fields, as one constant if they all are.
Field compose(Field::Kind kind, std::vector<Field> parts, expr::Items keys = {});

/// An object with the values of an adapter's own keys. An expression is checked, and kept as text.
Value read_adapter_keys(Reader& reader, const Fields& fields, const std::vector<Key>& keys);

/// The `type` and `initial` of a variable.
std::pair<VariableType, Value> read_initial(Reader& reader, const Fields& fields);

void add_parameter(Loader& loader, const Node& name, std::vector<std::string>& parameters);

}  // namespace lamplighter::config

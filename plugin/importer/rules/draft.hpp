#pragma once

#include <map>

#include "importer/source/home.hpp"
#include "importer/templates/translator.hpp"

namespace lamplighter::importer {

/// In our YAML, an object with just this key is an expression, or a field that is one `${{ }}`. It may be wrapped.
inline constexpr const char* kCodeTag = "!code";
inline Value code(const Term& term) { return tagged(kCodeTag, term.code); }

/// One trigger, as much as `trigger` or `wait.trigger` can tell of it.
struct TriggerFacts {
  /// Our `trigger.kind`.
  std::string kind;
  std::string platform;
  std::string id;
  std::size_t index = 0;
  /// It follows a state, and no attribute.
  bool is_of_state = false;

  friend bool operator==(const TriggerFacts&, const TriggerFacts&) = default;
};

/// What one pass over an automation finds out that its earlier parts needed to know. Passes are made until this rests.
struct Findings {
  bool needs_ids = false;
  /// The platforms of which a template wants more than our own events tell.
  std::set<std::string> assisted_platforms;
  std::vector<TriggerFacts> waited_for;
  bool reads_wait = false;
  /// The variables that may be read before they are set. A script's caller may give them.
  std::set<std::string> unset_variables;

  friend bool operator==(const Findings&, const Findings&) = default;
};

/// One of a pack's parameters, which stands for an input of its blueprint.
struct Parameter {
  std::string name;
  Term::Type type = Term::Type::any;
  bool is_entity = false;
};

/// The variables of one automation or script. Each becomes a name that `let` gives.
class Variables {
 public:
  using Bindings = std::map<std::string, Term>;

  Variables(Setting& setting, Findings& findings, bool takes_any)
      : setting_{setting}, findings_{findings}, takes_any_{takes_any} {}

  std::optional<Term> find(const std::string& name);
  [[nodiscard]] bool has(const std::string& name) const {
    return bindings_.contains(name) || local_names_.contains(name);
  }
  const std::string& local_name(const std::string& name);
  /// From now on the name has this value, under its local name.
  void assign(const std::string& name, const Term& value);
  /// From now on it stands for this.
  void bind(const std::string& name, Term term) { bindings_[name] = std::move(term); }
  /// Nothing is known any more of the values of these, since a branch or a loop may have set them.
  void loosen(const std::set<std::string>& names);
  [[nodiscard]] Bindings save() const { return bindings_; }
  void restore(Bindings bindings) { bindings_ = std::move(bindings); }

 private:
  Setting& setting_;
  Findings& findings_;
  /// A script's caller may give any name.
  bool takes_any_;
  Bindings bindings_;
  std::map<std::string, std::string> local_names_;
};

/// One pass of the translation of an automation or a script: what its parts share.
class Draft {
 public:
  /// The actions that have to come before the one at hand, to ask the hub. Null where there can be none.
  using Questions = expr::Items*;

  Draft(const Home& home, Setting setting, Findings findings, bool is_script)
      : home{home},
        setting{std::move(setting)},
        findings{std::move(findings)},
        variables{this->setting, this->findings, is_script} {}

  /// A value of the configuration, with its templates, as an expression.
  Term term(const Value& given, Questions questions, Use use = Use::value);
  /// The same as a field of our YAML. Under a key such as `message`, what a template gives is used as text.
  Value field(const Value& given, Questions questions, std::string_view key = {});
  /// As a field of a duration.
  Value duration(const Value& given, Questions questions);
  /// For the hub to evaluate, just as it stands.
  Value definition(const Value& given);
  /// The code for one entity, by its id, its registry's id or an input. Nothing if it is none of these.
  [[nodiscard]] std::optional<std::string> entity(const Value& given) const;
  /// Likewise for one, a list, or text with commas.
  [[nodiscard]] std::optional<std::vector<std::string>> entities(const Value& given) const;
  /// Has the hub evaluate a template or a condition, and gives the result's name. `reason` is a clause.
  Term ask(const char* key, const Value& given, const std::string& reason, Questions questions, bool stops_on_failure);
  /// The variables that these templates name, as a field for the hub; null if they name none.
  Value variables_for(const Value& given);

  const Home& home;
  Setting setting;
  Findings findings;
  Variables variables;
  /// By the blueprint's names for them.
  std::map<std::string, Parameter> parameters;
  /// The hub renders every template, because the house did not load with one of ours.
  bool assists_all = false;
  /// Why the hub has to help, as clauses.
  std::set<std::string> assistance;
  /// Those that expressions read, which makes them constants.
  std::set<std::string> secret_constants;

 private:
  Translation translated(const Value& given, Questions questions, Use use);
  Term tag(const Value& given);
  Term snapshot(const Term& value, const std::string& path, const std::string& source);
};

/// Nothing if it has a template or an input. Throws Unsupported if it is no length of time. It may be negative.
std::optional<double> constant_duration(const Value& given);
/// The name of the constant that has a secret's value.
std::string constant_for_secret(const std::string& secret);
/// False for a trigger, condition or action with `enabled: false`. Throws Unsupported if a template says.
bool is_enabled(const Value& part);

}  // namespace lamplighter::importer

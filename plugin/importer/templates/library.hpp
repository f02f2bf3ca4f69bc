#pragma once

#include <span>

#include "importer/templates/python.hpp"

/// Home Assistant's filters, functions, methods and tests, on terms. They throw Unsupported.
namespace lamplighter::importer {

/// What the translation of one automation needs to know, and finds out.
struct Setting {
  /// The adapter's name.
  std::string hub;
  /// The code of the id of the automation's own entity; empty for a script.
  std::string own_id;
  Differences differences;
  /// It reads when it last ran, which the hub no longer notes once the rule has taken over.
  bool reads_last_run = false;
  /// The template at hand reads the clock.
  bool reads_clock = false;
  /// The names of the template's own variables and loop members so far, which are all different.
  std::set<std::string> taken_names;

  std::string new_name(std::string_view wanted);
};

/// The rule's variable for Setting::reads_last_run.
inline constexpr const char* kLastRun = "last_triggered";

/// Of one call. The subject of a filter, method or test comes first.
class Arguments {
 public:
  Arguments(std::string name, Setting& setting) : setting{setting}, name_{std::move(name)} {}

  void add(Term term) { positional_.push_back(std::move(term)); }
  void add(const std::string& keyword, Term term) { named_.emplace_back(keyword, std::move(term)); }

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] std::size_t size() const { return positional_.size(); }
  std::optional<Term> find(std::size_t at, std::string_view keyword = {});
  Term get(std::size_t at, std::string_view keyword = {});
  Term get(std::size_t at, std::string_view keyword, const Value& otherwise) {
    return find(at, keyword).value_or(constant_term(otherwise));
  }
  /// One that must be known at load.
  Value constant(std::size_t at, std::string_view keyword, const Value& otherwise);
  Term text(std::size_t at) { return as_text(get(at), setting.differences); }
  /// All from this position on.
  std::vector<Term> rest(std::size_t from);
  std::vector<std::pair<std::string, Term>> take_named() { return std::exchange(named_, {}); }
  /// An argument that the translation has not looked at would be dropped silently.
  void check_all_used() const;

  Setting& setting;

 private:
  std::string name_;
  std::vector<Term> positional_;
  std::vector<std::pair<std::string, Term>> named_;
  std::set<std::size_t> used_;
};

struct Builtin {
  std::string_view name;
  Term (*translate)(Arguments&);
};

// One table for each file. Each has filters and functions by their names, methods with a dot before, and tests with `is
// `.
std::span<const Builtin> value_builtins();
std::span<const Builtin> text_builtins();
std::span<const Builtin> list_builtins();
std::span<const Builtin> state_builtins();
std::span<const Builtin> time_builtins();

Term apply(Arguments arguments);
/// `base.key` or `base[key]`.
Term member_of(const Term& base, const Term& key, Setting& setting);
/// A member of a loop over a list.
Term item_named(const std::string& name, const Term& list);
/// `each NAME in LIST with TEST: BODY`; either may be left out.
Term each_of(const std::string& name, const Term& list, const std::optional<Term>& test,
             const std::optional<Term>& body);

// lists.cpp
Term list_of(const std::vector<Term>& items);

// states.cpp
bool is_entity_id(std::string_view text);
/// The state of the entity with this id.
Term state_of(const Term& id, const Setting& setting);
Term state_member(const Term& state, const std::string& name, Setting& setting);
/// The global `states`.
Term all_states(Setting& setting);

// times.cpp
Term time_member(const Term& time, const std::string& name);

}  // namespace lamplighter::importer

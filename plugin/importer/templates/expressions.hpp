#pragma once

#include <map>

#include "importer/templates/translator.hpp"
#include "jinja/tree.hpp"

namespace lamplighter::importer {

/// Translates what stands inside a template's tags. Throws Unsupported.
class Expressions {
 public:
  Expressions(const Lookup& lookup, Setting& setting) : lookup_{lookup}, setting_{setting} {}

  Term value(const jinja::Node& node);
  /// For where only its truth matters.
  Term test(const jinja::Node& node);
  Term named(const std::string& name);

  /// The template's own variables, which hide the automation's. A namespace's members are there as `space.member`.
  std::map<std::string, Term> bindings;

 private:
  Term either_or_both(const jinja::Node& node);
  Term map(const jinja::Node& node);
  Term slice(const jinja::Node& node);
  Term member(const jinja::Node& node);
  Term applied(const jinja::Node& node, const char* prefix);

  const Lookup& lookup_;
  Setting& setting_;
};

}  // namespace lamplighter::importer

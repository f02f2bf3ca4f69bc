#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "expr/budget.hpp"

namespace lamplighter::expr {

/// An ECMAScript pattern, run by PCRE2 within an evaluation's budget.
class Regex {
 public:
  /// `flags` are any of `i m s g`. Throws Error.
  Regex(std::string_view pattern, std::string_view flags);
  Regex(const Regex&) = delete;
  Regex& operator=(const Regex&) = delete;
  ~Regex();

  /// Looks for a match from byte `start` on. `subject` must outlive the use of its groups.
  bool search(std::string_view subject, std::size_t start, Budget& budget);
  /// A group of the last match; 0 is the whole of it.
  [[nodiscard]] std::optional<std::string_view> group(std::size_t number) const;
  [[nodiscard]] std::size_t group_count() const;
  [[nodiscard]] std::optional<std::size_t> group_named(const std::string& name) const;
  [[nodiscard]] bool has_named_groups() const;

 private:
  struct Compiled;
  std::unique_ptr<Compiled> compiled_;
  std::string_view subject_;
};

class RegexCache {
 public:
  /// Valid until the next call.
  Regex& get(std::string_view pattern, std::string_view flags);

 private:
  std::map<std::pair<std::string, std::string>, Regex> patterns_;
};

}  // namespace lamplighter::expr

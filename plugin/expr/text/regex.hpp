#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "expr/vm/budget.hpp"

namespace lamplighter::expr {

/// An ECMAScript pattern, run within an evaluation's budget. PCRE2 has the first try, as it knows the whole syntax
/// and is quick to start. If it backtracks for long, RE2 takes over where it can, and needs only linear time.
class Regex {
 public:
  /// `flags` are any of `i m s g`. Throws Error.
  Regex(std::string_view pattern, std::string_view flags, Budget& budget);
  Regex(const Regex&) = delete;
  Regex& operator=(const Regex&) = delete;
  ~Regex();

  /// Charges as if it were compiled anew, so that what an evaluation can afford does not depend on those before it.
  void reuse(Budget& budget);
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
  std::size_t price_ = 0;
};

class RegexCache {
 public:
  void begin_evaluation() { ++evaluation_; }
  /// Valid until the next call.
  Regex& get(std::string_view pattern, std::string_view flags, Budget& budget);

 private:
  struct Entry {
    std::unique_ptr<Regex> regex;
    /// The last one that paid for it.
    std::uint64_t evaluation = 0;
  };

  std::map<std::pair<std::string, std::string>, Entry> patterns_;
  std::uint64_t evaluation_ = 0;
};

}  // namespace lamplighter::expr

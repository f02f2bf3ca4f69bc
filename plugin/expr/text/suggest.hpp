#pragma once

#include <string>
#include <string_view>

namespace lamplighter::expr {

/// Whether two words differ by no more than one slip of a finger, or in their case. Those that are told apart by a
/// number or a last letter, as `scene_1` and `scene_2` are, do not.
bool is_slip_of(std::string_view typed, std::string_view meant);

/// Finds the name that a misspelt one was meant to be.
class Suggestion {
 public:
  explicit Suggestion(std::string_view typed);

  void consider(std::string_view candidate);
  /// `did you mean "lamp"?`, or `otherwise` if nothing came close.
  [[nodiscard]] std::string hint(std::string otherwise = {}) const;

 private:
  std::string typed_;
  std::string best_;
  std::size_t distance_;
};

}  // namespace lamplighter::expr

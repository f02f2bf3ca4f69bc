#include "expr/text/suggest.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

#include "expr/text/unicode.hpp"

namespace lamplighter::expr {
namespace {

constexpr std::size_t kLongestName = 128;

/// Edits between two texts, where swapping neighbours counts as one.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> older(b.size() + 1);
  std::vector<std::size_t> above(b.size() + 1);
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    older.swap(above);
    above.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        row[j] = std::min(row[j], older[j - 2] + 1);
      }
    }
  }
  return row[b.size()];
}

}  // namespace

bool is_slip_of(std::string_view typed, std::string_view meant) {
  const auto [shorter, longer] = std::minmax({typed.size(), meant.size()});
  if (typed == meant || longer > kLongestName || longer - shorter > 1) return false;
  const auto stem = [](std::string_view word) {
    std::string letters = to_lower(word);
    std::erase_if(letters, is_digit);
    if (letters.size() > 2 && (letters[letters.size() - 2] == '_' || letters[letters.size() - 2] == ' '))
      letters.pop_back();
    while (letters.ends_with('+') || letters.ends_with('-')) letters.pop_back();
    return letters;
  };
  if (to_lower(typed) == to_lower(meant)) return true;
  // `hold` and `cold` are two words, and no finger slips at the first letter.
  if (typed.size() == meant.size() && !typed.empty() && typed.substr(1) == meant.substr(1)) return false;
  return longer >= 4 && stem(typed) != stem(meant) && edit_distance(to_lower(typed), to_lower(meant)) == 1;
}

Suggestion::Suggestion(std::string_view typed)
    : typed_{to_lower(typed)}, distance_{std::min<std::size_t>((typed.size() + 1) / 3, 3)} {}

void Suggestion::consider(std::string_view candidate) {
  const auto [shorter, longer] = std::minmax({typed_.size(), candidate.size()});
  if (longer > kLongestName || longer - shorter > distance_) return;
  const std::size_t distance = edit_distance(typed_, to_lower(candidate));
  if (distance < distance_ || (distance == distance_ && (best_.empty() || candidate < best_))) {
    distance_ = distance;
    best_ = candidate;
  }
}

std::string Suggestion::hint(std::string otherwise) const {
  return best_.empty() ? std::move(otherwise) : "did you mean \"" + best_ + "\"?";
}

}  // namespace lamplighter::expr

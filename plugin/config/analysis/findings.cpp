#include "config/analysis/findings.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "expr/text/suggest.hpp"
#include "expr/text/unicode.hpp"
#include "expr/value.hpp"

namespace lamplighter::config {
namespace {

constexpr std::size_t kMostFindings = 200;
/// Each of a subject's words is compared with each other.
constexpr std::size_t kMostWords = 100;

}  // namespace

void Findings::add(Place place, std::optional<Objection> objection) {
  if (objection && all_.size() < kMostFindings) all_.try_emplace({place, objection->problem}, *objection);
}

void Findings::note_word(const std::string& subject, std::string_view word, Place place) {
  if (!subject.empty() && words_[subject].size() < kMostWords) words_[subject][std::string{word}].insert(place);
}

bool Findings::has_any_at(Place place) const {
  const auto found = all_.lower_bound({place, {}});
  return found != all_.end() && found->first.first == place;
}

void Findings::add_slips(const std::map<std::string, std::set<Place>, std::less<>>& words) {
  for (const auto& [word, places] : words) {
    for (const auto& [other, others] : words) {
      const bool is_rarer =
          places.size() < others.size() || (places.size() == others.size() && *places.begin() > *others.begin());

      // Nobody makes the same slip twice.
      if (!is_rarer || places.size() > 1 || !expr::is_slip_of(word, other) || has_any_at(*places.begin()) ||
          has_any_at(*others.begin()))
        continue;
      add(*places.begin(),
          Objection{fmt::format("this is {} here, and {} elsewhere", expr::in_quotes(word), expr::in_quotes(other)),
                    "one of the two is probably misspelt", true});
    }
  }
}

std::vector<Diagnostic> Findings::take() {
  for (const auto& [subject, words] : words_) add_slips(words);
  std::vector<Diagnostic> list;
  list.reserve(all_.size());
  for (auto& [key, each] : all_)
    list.push_back({key.first, std::move(each.problem), std::move(each.hint), each.is_warning});
  return list;
}

std::string hint_among(std::string_view typed, const std::vector<std::string>& known) {
  constexpr std::size_t kMostListed = 12;
  expr::Suggestion suggestion{typed};
  std::string listed;
  for (const std::string& each : known) {
    suggestion.consider(each);
    if (known.size() <= kMostListed) listed += (listed.empty() ? "there is " : ", ") + each;
  }
  return suggestion.hint(listed);
}

std::string slip_among(std::string_view typed, const std::vector<std::string>& known) {
  if (std::ranges::count(known, typed) > 0) return {};
  const auto found =
      std::ranges::find_if(known, [&](const std::string& each) { return expr::is_slip_of(typed, each); });
  return found == known.end() ? "" : *found;
}

}  // namespace lamplighter::config

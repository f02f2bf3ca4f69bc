#include "verify/search/zone.hpp"

#include <algorithm>

namespace lamplighter::verify {

void Zone::elapse() {
  for (std::size_t each = 1; each < size_; ++each) at(0, each) = kUnbounded;
}

bool Zone::constrain(const Constraint& constraint) {
  const auto [later, sooner, is_strict, most] = constraint;
  const Bound bound = (most * 2) + (is_strict ? 0 : 1);
  if (bound >= at(later, sooner)) return true;
  if (sum(bound, at(sooner, later)) < kEqual) return false;
  for (std::size_t from = 0; from < size_; ++from) {
    const Bound through = sum(at(from, later), bound);
    for (std::size_t to = 0; to < size_; ++to) at(from, to) = std::min(at(from, to), sum(through, at(sooner, to)));
  }
  return true;
}

Zone Zone::with(std::span<const Countdown> countdowns) const {
  Zone next;
  next.size_ = countdowns.size() + 1;
  next.bounds_.resize(next.size_ * next.size_);
  // A new one is the present and something more.
  const auto countdown = [&](std::size_t number) { return number == 0 ? Countdown{} : countdowns[number - 1]; };
  for (std::size_t later = 0; later < next.size_; ++later) {
    for (std::size_t sooner = 0; sooner < next.size_; ++sooner) {
      const Countdown a = countdown(later);
      const Countdown b = countdown(sooner);
      next.at(later, sooner) = later == sooner ? kEqual : sum(at(a.earlier, b.earlier), ((a.most - b.least) * 2) + 1);
    }
  }
  return next;
}

bool Zone::includes(const Zone& other) const {
  return std::ranges::equal(bounds_, other.bounds_, std::greater_equal{});
}

}  // namespace lamplighter::verify

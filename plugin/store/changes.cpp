#include "store/changes.hpp"

#include <charconv>
#include <map>

#include "store/database.hpp"

namespace lamplighter::store {
namespace {

/// So large that the allocator takes each from the system, and gives it back.
constexpr std::size_t kFullPage = 256U << 10U;

}  // namespace

void Changes::add(std::string_view key, std::string_view json) {
  const std::string length = std::to_string(key.size());
  if (pages_.empty()) {
    pages_.emplace_back();
  } else if (pages_.back().size() + length.size() + key.size() + json.size() + 2 > kFullPage) {
    pages_.emplace_back().reserve(kFullPage);
  }
  (pages_.back() += length) += ':';
  pages_.back().append(key).append(json) += '\n';
  ++count_;
}

void Changes::compact() {
  std::map<std::string_view, std::string_view> newest;
  for (const std::string& page : pages_)
    oldest_first(page, [&](std::string_view key, std::string_view json) { newest[key] = json; });
  Changes compacted;
  compacted.is_whole = is_whole;
  for (const auto& [key, json] : newest) compacted.add(key, json);
  *this = std::move(compacted);
}

void Changes::oldest_first(std::string_view page, const Visit& visit) {
  while (!page.empty()) {
    std::size_t length = 0;
    const auto [colon, problem] = std::from_chars(page.data(), page.data() + page.size(), length);
    page.remove_prefix(static_cast<std::size_t>(colon - page.data()));
    const std::size_t end = length < page.size() ? page.find('\n', length + 1) : std::string_view::npos;
    if (problem != std::errc{} || end == std::string_view::npos || !page.starts_with(':'))
      throw Error{"its recent changes cannot be read", true};
    visit(page.substr(1, length), page.substr(length + 1, end - length - 1));
    page.remove_prefix(end + 1);
  }
}

}  // namespace lamplighter::store

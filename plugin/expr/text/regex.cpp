#include "expr/text/regex.hpp"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>
#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <limits>
#include <span>
#include <utility>
#include <vector>

#include "expr/text/regex_syntax.hpp"
#include "expr/text/unicode.hpp"

namespace lamplighter::expr {
namespace {

constexpr std::size_t kCachedPatterns = 128;
constexpr std::uint32_t kHeapLimitKiB = 16 * 1024;
constexpr std::int64_t kAutomatonBytes = 1 << 20;
/// In instructions: what a search may spend on backtracking before RE2 takes over, plus so much for each byte.
constexpr std::size_t kPatience = 20'000;
constexpr std::size_t kPatiencePerByte = 4;
constexpr std::size_t kItemCost = 8;
constexpr std::size_t kSearchCost = 30;

PCRE2_SPTR units_of(std::string_view text) { return reinterpret_cast<PCRE2_SPTR>(text.empty() ? "" : text.data()); }

std::string error_text(int code) {
  std::array<PCRE2_UCHAR, 200> message{};
  pcre2_get_error_message(code, message.data(), message.size());
  return reinterpret_cast<const char*>(message.data());
}

/// Adds up the work of one search by PCRE2, which calls it before each item of the pattern.
struct Meter {
  std::string_view pattern;
  std::size_t position = 0;
  std::size_t allowed = 0;
  /// Each step back or forth copies the groups.
  std::size_t item_cost = 0;
  std::size_t spent = 0;
  /// Of the last item, for each byte that it has passed over. A long class is searched range by range.
  std::size_t byte_cost = 1;

  /// How far an item can read before it fails, which no change of position then shows.
  static std::size_t reach_of(std::string_view item, const pcre2_callout_block& block) {
    std::size_t reach = 1;
    if (const std::size_t brace = item.size() > 2 ? item.rfind('{') : std::string_view::npos;
        brace != std::string_view::npos)
      std::from_chars(item.data() + brace + 1, item.data() + item.size(), reach);
    if (item.size() > 1 && item[0] == '\\' && (is_digit(item[1]) || item[1] == 'k')) {
      const std::span<const PCRE2_SIZE> ends{block.offset_vector, std::size_t{2} * block.capture_top};
      std::size_t longest = 0;
      for (std::size_t at = 2; at < ends.size(); at += 2) longest = std::max(longest, ends[at + 1] - ends[at]);
      reach *= longest;
    }
    return std::min(reach, block.subject_length - block.current_position);
  }

  static int count(pcre2_callout_block* block, void* data) {
    Meter& meter = *static_cast<Meter*>(data);
    const std::string_view item = meter.pattern.substr(block->pattern_position, block->next_item_length);
    const auto [low, high] = std::minmax(meter.position, block->current_position);
    meter.spent += meter.item_cost + ((high - low) * meter.byte_cost);
    meter.position = block->current_position;
    meter.byte_cost = 1 + (item.size() / 64);
    meter.spent += reach_of(item, *block) * meter.byte_cost;
    return meter.spent > meter.allowed ? PCRE2_ERROR_CALLOUT : 0;
  }
};

std::uint32_t options_from(std::string_view flags) {
  std::uint32_t options = PCRE2_UTF | PCRE2_ALT_BSUX | PCRE2_DOLLAR_ENDONLY | PCRE2_ALLOW_EMPTY_CLASS |
                          PCRE2_MATCH_UNSET_BACKREF | PCRE2_ALT_CIRCUMFLEX | PCRE2_AUTO_CALLOUT;
  for (std::size_t at = 0; at < flags.size(); ++at) {
    if (std::string_view{"imsg"}.find(flags[at]) == std::string_view::npos || flags.find(flags[at]) != at) {
      throw Error{"bad flags " + in_quotes(flags), 0, "the flags are i, m, s and g, each at most once"};
    }
    // To find where a match may start, each search would read to the end for a letter's other case, unmetered.
    if (flags[at] == 'i') options |= PCRE2_CASELESS | PCRE2_NO_START_OPTIMIZE;
    if (flags[at] == 'm') options |= PCRE2_MULTILINE;
    if (flags[at] == 's') options |= PCRE2_DOTALL;
  }
  return options;
}

}  // namespace

template <auto Free>
struct Release {
  template <class T>
  void operator()(T* pointer) const {
    Free(pointer);
  }
};

struct Regex::Compiled {
  std::string pattern;
  std::uint32_t options = 0;
  std::unique_ptr<pcre2_code, Release<pcre2_code_free>> code;
  std::unique_ptr<pcre2_match_data, Release<pcre2_match_data_free>> match;
  std::unique_ptr<pcre2_match_context, Release<pcre2_match_context_free>> context{pcre2_match_context_create(nullptr)};
  /// Made when it is first needed in an evaluation. Not `ok()` if RE2 cannot run the pattern.
  std::optional<RE2> automaton;

  [[nodiscard]] std::uint32_t info(std::uint32_t what) const {
    std::uint32_t value = 0;
    pcre2_pattern_info(code.get(), what, &value);
    return value;
  }

  /// Returns PCRE2's code, which is PCRE2_ERROR_CALLOUT if it would take more than `allowed`.
  int backtrack(std::string_view subject, std::size_t start, std::size_t allowed, Budget& budget) {
    Meter meter{.pattern = pattern,
                .position = start,
                .allowed = allowed,
                .item_cost = kItemCost + (info(PCRE2_INFO_CAPTURECOUNT) / 2)};
    pcre2_set_callout(context.get(), Meter::count, &meter);
    // Only the first search of a subject needs to check its UTF-8.
    const int result = pcre2_match(code.get(), units_of(subject), subject.size(), start,
                                   start == 0 ? 0 : PCRE2_NO_UTF_CHECK, match.get(), context.get());
    budget.spend(kSearchCost + meter.spent);
    return result;
  }

  /// Null if RE2 cannot do this search.
  const RE2* automaton_for(std::string_view subject, Budget& budget) {
    const bool is_multiline = (options & PCRE2_MULTILINE) != 0;
    // For RE2 only `\n` ends a line.
    if (info(PCRE2_INFO_BACKREFMAX) > 0 || (is_multiline && subject.find('\r') != std::string_view::npos))
      return nullptr;
    if (automaton) return automaton->ok() ? &*automaton : nullptr;
    const std::optional<std::string> rewritten = for_re2(pattern);
    if (!rewritten) return nullptr;
    RE2::Options choices{RE2::Quiet};
    choices.set_max_mem(kAutomatonBytes);
    choices.set_case_sensitive((options & PCRE2_CASELESS) == 0);
    choices.set_dot_nl((options & PCRE2_DOTALL) != 0);
    automaton.emplace((is_multiline ? "(?m)" : "") + *rewritten, choices);
    budget.spend(automaton->ok() ? static_cast<std::size_t>(automaton->ProgramSize()) * 200 : kAutomatonBytes);
    return automaton->ok() ? &*automaton : nullptr;
  }

  /// RE2 cannot be stopped, so its worst case is paid for beforehand.
  [[nodiscard]] std::size_t price_of(const RE2& linear, std::size_t bytes) const {
    return bytes * static_cast<std::size_t>(linear.ProgramSize()) * (16 + info(PCRE2_INFO_CAPTURECOUNT)) / 32;
  }

  /// Leaves the groups where PCRE2 would.
  bool run(const RE2& linear, std::string_view subject, std::size_t start) {
    std::vector<re2::StringPiece> groups(info(PCRE2_INFO_CAPTURECOUNT) + 1);
    if (!linear.Match({subject.data(), subject.size()}, start, subject.size(), RE2::UNANCHORED, groups.data(),
                      static_cast<int>(groups.size())))
      return false;
    PCRE2_SIZE* ends = pcre2_get_ovector_pointer(match.get());
    for (const re2::StringPiece& group : groups) {
      ends[0] = group.data() == nullptr ? PCRE2_UNSET : static_cast<PCRE2_SIZE>(group.data() - subject.data());
      ends[1] = ends[0] + group.size();
      ends += 2;
    }
    return true;
  }
};

Regex::Regex(std::string_view pattern, std::string_view flags, Budget& budget)
    : compiled_{std::make_unique<Compiled>()} {
  const std::unique_ptr<pcre2_compile_context, Release<pcre2_compile_context_free>> context{
      pcre2_compile_context_create(nullptr)};
  pcre2_set_newline(context.get(), PCRE2_NEWLINE_ANYCRLF);
  compiled_->options = options_from(flags);
  compiled_->pattern = for_pcre2(pattern, (compiled_->options & PCRE2_DOTALL) != 0);
  const std::string& translated = compiled_->pattern;
  const bool ignores_case = (compiled_->options & PCRE2_CASELESS) != 0 || translated.find("(?i") != std::string::npos;
  price_ = 500 + (translated.size() * 20) + (ignores_case ? characters_in_ranges(translated) * 3 / 4 : 0);
  budget.spend(price_);
  int code = 0;
  PCRE2_SIZE offset = 0;
  compiled_->code.reset(
      pcre2_compile(units_of(translated), translated.size(), compiled_->options, &code, &offset, context.get()));
  if (!compiled_->code) throw Error{"bad pattern " + in_quotes(pattern) + ": " + error_text(code)};
  compiled_->match.reset(pcre2_match_data_create_from_pattern(compiled_->code.get(), nullptr));
  pcre2_set_heap_limit(compiled_->context.get(), kHeapLimitKiB);
  pcre2_set_match_limit(compiled_->context.get(), std::numeric_limits<std::uint32_t>::max());
  // A repeated group is compiled as often as it repeats.
  std::size_t size = 0;
  pcre2_pattern_info(compiled_->code.get(), PCRE2_INFO_SIZE, &size);
  price_ += size * 4;
  budget.spend(size * 4);
}

Regex::~Regex() = default;

void Regex::reuse(Budget& budget) {
  compiled_->automaton.reset();
  budget.spend(price_);
}

bool Regex::search(std::string_view subject, std::size_t start, Budget& budget) {
  subject_ = subject;
  const auto left = [&] { return static_cast<std::size_t>(std::max<std::int64_t>(budget.left(), 0)); };
  const std::size_t patience = kPatience + ((subject.size() - start) * kPatiencePerByte);
  int code = compiled_->backtrack(subject, start, std::min(patience, left()), budget);
  if (code == PCRE2_ERROR_CALLOUT || code == PCRE2_ERROR_HEAPLIMIT) {
    const RE2* linear = compiled_->automaton_for(subject, budget);
    const std::size_t price = linear == nullptr ? 0 : compiled_->price_of(*linear, subject.size() - start);
    if (linear != nullptr && price <= left()) {
      budget.spend(price);
      return compiled_->run(*linear, subject, start);
    }
    code = compiled_->backtrack(subject, start, left(), budget);
  }
  if (code < PCRE2_ERROR_NOMATCH) throw Error{"the pattern was stopped: " + error_text(code)};
  return code != PCRE2_ERROR_NOMATCH;
}

std::optional<std::string_view> Regex::group(std::size_t number) const {
  if (number > group_count()) return std::nullopt;
  const PCRE2_SIZE* ends = pcre2_get_ovector_pointer(compiled_->match.get()) + (2 * number);
  if (ends[0] == PCRE2_UNSET) return std::nullopt;
  return subject_.substr(ends[0], ends[1] - ends[0]);
}

std::size_t Regex::group_count() const { return compiled_->info(PCRE2_INFO_CAPTURECOUNT); }

bool Regex::has_named_groups() const { return compiled_->info(PCRE2_INFO_NAMECOUNT) > 0; }

std::optional<std::size_t> Regex::group_named(const std::string& name) const {
  const int number = pcre2_substring_number_from_name(compiled_->code.get(), units_of(name));
  if (number < 0) return std::nullopt;
  return static_cast<std::size_t>(number);
}

Regex& RegexCache::get(std::string_view pattern, std::string_view flags, Budget& budget) {
  std::pair<std::string, std::string> key{pattern, flags};
  if (const auto found = patterns_.find(key); found != patterns_.end()) {
    Entry& entry = found->second;
    if (std::exchange(entry.evaluation, evaluation_) != evaluation_) entry.regex->reuse(budget);
    return *entry.regex;
  }
  if (patterns_.size() >= kCachedPatterns)
    std::erase_if(patterns_, [&](const auto& each) { return each.second.evaluation != evaluation_; });
  if (patterns_.size() >= kCachedPatterns) patterns_.clear();
  Entry entry{std::make_unique<Regex>(pattern, flags, budget), evaluation_};
  return *patterns_.emplace(std::move(key), std::move(entry)).first->second.regex;
}

}  // namespace lamplighter::expr

#include "store/why/why.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "expr/text/unicode.hpp"
#include "expr/time/time_text.hpp"
#include "store/why/explanation.hpp"

namespace lamplighter::store {
namespace {

using engine::Millis;
using expr::Value;
using Kind = engine::Note::Kind;

bool is_line_of(const Story& story, const Story::Line& line) {
  return line.at == story.at() && line.text == story.chain.front().text;
}

bool is_in_chain(const Story& story, const Story& other) {
  return &story != &other && std::any_of(other.chain.begin() + 1, other.chain.end(),
                                         [&](const Story::Line& line) { return is_line_of(story, line); });
}

void hide_private(std::vector<Story>& stories) {
  std::erase_if(stories, [](const Story& story) { return story.chain.front().is_private; });
  for (Story& story : stories) {
    std::erase_if(story.results, [](const Story::Line& line) { return line.is_private; });
    const auto hidden = std::ranges::find(story.chain, true, &Story::Line::is_private);
    if (hidden == story.chain.end()) continue;
    *hidden = {hidden->at, "something private happened"};
    story.chain.erase(hidden + 1, story.chain.end());
  }
}

std::vector<Story> last_runs(StoryReader& reader, const Question& question) {
  std::vector<Story> stories;
  for (const Question::Writer& writer : question.writers)
    std::ranges::move(reader.latest(writer.rule, question.until, 1, Kind::fired), std::back_inserter(stories));
  return stories;
}

Value lines_as_value(std::span<const Story::Line> lines) {
  expr::Items list;
  for (const Story::Line& line : lines)
    list.push_back(Value::object({{"at", line.at},
                                  {"text", line.text},
                                  {"source", line.source.empty() ? Value{} : Value{line.source}},
                                  {"private", line.is_private}}));
  return Value::array(std::move(list));
}

}  // namespace

std::vector<Story> answer(Database& database, const Question& question) {
  StoryReader reader{database};
  if (question.wants_last_runs) return last_runs(reader, question);
  std::vector<Story> all = question.count > 0 ? reader.latest(question.subject, question.until, question.count)
                                              : explanation(reader, read_records(database, "rule/"), question);
  if (!question.with_private) hide_private(all);
  std::vector<Story> stories;
  for (const Story& story : all) {
    // A command is told as the cause of its echo.
    const bool is_cause = story.kind != Kind::changed &&
                          std::ranges::any_of(all, [&](const Story& other) { return is_in_chain(story, other); });
    // What a change of the subject's set off is told with that change.
    const bool is_result =
        story.subject != question.subject && story.chain.size() > 1 &&
        std::ranges::any_of(all, [&](const Story& other) {
          return other.subject == question.subject &&
                 std::ranges::any_of(other.results, [&](const Story::Line& line) { return is_line_of(story, line); });
        });
    if (!is_cause && !is_result) stories.push_back(story);
  }
  std::ranges::sort(stories, {}, &Story::serial);
  return stories;
}

Value story_as_value(const Story& story) {
  constexpr std::array kKinds{"link", "changed", "commanded", "failed", "fired", "blocked", "counting"};
  Value view = lines_as_value({story.chain.data(), 1}).items().front();
  view.as_object().set("subject", story.subject);
  view.as_object().set("kind", kKinds[std::min(static_cast<std::size_t>(story.kind), kKinds.size() - 1)]);
  view.as_object().set("because", lines_as_value(std::span{story.chain}.subspan(1)));
  view.as_object().set("so", lines_as_value(story.results));
  return view;
}

std::string story_as_text(const Story& story, const expr::Zone& zone, const std::string& indent) {
  std::string text;
  Millis shown = story.at();
  const auto add = [&](const std::string& lead, const Story::Line& line) {
    const bool is_same_day = zone.day_at(line.at) == zone.day_at(story.at());
    const bool is_new_time = std::exchange(shown, line.at) / expr::kSecond != line.at / expr::kSecond;
    const std::string words = expr::on_one_line(line.text);
    text += fmt::format("{}{}{}{}{}\n", indent, lead,
                        is_new_time ? expr::format_time(is_same_day ? "at %T " : "on %F at %T ", line.at, zone) : "",
                        words, line.source.empty() ? "" : " (" + line.source + ')');
  };
  add(expr::format_time("%F %T  ", story.at(), zone), story.chain.front());
  for (const Story::Line& line : std::span{story.chain}.subspan(1)) add("  because ", line);
  shown = story.at();
  for (const Story::Line& line : story.results) add("  so ", line);
  return text;
}

std::pair<Millis, Millis> parse_moment(const std::string& text, Millis now, const expr::Zone& zone) {
  const auto colons = std::ranges::count(text.substr(0, text.find_last_of('+')), ':');
  const Millis length = text.find('.') != std::string::npos ? 1
                        : colons >= 2                       ? expr::kSecond
                        : colons == 1                       ? expr::kMinute
                                                            : expr::kDay;
  if (const std::optional<Millis> of_day = colons > 0 ? expr::parse_time_of_day(text) : std::nullopt) {
    Millis time = zone.first_at_or_after((zone.day_at(now) * expr::kDay) + *of_day);
    if (time > now) time = zone.first_at_or_after(((zone.day_at(now) - 1) * expr::kDay) + *of_day);
    return {time, time + length - 1};
  }
  if (text.size() > 10 && text.find_first_not_of("0123456789") == std::string::npos) {
    const Millis time = expr::to_integer(expr::leading_float(text));
    return {time, time};
  }
  if (const std::optional<Millis> time = expr::parse_date_time(text, zone)) return {*time, *time + length - 1};
  try {
    const Millis time = now - expr::parse_duration(text);
    return {time, time};
  } catch (const expr::Error&) {
    throw expr::Error{expr::in_quotes(text) + " is not a time", 0,
                      "write it like 18:04, \"2027-01-13 18:04:20\" or, for so long ago, 7d"};
  }
}

}  // namespace lamplighter::store

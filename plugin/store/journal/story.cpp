#include "store/journal/story.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "expr/json.hpp"
#include "expr/record.hpp"
#include "expr/text/unicode.hpp"

namespace lamplighter::store {
namespace {

using engine::kNone;
using engine::Note;
using expr::Value;

constexpr std::size_t kLongestChain = 24;
constexpr std::size_t kMostResults = 12;
constexpr std::size_t kLongestLine = 1'000;

void encode_lines(expr::JsonWriter& out, const std::vector<Story::Line>& lines) {
  out.open('[');
  for (const Story::Line& line : lines) {
    out.open('[');
    out.integer(line.at);
    out.text(line.text);
    out.text(line.source);
    out.truth(line.is_private);
    out.close(']');
  }
  out.close(']');
}

std::vector<Story::Line> decode_lines(const Value& saved) {
  std::vector<Story::Line> lines;
  for (const Value& each : saved.items()) {
    const expr::Items& parts = each.items();
    if (parts.size() >= 4)
      lines.push_back({expr::decode_time(parts[0], 0), expr::decode_text(parts[1]), expr::decode_text(parts[2]),
                       expr::to_truth(parts[3])});
  }
  return lines;
}

}  // namespace

void StoryBuilder::begin(const engine::HouseView& view) {
  house_ = view.shared_house();
  notes_ = &view.outcome().notes;
  results_.assign(notes_->size(), {});
  for (engine::NoteId id = 0; id < notes_->size(); ++id) {
    if ((*notes_)[id].kind == Note::Kind::link || (*notes_)[id].key == engine::kCallKey) continue;
    std::size_t depth = 0;
    for (engine::NoteId cause = (*notes_)[id].cause; cause < id && ++depth < kLongestChain;
         cause = (*notes_)[cause].cause) {
      if (results_[cause].size() < kMostResults) results_[cause].push_back(id);
    }
  }
}

Story::Line StoryBuilder::line(const Note& note) const {
  std::string source;
  if (note.place.file != kNone) {
    const config::SourceFile& file = house_->sources.file(note.place.file);
    source = fmt::format("{}:{}", file.short_path,
                         std::ranges::lower_bound(file.line_ends, note.place.offset) - file.line_ends.begin() + 1);
  }
  std::string text = house_->unloggable.redact(note.text);
  if (text.size() > kLongestLine) text.resize(expr::byte_of_character(text, kLongestLine));
  return {note.at, std::move(text), std::move(source), note.is_private};
}

Story StoryBuilder::story(engine::NoteId id) const {
  const Note& own = (*notes_)[id];
  Story story{.subject = own.subject,
              .kind = own.kind,
              .key = house_->unloggable.redact(own.key),
              .tag = own.tag,
              .instance = house_->unloggable.redact(own.instance)};
  for (engine::NoteId at = id; at < notes_->size() && story.chain.size() < kLongestChain; at = (*notes_)[at].cause) {
    const Note& note = (*notes_)[at];
    story.chain.push_back(line(note));
    if (note.cause != kNone || note.earlier.empty()) continue;
    story.earlier_subject = note.earlier_subject.empty() ? note.subject : note.earlier_subject;
    story.earlier_key = house_->unloggable.redact(note.earlier);
  }
  for (const engine::NoteId result : results_[id]) story.results.push_back(line((*notes_)[result]));
  return story;
}

void complete(Story& story, const FindStory& find) {
  for (std::int64_t before = story.serial; !story.earlier_key.empty() && story.chain.size() < 2 * kLongestChain;) {
    std::optional<Story> earlier = find(story.earlier_subject, std::exchange(story.earlier_key, {}), before);
    if (!earlier) {
      story.chain.push_back({story.chain.back().at, "something happened that the journal no longer has"});
      return;
    }
    story.chain.insert(story.chain.end(), earlier->chain.begin(), earlier->chain.end());
    story.earlier_subject = std::move(earlier->earlier_subject);
    story.earlier_key = std::move(earlier->earlier_key);
    before = earlier->serial;
  }
}

std::string encode_body(const Story& story) {
  expr::JsonWriter out;
  out.open('[');
  encode_lines(out, story.chain);
  encode_lines(out, story.results);
  out.text(story.earlier_subject);
  out.text(story.earlier_key);
  out.text(story.tag);
  out.text(story.instance);
  out.close(']');
  return out.take();
}

void decode_body(std::string_view body, Story& story) {
  const Value saved = expr::parse_json(body);
  story.chain = saved.items().size() < 4 ? std::vector<Story::Line>{} : decode_lines(saved.items()[0]);
  if (story.chain.empty()) throw expr::Error{"the journal has a story that cannot be read"};
  story.results = decode_lines(saved.items()[1]);
  story.earlier_subject = expr::decode_text(saved.items()[2]);
  story.earlier_key = expr::decode_text(saved.items()[3]);
  // Formats before 4 end here.
  if (saved.items().size() < 6) return;
  story.tag = expr::decode_text(saved.items()[4]);
  story.instance = expr::decode_text(saved.items()[5]);
}

}  // namespace lamplighter::store

#include "store/story.hpp"

#include <fmt/core.h>

#include <filesystem>

#include "engine/codec.hpp"
#include "expr/json.hpp"
#include "expr/unicode.hpp"

namespace lamplighter::store {
namespace {

using engine::kNone;
using engine::Note;
using expr::Value;

constexpr std::size_t kLongestChain = 24;
constexpr std::size_t kMostResults = 12;
constexpr std::size_t kLongestLine = 1'000;

Value encode_lines(const std::vector<Story::Line>& lines) {
  expr::Items list;
  for (const Story::Line& line : lines)
    list.push_back(Value::array({line.at, line.text, line.source, line.is_private}));
  return Value::array(std::move(list));
}

std::vector<Story::Line> decode_lines(const Value& saved) {
  std::vector<Story::Line> lines;
  for (const Value& each : saved.items()) {
    const expr::Items& parts = each.items();
    if (parts.size() >= 4)
      lines.push_back({engine::decode_time(parts[0], 0), engine::decode_text(parts[1]), engine::decode_text(parts[2]),
                       expr::to_truth(parts[3])});
  }
  return lines;
}

}  // namespace

void Narrator::begin(const engine::Core& core) {
  if (house_ != core.house) sources_.clear();
  house_ = core.house;
  notes_ = &core.outcome.notes;
  results_.assign(notes_->size(), {});
  for (engine::NoteId id = 0; id < notes_->size(); ++id) {
    if ((*notes_)[id].kind == Note::Kind::link) continue;
    std::size_t depth = 0;
    for (engine::NoteId cause = (*notes_)[id].cause; cause < id && ++depth < kLongestChain;
         cause = (*notes_)[cause].cause) {
      if (results_[cause].size() < kMostResults) results_[cause].push_back(id);
    }
  }
}

Story::Line Narrator::line(const Note& note) {
  const auto [source, is_new] = sources_.try_emplace(note.place);
  if (is_new && note.place.file != kNone) {
    const std::filesystem::path file = house_->sources.file(note.place.file).path;
    const std::string relative =
        file.lexically_normal().lexically_relative(std::filesystem::path{folder_}.lexically_normal()).string();
    source->second = fmt::format("{}:{}", relative.empty() || relative.starts_with("..") ? file.string() : relative,
                                 house_->sources.position(note.place).line);
  }
  std::string text = house_->unloggable.redact(note.text);
  if (text.size() > kLongestLine) text.resize(expr::byte_of_character(text, kLongestLine));
  return {note.at, std::move(text), source->second, note.is_private};
}

Story Narrator::story(engine::NoteId id) {
  const Note& own = (*notes_)[id];
  Story story{.subject = own.subject, .kind = own.kind, .key = house_->unloggable.redact(own.key)};
  for (engine::NoteId at = id; at < notes_->size() && story.chain.size() < kLongestChain; at = (*notes_)[at].cause) {
    const Note& note = (*notes_)[at];
    story.chain.push_back(line(note));
    if (note.cause != kNone || note.earlier.empty()) continue;
    story.earlier_subject = note.subject;
    story.earlier_key = house_->unloggable.redact(note.earlier);
  }
  for (const engine::NoteId result : results_[id]) story.results.push_back(line((*notes_)[result]));
  return story;
}

void complete(Story& story, const FindStory& find) {
  for (std::int64_t before = story.serial; !story.earlier_key.empty() && story.chain.size() < 2 * kLongestChain;) {
    std::optional<Story> earlier = find(story.earlier_subject, std::exchange(story.earlier_key, {}), before);
    if (!earlier) return;
    story.chain.insert(story.chain.end(), earlier->chain.begin(), earlier->chain.end());
    story.earlier_subject = std::move(earlier->earlier_subject);
    story.earlier_key = std::move(earlier->earlier_key);
    before = earlier->serial;
  }
}

std::string encode_body(const Story& story) {
  return expr::to_json(
      Value::array({encode_lines(story.chain), encode_lines(story.results), story.earlier_subject, story.earlier_key}));
}

void decode_body(std::string_view body, Story& story) {
  const Value saved = expr::parse_json(body);
  if (saved.items().size() < 4 || (story.chain = decode_lines(saved.items()[0])).empty())
    throw expr::Error{"the journal has a story that cannot be read"};
  story.results = decode_lines(saved.items()[1]);
  story.earlier_subject = engine::decode_text(saved.items()[2]);
  story.earlier_key = engine::decode_text(saved.items()[3]);
}

}  // namespace lamplighter::store

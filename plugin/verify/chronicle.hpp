#pragma once

#include "verify/search/world.hpp"
#include "verify/verify.hpp"

namespace lamplighter::verify {

/// What a scenario has a step for.
struct Beat {
  enum class Kind : std::uint8_t { wait, input, answer, restart, connect, check };

  Kind kind = Kind::wait;
  Millis wall = 0;
  engine::Input input = {};
  /// For a restart.
  Millis down = 0;
  /// For a hub's return: what it finds changed.
  std::uint32_t hub = kNone;
  std::vector<engine::Reading> changed = {};
  /// How devices and effects must take what is sent in it, as the values of `devices` and `answer` steps.
  std::map<std::string, Value> habits = {};
  std::map<std::string, Value> answers = {};
};

/// Plays a path in real time, and keeps what happens.
class Chronicle final : Witness {
 public:
  /// A beat of the kind `check` comes before the step `checked_from`.
  Chronicle(const Stage& stage, const Path& path, std::size_t checked_from);

  std::vector<engine::Reading> given;
  /// The first stands for the start.
  std::vector<Beat> beats{1};
  std::vector<Moment> timeline;
  Millis end = 0;

 private:
  struct Sent {
    std::uint32_t input = 0;
    std::size_t beat = 0;
    Millis wall = 0;
    /// For an effect: its action.
    std::string kind = {};
  };

  [[nodiscard]] Millis now() const { return world_ != nullptr ? world_->now().wall : end; }
  void note(Moment::Kind kind, std::string text);
  void play(World& world, const Path& path, std::size_t checked_from);
  void begin(const Step& step);
  [[nodiscard]] bool is_news(const engine::Reading& reading) const;
  void note_reading(const engine::Reading& reading);
  void hear_connection(const engine::input::Report& report);
  void note_input(const engine::Input& input);
  void settle_errand(bool is_ok, Millis wall);

  void hears(const engine::Input& input, bool is_answer) override;
  void sees(const engine::HouseView& view, const engine::Outcome& outcome) override;
  void sends(std::uint32_t input) override { open_.push_back({input, beats.size() - 1, now()}); }
  void settles(std::uint32_t input, bool is_reported) override;

  const Stage& stage_;
  const House& house_;
  const World* world_ = nullptr;
  bool is_first_ = true;
  /// The next report is what a hub finds as it comes back.
  bool is_connecting_ = false;
  bool is_late_ = false;
  bool has_retained_ = false;
  Millis restarted_ = 0;
  std::vector<Sent> open_;
  std::vector<Sent> errands_;
};

/// Such as `on`, or `on, brightness 30`.
std::string setting_in_words(const Value& setting);

}  // namespace lamplighter::verify

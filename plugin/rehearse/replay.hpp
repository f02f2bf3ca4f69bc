#pragma once

#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>

#include "driver/step_loop.hpp"
#include "store/journal/entry.hpp"
#include "store/journal/story.hpp"

namespace lamplighter::rehearse {

using engine::Millis;

/// Feeds the entries of a journal to the real engine, perhaps with other rules, and finds the commands
/// and effects that differ from the recorded ones. Nothing leaves it.
///
/// While a device is sent what it was sent then, it gets its recorded reports. From the first command
/// that differs it is simulated instead, and of its reports only what somebody else did gets through,
/// until the two agree again.
class Replay final : driver::StepLoop {
 public:
  /// The rules to use where those with this fingerprint were running.
  using HouseFor = std::function<std::shared_ptr<const config::House>(std::uint64_t print)>;

  struct Difference {
    Millis at = 0;
    /// Otherwise it was sent, and would no longer be.
    bool is_new = false;
    /// A device's name, or an action's.
    std::string what;
    expr::Value value;
    /// For a new one, why it is sent. For the others, what the rules that could have sent it did last.
    std::vector<store::Story> why;
  };
  struct Summary {
    std::uint64_t inputs = 0;
    std::uint64_t outputs = 0;
    std::uint64_t differences = 0;
    Millis first_at = 0;
    Millis last_at = 0;
    /// When the rules that were running changed.
    std::vector<Millis> edits;
    /// The names of devices whose adapter would now read them otherwise than it did.
    std::set<std::string> reread;
    /// The names of devices that the rules use, and of which the journal has nothing.
    std::set<std::string> unrecorded;
    /// The rules that somebody ran, stopped, enabled or disabled, and that no longer have that name.
    std::set<std::string> lost_rules;
    /// The rules read `raw`, which was not recorded.
    bool lacks_raw = false;

    [[nodiscard]] bool is_whole() const {
      return reread.empty() && unrecorded.empty() && lost_rules.empty() && !lacks_raw;
    }
  };

  static constexpr std::size_t kMostListed = 1'000;

  /// What comes before `since` only sets the scene.
  Replay(HouseFor house_for, Millis since);

  /// From now on, differences are from what `baseline` sends, in place of what was recorded. It must be fed each entry
  /// first.
  void compare_with(Replay& baseline);

  void feed(const store::Entry& entry);
  /// Runs the timers up to a wall time, until which the house went on with no input.
  void run_until(Millis wall);
  /// The first of them, oldest first.
  std::vector<Difference> finish();
  [[nodiscard]] const Summary& summary() const { return summary_; }
  /// The rules were the recorded ones, and each output came in the very step that it was recorded in.
  [[nodiscard]] bool is_exact() const { return !has_differed_; }
  /// Null before the first whole state.
  [[nodiscard]] const engine::Engine* engine() const { return engine_.get(); }

 private:
  /// An output of one side that the other has not matched yet.
  struct Loose {
    Difference difference;
    store::Entry::Output output;
  };
  struct Expected {
    engine::Now at;
    store::Entry::Output output;
  };
  /// A rule that can send something, or a device itself, which has no place.
  struct Writer {
    std::string subject;
    config::Place place = {};
    /// Of its action, those that are written out.
    expr::Value keys = {};
  };
  /// A device as it really was.
  struct Real {
    expr::Value state = expr::Value::unknown();
    std::map<std::string, expr::Value, std::less<>> settings;
    bool has_diverged = false;
    bool is_recorded = false;
  };

  void open(const store::Entry& entry);
  void run_timers(Millis steady, Millis late);
  void note_edits(const store::Entry& entry);
  void sent(const store::Entry::Output& output, engine::NoteId note);
  std::optional<engine::Input> adapted(const store::Entry& entry);
  engine::Reading adapted(engine::Reading reading, bool is_echo);
  /// Deals with the engine's latest Outcome, beside what was recorded for it.
  void compare(std::vector<store::Entry::Output> recorded);
  [[nodiscard]] const engine::HouseView& stepped() const override { return engine_->core(); }
  const engine::Outcome& step(const engine::Input& input) override;
  void deliver(const engine::Command& command, const std::string& id) override;
  void deliver(const engine::Outgoing& outgoing) override;
  /// What was recorded and has not been delivered is missing.
  void observe(const engine::Outcome& outcome) override;
  /// Takes the same output from those that were recorded, if it is there.
  std::optional<store::Entry::Output> take_twin(const store::Entry::Output& output);
  void note_stories();
  void add_loose(store::Entry::Output output, bool is_new, engine::NoteId note);
  void diverge(const std::string& id);
  void settle(Millis before);
  [[nodiscard]] store::Story completed(store::Story story) const;
  const std::vector<Writer>& writers_of(const std::string& what);
  std::vector<store::Story> why_not(const store::Entry::Output& output);

  HouseFor house_for_;
  Millis since_;
  store::StoryBuilder story_builder_;
  std::unique_ptr<engine::Engine> engine_;
  std::uint64_t print_ = 0;
  /// The rules or the course of things have not been the recorded ones all along.
  bool has_differed_ = false;
  engine::Now now_;
  std::map<std::string, std::string> disk_;
  std::unordered_map<std::string, Real> real_;
  /// The engine's tickets, by the recorded ones.
  std::map<std::uint64_t, std::uint64_t> tickets_;
  /// For the step that is being compared.
  std::vector<store::Entry::Output> recorded_;
  /// What it should send to make no difference, oldest first.
  std::deque<Expected> expected_;
  bool has_baseline_ = false;
  Replay* follower_ = nullptr;
  std::deque<Loose> loose_;
  /// The latest story of each subject, and of each subject and key.
  std::unordered_map<std::string, store::Story> latest_;
  std::map<std::string, std::vector<Writer>> writers_;
  std::vector<Difference> differences_;
  Summary summary_;
};

}  // namespace lamplighter::rehearse

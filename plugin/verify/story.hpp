#pragma once

#include "rehearse/script_writer.hpp"
#include "verify/search/world.hpp"
#include "verify/verify.hpp"

namespace lamplighter::verify {

/// How a story ends.
struct Ending {
  std::string name;
  /// The last line of the timeline.
  std::string outcome;
  /// The scenario must fail with this in its report.
  std::string failure;
  /// Adds the steps that check it, if it needs any.
  std::function<void(rehearse::ScriptWriter&)> check = {};
  /// Only what is sent from this step of the path on is checked.
  std::size_t checked_from = SIZE_MAX;
};

/// Plays a path in real time, and writes it down. Nothing if its scenario does not fail as it should. Without
/// `with_habits`, the scenario itself reports what devices answer.
std::optional<Story> tell(const Stage& stage, const Path& path, const Ending& ending, const Options& options,
                          bool with_habits = true);

}  // namespace lamplighter::verify

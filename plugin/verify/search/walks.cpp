#include "verify/search/walks.hpp"

#include "verify/search/moves.hpp"

namespace lamplighter::verify {
namespace {

constexpr std::uint64_t kLongestWalk = 200;
constexpr std::uint64_t kMostChoices = 200;
/// A wait that passes more timers than this would hold up the walks.
constexpr Millis kLongestWait = 40 * expr::kDay;

}  // namespace

Millis Walker::random_wait(const World& world) {
  // Where the clock is read, what matters may be far off with no timer to show it.
  constexpr std::array kOpenWaits{expr::kHour, expr::kDay, kLongestWait};
  const auto [wall, steady, is_synchronised] = world.now();
  const Millis timer = std::min(world.next_timer().value_or(kNever) - steady, calendar_.next_window_edge(wall) - wall);
  const Millis left =
      timer > 366 * expr::kDay ? kOpenWaits[random_.next() % kOpenWaits.size()] : std::max<Millis>(timer, 1);
  const Millis part =
      static_cast<Millis>(random_.next() % static_cast<std::uint64_t>(left)) / expr::kSecond * expr::kSecond;
  const std::array lengths{left, left, left - expr::kSecond, part};
  return std::max(lengths[random_.next() % lengths.size()], std::min(left, expr::kSecond));
}

std::optional<Move> Walker::random_move(const World& world) {
  std::optional<Move> chosen;
  std::uint64_t count = 0;
  for_each_input(world, [&](const Move& move) {
    if (random_.next() % ++count == 0) chosen = move;
    return count < kMostChoices;
  });
  return chosen;
}

void Walker::reconnect(World& world, Stride& stride) {
  while (is_urgent(world)) {
    stride.moves.push_back(*random_move(world));
    world.make(stride.moves.back());
  }
}

std::optional<Path> Walker::play(const Strides& strides) const {
  World world{stage_, calendar_.usual_start()};
  Path path{{world.now().wall, {Move::Kind::begin}}};
  for (const Stride& stride : strides) {
    world.advance(stride.wait);
    if (stride.wait > 0) path.push_back({world.now().wall, {}});
    for (const Move& move : world.is_broken() ? std::vector<Move>{} : stride.moves) {
      const Millis down = move.kind == Move::Kind::restart ? stride.down : 0;
      world.make(move, down);
      path.push_back({world.now().wall, move, down});
    }
    if (world.is_broken()) return path;
  }
  return std::nullopt;
}

std::optional<Path> Walker::walk() {
  World world{stage_, calendar_.usual_start()};
  Strides strides(1);
  reconnect(world, strides.front());
  const std::uint64_t patience = 2 + (random_.next() % 7);
  for (std::uint64_t left = 1 + (random_.next() % kLongestWalk); left > 0 && !world.is_broken(); --left) {
    Stride& stride = strides.emplace_back();
    if (random_.next() % 10 < patience) {
      world.advance(stride.wait = random_wait(world));
    } else if (const std::optional<Move> move = random_move(world); move && random_.next() % 8 != 0) {
      world.make(stride.moves.emplace_back(*move));
    } else {
      stride.down = random_.next() % 2 == 0
                        ? 0
                        : random_wait(world) + (static_cast<Millis>(random_.next() % 3) * 10 * expr::kMinute);
      world.make(stride.moves.emplace_back(Move{Move::Kind::restart}), stride.down);
    }
    reconnect(world, stride);
    if (!world.unknown_call().empty()) return std::nullopt;
  }
  if (!world.is_broken()) return std::nullopt;
  // Runs of strides go, and then single ones. The first is the start.
  for (std::size_t before = 0; std::exchange(before, strides.size()) != strides.size();) {
    for (std::size_t length = std::max<std::size_t>(strides.size() / 2, 2); length > 0; length /= 2) {
      for (std::size_t at = 1; at + length <= strides.size();) {
        Strides shorter = strides;
        shorter.erase(shorter.begin() + static_cast<std::ptrdiff_t>(at),
                      shorter.begin() + static_cast<std::ptrdiff_t>(at + length));
        if (play(shorter)) {
          strides = std::move(shorter);
        } else {
          ++at;
        }
      }
    }
  }
  return play(strides);
}

}  // namespace lamplighter::verify

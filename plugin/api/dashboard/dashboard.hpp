#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "engine/engine.hpp"
#include "engine/view.hpp"
#include "net/http.hpp"
#include "store/why/why.hpp"

namespace lamplighter::api {

/// Takes what to do if the client leaves before its reply.
using WatchClient = std::function<void(std::function<void()>)>;
using OnResponse = std::function<void(net::HttpResponse)>;

/// What the dashboard needs from the program, beyond a Backend. Without one, the server has only
/// the routes that read and drive the house.
class DashboardBackend {
 public:
  struct Places {
    /// A folder, or one file.
    std::filesystem::path house;
    /// The bundled pages.
    std::filesystem::path pages;
    std::filesystem::path data;
    /// The folders of the shipped packs.
    std::vector<std::filesystem::path> packs;
  };
  struct Setup {
    /// There is no house yet.
    bool is_needed = false;
    /// The server is open to the network, so a house must have a token.
    bool needs_token = false;
    /// It runs as Home Assistant's add-on.
    bool is_add_on = false;
  };
  struct Totals {
    std::uint64_t steps = 0;
    std::uint64_t commands = 0;
    std::uint64_t effects = 0;
  };

  DashboardBackend() = default;
  DashboardBackend(const DashboardBackend&) = delete;
  DashboardBackend& operator=(const DashboardBackend&) = delete;
  virtual ~DashboardBackend() = default;

  [[nodiscard]] virtual Places places() const = 0;
  [[nodiscard]] virtual net::Loop& loop() const = 0;
  /// For evaluating and inspecting, which leave its state as it is.
  virtual engine::Engine& inspected() = 0;
  [[nodiscard]] virtual Totals totals() const = 0;
  [[nodiscard]] virtual std::string schema() const = 0;
  /// See config::keys_as_json.
  [[nodiscard]] virtual std::string keys() const { return "{}"; }
  [[nodiscard]] virtual Setup setup() const { return {}; }
  /// See moving::Evidence::of.
  [[nodiscard]] virtual expr::Value evidence_of(const std::string& /*rule*/) const { return {}; }
  /// Each calls either `done` or `failed`.
  virtual void read_history(const engine::SeriesQuery& query, const engine::OnSamples& done,
                            const engine::OnProblem& failed) = 0;
  using OnStories = std::function<void(const std::vector<store::Story>&)>;
  virtual void ask(const store::Question& question, const OnStories& done, const engine::OnProblem& failed) = 0;
  /// Why neither of those two should be called just now; otherwise empty.
  [[nodiscard]] virtual std::string reading_problem() const { return {}; }
  /// Does work that waits for the disk off the loop, one piece after another. It may hold no expr::Value.
  virtual void use_disk(std::function<net::HttpResponse()> work, const OnResponse& done) = 0;
  /// Does a `task` such as `check` or `test` on the house's files, off the loop. `details` is a JSON
  /// object, whose `files` are drafts to use instead. It is given up if the client leaves.
  virtual void check_draft(const std::string& task, const std::string& details, const OnResponse& done,
                           const WatchClient& watch) = 0;
};

}  // namespace lamplighter::api

#include "host/system/process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <utility>

#include "expr/time/time_text.hpp"

namespace lamplighter::host {
namespace {

/// How often the watching thread looks whether the program has ended, or been abandoned.
constexpr int kGlanceMs = 20;

/// Returns 0 or an error number.
int spawn(std::vector<std::string>& arguments, Process::Kind kind, int output, int errors, pid_t& child) {
  std::vector<char*> argv;
  argv.reserve(arguments.size() + 1);
  for (std::string& argument : arguments) argv.push_back(argument.data());
  argv.push_back(nullptr);
  std::string path = "PATH=/usr/local/bin:/usr/bin:/bin";
  std::string language = "LANG=C.UTF-8";
  const std::array<char*, 3> environment{path.data(), language.data(), nullptr};

  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_adddup2(&files, output, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&files, errors, STDERR_FILENO);
  posix_spawn_file_actions_addclosefrom_np(&files, STDERR_FILENO + 1);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t all;
  sigfillset(&all);
  posix_spawnattr_setsigdefault(&attributes, &all);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF);
  const int problem = posix_spawn(&child, argv[0], &files, &attributes, argv.data(),
                                  kind == Process::Kind::foreign ? environment.data() : environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  return problem;
}

/// Reads what the pipes have, waiting up to `patience`. Returns whether there was anything.
bool drain(std::array<pollfd, 2>& pipes, Process::Ending& ending, int patience) {
  if (poll(pipes.data(), pipes.size(), patience) <= 0) return false;
  for (pollfd& pipe : pipes) {
    if (pipe.revents == 0) continue;
    std::array<char, 16'384> buffer{};
    const ssize_t size = read(pipe.fd, buffer.data(), buffer.size());
    if (size <= 0) close(std::exchange(pipe.fd, -1));
    if (size > 0)
      (&pipe == pipes.data() ? ending.output : ending.errors).append(buffer.data(), static_cast<std::size_t>(size));
  }
  return true;
}

void watch(pid_t child, Process::Kind kind, std::array<pollfd, 2>& pipes, std::chrono::milliseconds timeout,
           const std::atomic<bool>& abandoned, Process::Ending& ending) {
  const auto deadline = std::chrono::steady_clock::now() + timeout;
  const std::size_t most_mebibytes = kind == Process::Kind::own ? 8 : 1;
  const std::string flooded = "it was killed for writing more than " + std::to_string(most_mebibytes) + " MiB";
  const auto is_flooded = [&] { return ending.output.size() + ending.errors.size() > most_mebibytes << 20U; };
  int status = 0;
  while (waitpid(child, &status, WNOHANG) == 0) {
    drain(pipes, ending, pipes[0].fd < 0 && pipes[1].fd < 0 ? 1 : kGlanceMs);
    if (!abandoned && !is_flooded() && std::chrono::steady_clock::now() < deadline) continue;
    kill(-child, SIGKILL);
    waitpid(child, &status, 0);
    ending.problem = is_flooded() ? flooded : "it was killed after " + expr::format_duration(timeout.count());
    return;
  }
  while (!is_flooded() && drain(pipes, ending, 0)) {
  }
  if (WIFEXITED(status)) ending.status = WEXITSTATUS(status);
  if (is_flooded()) {
    ending.problem = flooded;
  } else if (ending.status != 0) {
    ending.problem = ending.status > 0 ? "it exited with " + std::to_string(ending.status)
                                       : "it was ended by signal " + std::to_string(WTERMSIG(status));
  }
}

Process::Ending run(std::vector<std::string> arguments, Process::Kind kind, std::chrono::milliseconds timeout,
                    const std::atomic<bool>& abandoned) {
  Process::Ending ending;
  for (const std::string& argument : arguments) {
    if (argument.find('\0') != std::string::npos) return {.problem = "an argument has a NUL character in it"};
  }
  std::array<int, 2> output{-1, -1};
  std::array<int, 2> errors{-1, -1};
  pid_t child = 0;
  const int problem = pipe2(output.data(), O_CLOEXEC) != 0 || pipe2(errors.data(), O_CLOEXEC) != 0
                          ? errno
                          : spawn(arguments, kind, output[1], errors[1], child);
  close(output[1]);
  close(errors[1]);
  std::array<pollfd, 2> pipes{{{output[0], POLLIN, 0}, {errors[0], POLLIN, 0}}};
  if (problem == 0) {
    watch(child, kind, pipes, timeout, abandoned, ending);
  } else {
    ending.problem = "it cannot be started: " + std::generic_category().message(problem);
  }
  for (const pollfd& pipe : pipes) close(pipe.fd);
  return ending;
}

}  // namespace

Process::Process(net::Loop& loop, std::vector<std::string> arguments, std::chrono::milliseconds timeout,
                 std::function<void(Ending)> done, Kind kind)
    : thread_{[&loop, arguments = std::move(arguments), kind, timeout, abandoned = abandoned_,
               done = std::move(done)]() mutable {
        loop.post([abandoned, done = std::move(done), ending = run(std::move(arguments), kind, timeout, *abandoned)] {
          if (!*abandoned) done(ending);
        });
      }} {}

Process::~Process() {
  *abandoned_ = true;
  thread_.join();
}

}  // namespace lamplighter::host

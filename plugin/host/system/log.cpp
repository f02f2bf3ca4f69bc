#include "host/system/log.hpp"

#include <spdlog/details/os.h>
#include <spdlog/logger.h>
#include <spdlog/sinks/base_sink.h>
#include <unistd.h>

#include <array>
#include <mutex>

#include "expr/text/unicode.hpp"
#include "host/system/log_writer.hpp"

namespace lamplighter::host {
namespace {

constexpr std::size_t kLongestLine = 16'000;

class StandardError final : public spdlog::sinks::base_sink<std::mutex> {
  void sink_it_(const spdlog::details::log_msg& message) override {
    std::string text = line_of(message);
    if (dropped_ > 0) {
      const std::string notice = fmt::format("{} lines were dropped, since the log was not being read", dropped_);
      text.insert(0, line_of({"", spdlog::level::warn, notice}));
    }
    dropped_ = writer_.write(text) ? 0 : dropped_ + 1;
  }
  void flush_() override {}

  std::string line_of(const spdlog::details::log_msg& message) {
    spdlog::memory_buf_t formatted;
    formatter_->format(message, formatted);
    std::string line{formatted.data(), formatted.size()};
    if (!has_colours_ || message.level < spdlog::level::warn) return line;
    return line.insert(message.color_range_end, "\033[m")
        .insert(message.color_range_start, message.level == spdlog::level::warn ? "\033[1;33m" : "\033[1;31m");
  }

  const bool has_colours_ = isatty(STDERR_FILENO) != 0 && spdlog::details::os::is_color_terminal();
  LogWriter writer_{STDERR_FILENO};
  std::size_t dropped_ = 0;
};

spdlog::logger& logger() {
  static spdlog::logger instance = [] {
    spdlog::logger made{"lamplighter", std::make_shared<StandardError>()};
    made.set_pattern("%Y-%m-%d %H:%M:%S.%e %^%l%$ %v");
    return made;
  }();
  return instance;
}

}  // namespace

void log(engine::Severity severity, std::string_view text) {
  constexpr std::array kLevels{spdlog::level::debug, spdlog::level::info, spdlog::level::warn, spdlog::level::err};
  const std::string line = expr::escape_controls(text.substr(0, expr::byte_of_character(text, kLongestLine)));
  logger().log(kLevels[static_cast<std::size_t>(severity)], spdlog::string_view_t{line});
}

void log_lines(engine::Severity severity, std::string_view text) {
  while (!text.empty()) {
    const std::string_view line = text.substr(0, text.find('\n'));
    log(severity, line);
    text.remove_prefix(std::min(line.size() + 1, text.size()));
  }
}

void show_debug_messages(bool show) { logger().set_level(show ? spdlog::level::debug : spdlog::level::info); }

void log_if_longer(std::string_view report) {
  if (expr::trim(report).find('\n') != std::string_view::npos) log_lines(engine::Severity::error, report);
}

std::string report_of(const std::exception& error) {
  return dynamic_cast<const std::bad_alloc*>(&error) != nullptr ? "there is not enough memory" : error.what();
}

}  // namespace lamplighter::host

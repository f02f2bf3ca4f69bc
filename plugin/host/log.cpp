#include "host/log.hpp"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_color_sinks.h>

#include <array>

#include "expr/unicode.hpp"

namespace lamplighter::host {
namespace {

constexpr std::size_t kLongestLine = 16'000;

spdlog::logger& logger() {
  static spdlog::logger instance = [] {
    spdlog::logger made{"lamplighter", std::make_shared<spdlog::sinks::stderr_color_sink_mt>()};
    made.set_pattern("%Y-%m-%d %H:%M:%S.%e %^%l%$ %v");
    return made;
  }();
  return instance;
}

}  // namespace

void log(engine::Severity severity, std::string_view text) {
  constexpr std::array kLevels{spdlog::level::debug, spdlog::level::info, spdlog::level::warn, spdlog::level::err};
  std::string line;
  for (const char byte : text.substr(0, expr::byte_of_character(text, kLongestLine))) {
    if (static_cast<unsigned char>(byte) >= ' ' && byte != 0x7F) {
      line += byte;
    } else {
      line += byte == '\n' ? "\\n" : fmt::format("\\x{:02x}", static_cast<int>(byte));
    }
  }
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

}  // namespace lamplighter::host

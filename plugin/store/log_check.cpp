// The log and its index are SQLite's own files, `-wal` and `-shm`.

#include "store/log_check.hpp"

#include <algorithm>
#include <array>
#include <boost/endian/conversion.hpp>
#include <cstring>
#include <fstream>
#include <span>
#include <vector>

namespace lamplighter::store {
namespace {

using Bytes = std::span<const unsigned char>;

constexpr std::uint32_t kMagic = 0x377F0682;
constexpr std::size_t kHeader = 32;
constexpr std::size_t kFrameHeader = 24;
constexpr std::uint32_t kLargestDatabasePage = 65'536;

std::uint32_t word_at(Bytes bytes, std::size_t at) { return boost::endian::load_big_u32(&bytes[at]); }

bool read(std::ifstream& file, std::span<unsigned char> bytes) {
  return static_cast<bool>(file.read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes)));
}

/// It runs on from the header through all frames.
class Checksum {
 public:
  explicit Checksum(bool is_big_endian) : is_big_endian_{is_big_endian} {}

  void add(Bytes bytes) {
    const auto word = [&](std::size_t at) {
      return is_big_endian_ ? word_at(bytes, at) : boost::endian::load_little_u32(&bytes[at]);
    };
    for (std::size_t at = 0; at < bytes.size(); at += 8) {
      first_ += word(at) + second_;
      second_ += word(at + 4) + first_;
    }
  }
  [[nodiscard]] bool is_at(Bytes bytes, std::size_t at) const {
    return word_at(bytes, at) == first_ && word_at(bytes, at + 4) == second_;
  }

 private:
  bool is_big_endian_;
  std::uint32_t first_ = 0;
  std::uint32_t second_ = 0;
};

/// What the log's index says. It is written after the log has been synced, so it may be behind, and never ahead.
struct Index {
  bool exists = false;
  std::uint32_t frames = 0;
  std::uint32_t frames_copied = 0;
  std::array<unsigned char, 8> salt{};
};

Index read_index(const std::string& path) {
  constexpr std::size_t kCopy = 48;
  std::array<unsigned char, (2 * kCopy) + 4> bytes{};
  std::ifstream file{path, std::ios::binary};
  Index index;
  index.exists = read(file, bytes) && bytes[12] == 1 && std::memcmp(bytes.data(), &bytes[kCopy], kCopy) == 0;
  if (!index.exists) return index;
  std::memcpy(&index.frames, &bytes[16], sizeof index.frames);
  std::memcpy(index.salt.data(), &bytes[32], index.salt.size());
  std::memcpy(&index.frames_copied, &bytes[2 * kCopy], sizeof index.frames_copied);
  return index;
}

}  // namespace

bool has_lost_commits(const std::filesystem::path& database) {
  const Index index = read_index(database.string() + "-shm");
  const bool is_needed = index.frames > index.frames_copied;
  std::ifstream file{database.string() + "-wal", std::ios::binary};
  std::array<unsigned char, kHeader> header{};
  if (!read(file, header)) return is_needed;
  Checksum sum{(word_at(header, 0) & 1U) != 0};
  sum.add(Bytes{header}.first(24));
  const std::uint32_t page = word_at(header, 8);
  if ((word_at(header, 0) & ~1U) != kMagic || !sum.is_at(header, 24) || page > kLargestDatabasePage || page % 8 != 0)
    return file.peek() != EOF;

  const Bytes salt = Bytes{header}.subspan(16, 8);
  std::uint32_t sound_frames = 0;
  int later_commits = 0;
  bool is_broken = false;
  for (std::vector<unsigned char> frame(kFrameHeader + page); read(file, frame);) {
    const bool is_of_this_log = std::ranges::equal(Bytes{frame}.subspan(8, 8), salt);
    sum.add(Bytes{frame}.first(8));
    sum.add(Bytes{frame}.subspan(kFrameHeader));
    is_broken |= !is_of_this_log || !sum.is_at(frame, 16);
    sound_frames += is_broken ? 0 : 1;
    later_commits += is_broken && is_of_this_log && word_at(frame, 4) != 0 ? 1 : 0;
  }
  return later_commits > 1 || (is_needed && std::ranges::equal(index.salt, salt) && index.frames > sound_frames);
}

}  // namespace lamplighter::store

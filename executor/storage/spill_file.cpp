#include "executor/storage/spill_file.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <system_error>

#include "model/core/diagnostic.h"

namespace joinscope::exec {
namespace {

std::string spill_folder() {
  const char* folder = std::getenv("TMPDIR");
  return folder && *folder ? folder : "/tmp";
}

[[noreturn]] void raise_spill_error(std::string_view verb) {
  const std::string reason = std::generic_category().message(errno);
  raise(fmt::format("cannot {} spilled rows in {}: {}", verb, spill_folder(), reason),
        "point TMPDIR at a folder with more space, or raise --memory");
}

std::byte* spill_section(Array<std::byte>& out, std::size_t bytes) {
  const std::size_t padded = (bytes + 15) / 16 * 16;
  std::byte* section = out.extend(padded);
  if (padded > 0) std::memset(section + padded - 16, 0, 16);
  return section;
}

// The row count and which columns have nulls; then for each column its nulls, its values and its long strings.
void serialize(const Batch& batch, Array<std::byte>& out) {
  if (batch.rows == 0) return;
  std::byte* header = spill_section(out, sizeof batch.rows + batch.columns.size());
  std::memcpy(header, &batch.rows, sizeof batch.rows);
  header += sizeof batch.rows;
  for (const Vector& column : batch.columns) *header++ = std::byte{column.nulls != nullptr};
  for (const Vector& column : batch.columns) {
    if (column.nulls) copy_nulls(column, batch.rows, reinterpret_cast<std::uint8_t*>(spill_section(out, batch.rows)));
    const std::size_t values_at = out.size();
    copy_values(column, batch.rows, spill_section(out, batch.rows * width_of(column.storage)));
    if (column.storage != Storage::text) continue;
    const auto texts = [&] { return reinterpret_cast<const Text*>(out.data() + values_at); };
    auto* next = reinterpret_cast<char*>(spill_section(out, long_bytes(texts(), batch.rows)));
    for (const Text& text : std::span(texts(), batch.rows)) {
      if (text.is_long()) next = std::copy_n(text.pointer(), text.size(), next);
    }
  }
}

Batch deserialize(std::byte* bytes, std::span<const Storage> layout) {
  const auto section = [&](std::size_t size) { return std::exchange(bytes, bytes + (size + 15) / 16 * 16); };
  Batch batch{load<std::size_t>(bytes), {}};
  const std::byte* has_nulls = section(sizeof batch.rows + layout.size()) + sizeof batch.rows;
  for (const Storage storage : layout) {
    Vector& column = batch.columns.emplace_back(storage);
    if (*has_nulls++ != std::byte{0}) column.nulls = reinterpret_cast<const std::uint8_t*>(section(batch.rows));
    std::byte* values = section(batch.rows * width_of(storage));
    column.values = values;
    if (storage != Storage::text) continue;
    const char* next = reinterpret_cast<const char*>(section(long_bytes(column.as<Text>(), batch.rows)));
    for (Text& text : std::span(reinterpret_cast<Text*>(values), batch.rows)) {
      if (text.is_long()) text.point_at(std::exchange(next, next + text.size()));
    }
  }
  return batch;
}

}  // namespace

SpillFile::~SpillFile() {
  if (descriptor_ >= 0) close(descriptor_);
}

std::int64_t SpillFile::append(std::span<const std::byte> bytes) {
  std::call_once(opened_, [this] {
    std::string name = spill_folder() + "/joinscope-spill-XXXXXX";
    descriptor_ = mkostemp(name.data(), O_CLOEXEC);
    if (descriptor_ >= 0) unlink(name.c_str());
  });
  if (descriptor_ < 0) raise_spill_error("write");
  const std::int64_t start = size_.fetch_add(std::ssize(bytes));
  for (std::int64_t done = 0; done < std::ssize(bytes);) {
    const ssize_t written = pwrite(descriptor_, bytes.data() + done, bytes.size() - done, start + done);
    if (written < 0 && errno != EINTR) raise_spill_error("write");
    done += std::max<ssize_t>(written, 0);
  }
  return start;
}

void SpillFile::read(std::int64_t offset, std::span<std::byte> bytes) const {
  for (std::int64_t done = 0; done < std::ssize(bytes);) {
    const ssize_t got = pread(descriptor_, bytes.data() + done, bytes.size() - done, offset + done);
    if (got == 0 || (got < 0 && errno != EINTR)) raise_spill_error("read");
    done += std::max<ssize_t>(got, 0);
  }
}

void SpillFile::discard(std::int64_t offset, std::int64_t size) const {
  fallocate(descriptor_, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, offset, size);
}

SpilledBatches::SpilledBatches(std::span<const Batch> batches, SpillFile& file, Memory& memory)
    : file_(file), memory_(memory) {
  for (const Vector& column : batches.front().columns) layout_.push_back(column.storage);
  Array<std::byte> bytes(memory);
  for (const Batch& batch : batches) {
    serialize(batch, bytes);
    ends_.push_back(static_cast<std::int64_t>(bytes.size()));
  }
  start_ = file.append({bytes.data(), bytes.size()});
}

Chunk SpilledBatches::read(std::size_t batch) const {
  const auto size = static_cast<std::size_t>(ends_[batch + 1] - ends_[batch]);
  if (size == 0) return {};
  Buffer buffer = memory_.allocate(size);
  file_.read(start_ + ends_[batch], {buffer.as<std::byte>(), size});
  Chunk chunk{deserialize(buffer.as<std::byte>(), layout_), {}};
  chunk.buffers.push_back(std::move(buffer));
  return chunk;
}

}  // namespace joinscope::exec

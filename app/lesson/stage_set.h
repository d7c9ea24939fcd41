#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "app/lesson/storyboard.h"
#include "executor/trace.h"

// The traced rows while a story is told: where each is now, and which earlier rows it came from.
namespace joinscope::app {

struct Token {
  int id = 0;
  Row values;
  std::vector<int> sources;
  std::string gathered = "…";  // stands for a binary column, such as the buffer of a collect_list
};

// A flow's rows in one task. Shares with the same `box` are drawn side by side in it.
struct Share {
  int box = 0;
  Message title;
  std::vector<Token> tokens;
  std::size_t count = 0;  // which may be more than the trace kept
};

// One operator's output.
struct Flow {
  Message label;
  std::vector<Column> columns;
  std::vector<Share> shares;
  const Plan* leaf = nullptr;  // while it is as that scan read it
  bool is_hash_table = false;
  std::string shuffled_by;  // the column that last decided its tasks, which its rows then show as their key

  std::size_t count() const;
  bool is_whole() const;  // every row is there
  Row key_of(const Token& token, std::span<const ExprPtr> keys) const;
};

struct Emphasis {
  std::set<int> marked, faded, hidden;  // tokens
  std::map<int, std::string> tags;
  std::map<int, Tone> tones;  // of boxes
  bool shows_load = false;
};

// Which columns a row shows.
struct RowFace {
  std::vector<std::string> key;  // the first of these that it has, and then those that are written "+name"
  std::set<std::string> hidden;
  std::map<std::string, int> colours;  // by key; other keys get theirs when they are first seen
};

// By their positions.
struct ShownColumns {
  std::vector<std::size_t> key, rest;
};

enum class Passage : std::uint8_t {
  in_place,  // each row stays in its task, and columns keep their ids
  moved,     // rows change tasks, and columns keep their positions
};

class StageSet {
 public:
  explicit StageSet(RowFace face) : face_(std::move(face)) {}

  // With new tokens in new boxes.
  Flow flow_of(Message label, const std::vector<Column>& columns, const exec::TracedRows& rows);
  // The same, with each row tied to the row of `from` that has its values.
  Flow descendant(const Flow& from, const std::vector<Column>& columns, const exec::TracedRows& rows, Passage passage);
  // New tokens that come out of these.
  Share copy_of(const Share& share);
  int new_id() { return ++last_id_; }

  Band band_of(const std::vector<const Flow*>& flows, const Emphasis& emphasis = {});
  bool shows(const Column& column) const;
  bool is_key(const std::string& name) const { return std::ranges::contains(face_.key, name); }
  ShownColumns shown_columns(const Flow& flow) const;

 private:
  Chip chip_of(const Flow& flow, const Token& token);

  RowFace face_;
  int last_id_ = 0;
};

// Puts each share of `flow` in the box of the share of `host` that has its number.
void share_boxes(Flow& flow, const Flow& host);

// Puts each task's rows in the order of the rows of `input` that they come from, which Spark keeps and the executor
// need not.
void keep_order(Flow& flow, const Flow& input);

// The token of `share` whose values `token` has in the columns that the two flows have in common.
const Token* find_origin(const Flow& from, const Share& share, const Flow& flow, const Token& token);

std::string value_label(const Value& value, const DataType& type);
Message rows_phrase(std::size_t rows);

}  // namespace joinscope::app

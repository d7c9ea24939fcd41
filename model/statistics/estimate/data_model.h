#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "model/base/encoding/compression.h"
#include "model/plan/plan.h"

// What is true of the data, as opposed to Spark's estimates. Statistics answer for a scenario, measurements for
// a log. Every call may come from any thread.
namespace joinscope {

struct KeySummary {
  double distinct = 0;  // keys with no null in them
  double null_share = 0;
  double heaviest_share = 0;  // of the most frequent such key
  double mean_bytes = 0;      // of the key as an UnsafeRow
  double range = 0;           // greatest minus least, where the key packs into a long
};

struct PlacedKey {
  std::string name;  // "city_id = 1"
  int partition = 0;
  double share = 0;
  KeyId id{};
};

// Where hash partitioning sends rows.
struct Spread {
  std::vector<double> shares;  // one for each partition; they add up to 1
  std::vector<PlacedKey> hot;  // the few heaviest keys, heaviest first
};

// How rows are cut into compressed streams: one for each map task and partition.
struct BlockShape {
  std::vector<ExprPtr> keys;  // none: rows are dealt out whatever they hold
  int partitions = 1;
  double maps = 1;  // tasks that write any row
  Codec codec = Codec::lz4;
  double all_maps = 0;  // those that write nothing too
};

// The rows that one plan node puts out, over all its tasks. Keys are expressions over that node's output.
class Rows {
 public:
  virtual ~Rows() = default;

  virtual double count() const = 0;
  virtual double row_bytes() const = 0;  // the mean UnsafeRow
  // An equi-join's pairs of rows with equal keys, before the rest of its condition.
  virtual double candidates() const { return count(); }
  // The mean over rows of log2 of the rows with the same key; nothing where the keys' frequencies are not known.
  virtual std::optional<double> tie_depth(const ExprPtr& /*key*/) const { return std::nullopt; }
  // The share of the rows to assume for the largest group; nothing where statistics or a run tell of these keys.
  virtual std::optional<double> assumed_group_share(std::span<const ExprPtr> /*keys*/) const { return std::nullopt; }
  virtual KeySummary summary(std::span<const ExprPtr> keys) const = 0;
  virtual Spread spread(std::span<const ExprPtr> keys, int partitions) const = 0;
  // Compressed bytes for each row in each partition, framing included. `shares` is the spread for that shape.
  virtual std::vector<double> wire_bytes_per_row(const BlockShape& shape, std::span<const double> shares) const = 0;
  // Bytes for each row of these columns in a file of `file_rows` rows. Nothing where the values are not known.
  virtual std::optional<double> stored_bytes_per_row(std::span<const Column> /*columns*/, FileFormat /*format*/,
                                                     Codec /*codec*/, double /*file_rows*/) const {
    return std::nullopt;
  }
};

using RowsPtr = std::shared_ptr<const Rows>;

// How a node's input is divided among its tasks, which a map-side aggregate and a limit depend on.
struct Division {
  // A column whose equal values lie in one task, with the last rows that had it.
  struct DroppedKey {
    RowsPtr rows;
    ExprPtr column;
  };

  double tasks = 1;                     // that get any row; under skew, as many even ones as are worth the same
  std::vector<ExprPtr> partitioned_by;  // set if equal values of these lie in one task,
  double copies = 1;                    // or in one task of each of this many inputs of a union
  double table_partitions = 0;          // that a mean task reads rows from; 0 unless it scans a partitioned table
  double all_tasks = 0;                 // those that get no row too
  double filled_tasks = 0;              // that get any row, however few; 0 if not counted
  std::optional<DroppedKey> dropped_key;

  // The tasks that the rows of one value of `keys` can lie in.
  double tasks_per_key(std::span<const ExprPtr> keys) const;
};

class DataModel {
 public:
  virtual ~DataModel() = default;

  // The output of a physical node, given that of its inputs. A StageRead's one input is its source's output.
  virtual RowsPtr derive(const Plan& node, std::span<const RowsPtr> inputs, const Division& division) const = 0;

  // What the node's modelled CPU time is multiplied by: a log's measured time over the model's.
  virtual double cpu_factor(const Plan& /*node*/) const { return 1; }
};

}  // namespace joinscope

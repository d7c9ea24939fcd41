#include "model/advisor/diagnosis/stage_causes.h"

#include <algorithm>
#include <cmath>

#include "model/advisor/diagnosis/stage_plan.h"
#include "model/base/text.h"
#include "model/history/log/observed_stage.h"
#include "model/prediction/cost/hardware.h"
#include "model/report/outline.h"
#include "model/report/stage_evidence.h"

namespace joinscope {
namespace {

constexpr double outlier_ratio = 2.5;
constexpr double explosion_ratio = 5;

struct Explanation {
  const char* reason = "";
  const char* check = "";
};

Explanation why_few_tasks(TaskSource source) {
  switch (source) {
    case TaskSource::shuffle:
      return {" The shuffle before it has few partitions, or AQE merged them.",
              "Check how many partitions that shuffle has, and how many different keys."};
    case TaskSource::file_splits:
      return {" Its input is read in few splits.", "Check how many files and row groups the table has."};
    case TaskSource::whole_files:
      return {" Its files are compressed in a form that Spark cannot split, such as gzip, so one task reads each file.",
              "Check whether the data can be stored in more files, or as Parquet."};
    case TaskSource::buckets:
      return {" One task reads each bucket of the table.", "Check whether the table can be written in more buckets."};
    case TaskSource::jdbc:
      return {" A JDBC table is read by as many tasks as its numPartitions option says.",
              "Check whether the read can set partitionColumn, lowerBound, upperBound and numPartitions."};
    case TaskSource::repartition:
      return {" The job's own repartition() asks for this number, so no setting changes it.",
              "Check whether the job needs so few partitions, for example to write one file."};
    case TaskSource::coalesce:
      return {" The job's own coalesce() asks for this number, and it also limits all the work before it in the stage.",
              "Check whether the job needs so few partitions. A repartition() would limit only the work after it."};
    case TaskSource::limit:
      return {" LIMIT takes rows from every task and sends them all to one task, and no setting changes that.",
              "Check whether a filter or a sample can take the place of the LIMIT."};
    case TaskSource::window:
      return {" A window with no PARTITION BY sends all rows to one task, and no setting changes that.",
              "Check whether the window can have a PARTITION BY, or whether an aggregate can take its place."};
    case TaskSource::aggregate:
      return {" An aggregate with no GROUP BY ends in one task, and no setting changes that.",
              "Check whether the aggregate must keep every value, as collect_list and percentile do."};
    case TaskSource::unknown: break;
  }
  return {};
}

// A report that does not come from a log has the rows of every operator.
std::optional<StageEvidence::Growth> growth_in(const StagePlan& plan, const QueryReport& query) {
  std::optional<StageEvidence::Growth> largest;
  for (const PlanView* view : plan.operators) {
    const auto join = std::ranges::find(query.joins, view->node, &JoinReport::node);
    const bool joins = is_join(*view) && join != query.joins.end();
    if (!view->rows || (!joins && view->name != "Generate")) continue;
    if (!std::ranges::all_of(view->inputs, [](const PlanView& input) { return rows_out(input).has_value(); })) continue;
    StageEvidence::Growth growth{.subject = joins ? join->label : "explode", .is_join = joins, .rows_out = *view->rows};
    for (const PlanView& input : view->inputs) growth.rows_in += *rows_out(input);
    if (!largest || growth.rows_out * largest->rows_in > largest->rows_out * growth.rows_in) largest = growth;
  }
  return largest;
}

class StageCauses {
 public:
  StageCauses(const QueryReport& query, const StageReport& stage, double slots)
      : query_(query),
        stage_(stage),
        plan_(stage_plan(query, stage.id)),
        seen_(stage.evidence ? *stage.evidence : StageEvidence{.slots = slots, .growth = growth_in(plan_, query)}),
        seconds_(*stage.end - *stage.start),
        tasks_(static_cast<double>(stage.tasks)),
        busy_(stage.task_seconds.value_or(0)),
        longest_(stage.max_task_seconds.value_or(0)),
        // The median of two tasks is the longer one, and the usual task is then the other.
        median_(stage.tasks == 2 ? busy_ - longest_ : stage.median_task_seconds.value_or(0)) {}

  std::vector<Finding> all() && {
    retries();
    waiting_for_executors();
    still_running();
    if (busy_ <= 0 || (stage_.evidence && !seen_.longest)) return std::move(findings_);
    nested_loop();
    const bool explodes = explosion();
    if (!input_skew() && !explodes && !slow_host()) straggler();
    spill();
    garbage_collection();
    too_few_tasks();
    too_many_tasks();
    return std::move(findings_);
  }

 private:
  void add(std::string kind, double seconds, Message text, const char* check = "") {
    findings_.push_back({.kind = std::move(kind),
                         .text = std::move(text),
                         .advice = check,
                         .stage = stage_.id,
                         .seconds_lost = whole_millis(std::clamp(seconds, 0.0, seconds_))});
  }

  // "stage 2 (orders JOIN city on city_id)"
  Message name() const {
    const JoinReport* join = shuffled_join();
    return message("{} ({})", stage_.id, join != nullptr ? join->label : stage_.label);
  }

  const JoinReport* shuffled_join() const {
    const JoinReport* found = nullptr;
    for (const JoinReport& join : query_.joins) {
      const bool shuffles = shuffles_both_sides(join.strategy);
      if (join.stage == stage_.id && shuffles) found = &join;
    }
    return found;
  }

  double width() const { return std::min(seen_.slots, tasks_); }

  // How much sooner the stage would end if its work were spread evenly over the slots that it used.
  double tail() const { return std::min(longest_ - median_, seconds_ - busy_ / width()); }

  Message longest_task_text() const {
    return message("One task of stage {} takes {}, against a median of {}.", name(), seconds_text(longest_),
                   seconds_text(median_));
  }

  const HotKeyReport* heaviest_key() const {
    const HotKeyReport* heaviest = nullptr;
    for (const ShuffleReport& shuffle : query_.shuffles) {
      if (!std::ranges::contains(stage_.parents, shuffle.stage)) continue;
      for (const HotKeyReport& hot : shuffle.hot_keys) {
        if (std::ranges::contains(stage_.hot_key_ids, hot.id) && (heaviest == nullptr || hot.rows > heaviest->rows))
          heaviest = &hot;
      }
    }
    return heaviest;
  }

  // Past 2,000 partitions, a map task reports only the mean size of most of its blocks.
  Message size_hidden_from_aqe() const {
    for (const ShuffleReport& shuffle : query_.shuffles) {
      if (!std::ranges::contains(stage_.parents, shuffle.stage) || !shuffle.skew_threshold) continue;
      const auto largest = std::ranges::max_element(shuffle.partition_bytes);
      const double reported = shuffle.reported_bytes.at(largest - shuffle.partition_bytes.begin());
      if (reported <= *shuffle.skew_threshold && *largest > 2 * *shuffle.skew_threshold) {
        return message(" Its partition holds {}, but the map tasks tell AQE that it holds {}.", bytes_text(*largest),
                       bytes_text(reported));
      }
    }
    return "";
  }

  // The first tasks of a stage that reads a broadcast are long because they fetch it, whatever their input is.
  bool may_be_uneven() const {
    if (!stage_.hot_keys.empty()) return true;
    double records = 0;
    for (const ShuffleReport& shuffle : query_.shuffles) {
      if (std::ranges::contains(stage_.parents, shuffle.stage)) records += shuffle.records.value_or(0);
    }
    if (records > 0) return stage_.max_task_shuffle_records > 1.5 * records / tasks_;
    return std::ranges::none_of(query_.broadcasts, [&](const BroadcastReport& broadcast) {
      return std::ranges::contains(stage_.parents, broadcast.stage);
    });
  }

  bool input_skew() {
    const HotKeyReport* hot = heaviest_key();
    const auto& task = seen_.longest;
    const bool is_skewed = task ? task->input.records > outlier_ratio * task->median_input.records ||
                                      task->input.bytes > outlier_ratio * task->median_input.bytes
                                : longest_ > 2 * median_ && !key_explodes(hot) && may_be_uneven();
    if (!is_skewed) return false;
    Message text = longest_task_text();
    if (hot != nullptr) text += message(" It reads the {} rows with {}.", count_text(hot->rows), hot->name);
    if (task) {
      text += message(" It reads {} rows ({}), and the median task reads {} ({}).", count_text(task->input.records),
                      bytes_text(task->input.bytes), count_text(task->median_input.records),
                      bytes_text(task->median_input.bytes));
    }
    if (shuffled_join() != nullptr) text += size_hidden_from_aqe();
    const char* check = "";
    if (stage_.shuffle_read_bytes > stage_.input_bytes.value_or(0)) {
      check = hot == nullptr ? "Count the rows by this stage's shuffle key, to find the hot key."
                             : "Check whether the query needs all the rows of that key, or can treat them apart.";
    } else if (plan_.tasks > TaskSource::file_splits) {
      text += why_few_tasks(plan_.tasks).reason;
      check = why_few_tasks(plan_.tasks).check;
    } else if (plan_.tasks == TaskSource::file_splits) {
      check = "Check the sizes of the files and row groups that this stage reads, and how its filter falls on them.";
    }
    add("input_skew", tail(), std::move(text), check);
    return true;
  }

  static bool key_explodes(const HotKeyReport* hot) {
    return hot != nullptr && hot->output_rows > explosion_ratio * hot->rows;
  }

  bool explosion() {
    const auto& growth = seen_.growth;
    const char* check = !growth || growth->is_join
                            ? "The key repeats on both sides. Check whether one side should have one row for each key."
                            : "Check whether the rows can be filtered or aggregated before the explode.";
    if (const HotKeyReport* hot = heaviest_key(); key_explodes(hot) && longest_ > 2 * median_) {
      add("output_explosion", tail(),
          longest_task_text() + message(" The {} rows with {} join to {} rows, and AQE looks only at the input.",
                                        count_text(hot->rows), hot->name, count_text(*hot->output_rows)),
          check);
      return true;
    }
    if (!growth) return false;
    if (seen_.longest && growth->longest_task_rows_out >
                             explosion_ratio * std::max(seen_.longest->input.records, growth->rows_out / tasks_)) {
      add("output_explosion", tail(),
          longest_task_text() + message(" In that task, {} makes {} rows from {}.", growth->subject,
                                        count_text(growth->longest_task_rows_out),
                                        count_text(seen_.longest->input.records)),
          check);
      return true;
    }
    if (growth->rows_in <= 0 || growth->rows_out <= explosion_ratio * growth->rows_in ||
        std::ranges::contains(findings_, "nested_loop", &Finding::kind))
      return false;
    const bool has_keys = std::ranges::none_of(query_.joins, [&](const JoinReport& join) {
      return join.stage == stage_.id && compares_all_pairs(join.strategy);
    });
    add("output_explosion", seconds_ * (1 - growth->rows_in / growth->rows_out),
        message("In stage {}, {} makes {} rows from {}.", stage_.id, growth->subject, count_text(growth->rows_out),
                count_text(growth->rows_in)),
        has_keys ? check : "Check whether the join lacks a condition.");
    return true;
  }

  // A log counts the inputs of a Cartesian product once for each task that reads them, so it gives no pairs.
  Figure pairs_of(const JoinReport& join) const {
    if (join.comparisons || join.strategy != JoinStrategy::broadcast_nested_loop) return join.comparisons;
    const auto view = std::ranges::find(plan_.operators, join.node, &PlanView::node);
    if (view == plan_.operators.end() || (*view)->inputs.size() < 2) return std::nullopt;
    const Figure left = rows_out((*view)->inputs[0]);
    const Figure right = rows_out((*view)->inputs[1]);
    return left && right ? Figure(*left * *right) : std::nullopt;
  }

  void nested_loop() {
    // A simple test takes about this long, so few pairs cannot explain a long stage.
    constexpr double slow_comparison_seconds = 1e-7;
    for (const JoinReport& join : query_.joins) {
      const Figure pairs = join.stage == stage_.id ? pairs_of(join) : std::nullopt;
      if (!pairs || !join.rows || *pairs < 10 * *join.rows || *pairs * slow_comparison_seconds < busy_ / 2) continue;
      add("nested_loop", seconds_,
          message("{} has no equality, so Spark tests every pair of rows: {} pairs for {} rows of output.", join.label,
                  count_text(*pairs), count_text(*join.rows)),
          "Check whether the condition can get an equality. An OR of equalities can be split into one join for each.");
    }
  }

  bool slow_host() {
    const auto& host = seen_.slowest_host;
    if (!host || host->seconds <= 2 * host->usual_seconds) return false;
    const double excess = (host->seconds - host->usual_seconds) * host->tasks / width();
    add("slow_host", seen_.longest->host == host->name ? std::max(excess, tail()) : excess,
        message("For the same input, the tasks of stage {} take {} on host {} and {} on the other hosts.", name(),
                seconds_text(host->seconds), host->name, seconds_text(host->usual_seconds)),
        "Check that host's disks and load.");
    return true;
  }

  void straggler() {
    // Loading and compiling code makes a stage's first tasks this much longer.
    constexpr double warm_up_seconds = 5;
    const auto& task = seen_.longest;
    if (!task || longest_ <= outlier_ratio * median_) return;
    if (task->launch - *stage_.start < 0.1 * seconds_ && longest_ - median_ < warm_up_seconds) return;
    if (task->loading_seconds > (longest_ - median_) / 2) {
      add("straggler", tail(),
          longest_task_text() + message(" It spends {} on host {} loading its code, before it reads a row.",
                                        seconds_text(task->loading_seconds), task->host),
          "A new executor first fetches the job's jars and classes. Check their size and that host's link to the "
          "driver, or keep executors for longer.");
      return;
    }
    add("straggler", tail(),
        longest_task_text() +
            message(" It is task {} on host {}, and it has no more input than the others.", task->index, task->host),
        "Check that task for rows that are costly to process, and its host for other load.");
  }

  void spill() {
    const double bytes = stage_.spill_bytes.value_or(0);
    if (bytes <= 0) return;
    // Spark does not time spills. The bytes are written and read back, and compressed both ways.
    const double seconds = (2 * bytes + std::max(seen_.memory_spill_bytes, bytes)) / Hardware{}.disk_bytes_per_second;
    const bool fills_cache = std::ranges::contains(plan_.operators, "InMemoryRelation", &PlanView::name);
    add("spill", std::min(seconds, busy_ / 2) / width(),
        fills_cache
            ? message("Stage {} writes {} to disk, because its cache or its tasks do not fit in memory.", name(),
                      bytes_text(bytes))
            : message("Stage {} spills {} to disk, because its largest tasks do not fit in their share of memory.",
                      name(), bytes_text(bytes)),
        "Check whether the stage needs all of its rows and columns.");
  }

  void garbage_collection() {
    if (seen_.gc_seconds < 0.2 * busy_) return;
    add("garbage_collection", seen_.gc_seconds / width(),
        message("In stage {}, garbage collection takes {} of the tasks' time.", name(),
                share_text(std::min(1.0, seen_.gc_seconds / busy_))),
        "Check what fills the executors' heap: cached tables, broadcasts, or many cores for little memory.");
  }

  // On average, while this stage runs.
  double slots_of_other_stages() const {
    double work = 0;
    for (const StageReport& other : query_.stages) {
      if (other.id == stage_.id || !other.start || !(other.end > other.start)) continue;
      const double overlap = std::min(*other.end, *stage_.end) - std::max(*other.start, *stage_.start);
      work += other.task_seconds.value_or(0) * std::max(overlap, 0.0) / (*other.end - *other.start);
    }
    return work / std::max(seconds_, 1e-9);
  }

  void too_few_tasks() {
    if (2 * tasks_ > seen_.slots || stage_.uncertain || longest_ < 1) return;
    if (!query_.final_plan && reads_schema(stage_)) return;
    // More tasks gain only from the slots that nothing else uses.
    const double usable = seen_.slots - slots_of_other_stages();
    if (usable < 1.5 * tasks_) return;
    const auto [reason, check] = why_few_tasks(plan_.tasks);
    add("too_few_tasks", busy_ / tasks_ - busy_ / usable,
        message("Stage {} has only {} for {}.", name(), plural(tasks_, "task"), plural(seen_.slots, "slot")) + reason,
        check);
  }

  void too_many_tasks() {
    constexpr double brief_task = 0.05;
    if (tasks_ < std::max(50.0, 4 * seen_.slots) || median_ > brief_task ||
        (!query_.final_plan && reads_schema(stage_)))
      return;
    // What tasks cost beyond their run, and the gaps between them. Without a log, half of a brief task is that cost.
    const double overhead = stage_.evidence ? busy_ - seen_.run_seconds : tasks_ * median_ / 2;
    const double gaps =
        std::clamp(seconds_ - busy_ / seen_.slots - std::max(0.0, tail()), 0.0, tasks_ * brief_task / seen_.slots);
    add("too_many_tasks", overhead / seen_.slots + gaps,
        message("Stage {} has {} of about {} each, so much of its time goes to starting and ending them.", name(),
                plural(tasks_, "task"), seconds_text(median_)),
        plan_.tasks == TaskSource::repartition   ? "The job's own repartition() asks for this number. Check that call."
        : plan_.tasks == TaskSource::file_splits ? "Check whether the table has many small files."
                                                 : "");
  }

  void waiting_for_executors() {
    const auto& late = seen_.late_executors;
    if (!late) return;
    add("waiting_for_executors", late->seconds_lost,
        message("Stage {} starts with {} of its {}. The last executor arrives {} later.", name(),
                count_text(late->first_slots), plural(seen_.slots, "slot"), seconds_text(late->last_arrival)),
        "Check the cluster's queue, and how many executors dynamic allocation starts with.");
  }

  void retries() {
    const auto& again = seen_.retries;
    if (!again) return;
    Message text = message("Stage {} ran in {}. {} failed or had to run again.", name(),
                           plural(again->attempts, "attempt"), plural(again->failed_tasks, "task"));
    if (!again->error.empty()) text += message(" The first error was: {}", again->error);
    add("retries", again->seconds_lost, std::move(text), "Check the executors' own logs for the reason.");
  }

  void still_running() {
    const auto& open = seen_.unfinished;
    if (!open) return;
    add("still_running", open->oldest_seconds - median_,
        message("Where the log stops, stage {} is still running {}. Task {} has run for {}.", name(),
                plural(open->tasks, "task"), open->oldest_index, seconds_text(open->oldest_seconds)),
        "If few tasks are left, count the rows by this stage's key. A hot key is the usual cause.");
  }

  const QueryReport& query_;
  const StageReport& stage_;
  StagePlan plan_;
  StageEvidence seen_;
  double seconds_;
  double tasks_;
  double busy_;
  double longest_;
  double median_;
  std::vector<Finding> findings_;
};

}  // namespace

std::vector<Finding> stage_causes(const QueryReport& query, const StageReport& stage, double slots) {
  return StageCauses(query, stage, slots).all();
}

}  // namespace joinscope

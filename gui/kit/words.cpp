#include "gui/kit/words.h"

#include <QRegularExpression>
#include <array>
#include <map>
#include <utility>

#include "app/draft/knobs.h"
#include "gui/kit/theme.h"
#include "gui/language/language.h"
#include "model/advisor/tune/trial_cells.h"
#include "model/base/text.h"
#include "model/report/answer_tables.h"
#include "model/report/plain_text.h"

namespace joinscope::gui {
namespace {

// The model writes for a terminal, where room is short and the next step is a command.
QString for_a_window(QString text) {
  text = with_counts_in_words(std::move(text));
  if (text == "8 EiB+") return Tr::tr("no usable estimate");
  if (!text.contains('`')) return text;
  return text.replace("`joinscope explain` names them.", Tr::tr("The Answer names them."))
      .replace("`joinscope profile` measures these.", Tr::tr("Open the data files to have these measured."))
      .replace("`joinscope calibrate` fits", Tr::tr("A calibration file, from the File menu, fits"))
      .replace("with `joinscope profile`.", Tr::tr("by opening the data files."))
      .replace("To find out, use `joinscope run` on the data.", Tr::tr("To find out, run it in Validate."))
      .replace("Run `joinscope inspect` for its cause, and check that this change removes it.",
               Tr::tr("Reset the changes to see its cause, and check that this change removes it."));
}

}  // namespace

QString with_counts_in_words(QString text) {
  static const QRegularExpression billions(R"((?<![\w.'"`/-])(\d{1,3}(?:\.\d)?)B(?![A-Za-z0-9_'"`]))");
  text = with_local_counts(std::move(text));
  return text.contains('B') ? text.replace(billions, Tr::tr("%1 billion").arg("\\1")) : text;
}

QString translated(const Message& text) { return for_a_window(typeset(qt(text.translated(model_words)), text.str())); }

QString translated_text(std::string_view english) {
  return english.empty() ? "" : for_a_window(typeset(qt(model_words(english)), english));
}

QString counted(double count, const QString& one, const QString& many) {
  return qRound64(std::min(count, 2.0)) == 1 ? one : with_counts_in_words(many.arg(qt(count_text(count))));
}

QString rows_label(double rows) { return counted(rows, Tr::tr("1 row"), Tr::tr("%1 rows")); }
QString tasks_label(double tasks) { return counted(tasks, Tr::tr("1 task"), Tr::tr("%1 tasks")); }

QString count_label(const Figure& count) { return count ? for_a_window(qt(count_text(*count))) : ""; }
QString seconds_label(const Figure& seconds) { return seconds ? qt(seconds_text(*seconds)) : ""; }
QString bytes_label(const Figure& bytes) { return bytes ? qt(bytes_text(*bytes)) : ""; }
QString share_label(const Figure& share) { return share ? qt(share_text(*share)) : ""; }

QString finding_name(const Finding& finding) {
  static const std::map<std::string_view, const char*> names{
      {"assumed_default", QT_TRANSLATE_NOOP("joinscope", "Assumption")},
      {"cache", QT_TRANSLATE_NOOP("joinscope", "Cache")},
      {"cast_on_key", QT_TRANSLATE_NOOP("joinscope", "Cast on a key")},
      {"data_error", QT_TRANSLATE_NOOP("joinscope", "Data error")},
      {"duplicate_keys", QT_TRANSLATE_NOOP("joinscope", "Duplicate keys")},
      {"failure", QT_TRANSLATE_NOOP("joinscope", "Failure")},
      {"garbage_collection", QT_TRANSLATE_NOOP("joinscope", "Garbage collection")},
      {"gzip_write", QT_TRANSLATE_NOOP("joinscope", "Gzip output")},
      {"input_skew", QT_TRANSLATE_NOOP("joinscope", "Skew")},
      {"join_order", QT_TRANSLATE_NOOP("joinscope", "Join order")},
      {"large_broadcast", QT_TRANSLATE_NOOP("joinscope", "Large broadcast")},
      {"limit_broken", QT_TRANSLATE_NOOP("joinscope", "Over a limit")},
      {"limit_close", QT_TRANSLATE_NOOP("joinscope", "Near a limit")},
      {"longest_stage", QT_TRANSLATE_NOOP("joinscope", "Longest stage")},
      {"lost_events", QT_TRANSLATE_NOOP("joinscope", "Lost events")},
      {"lost_executors", QT_TRANSLATE_NOOP("joinscope", "Lost executors")},
      {"missed_broadcast", QT_TRANSLATE_NOOP("joinscope", "Missed broadcast")},
      {"needless_repartition", QT_TRANSLATE_NOOP("joinscope", "Needless repartition")},
      {"nested", QT_TRANSLATE_NOOP("joinscope", "Nested queries")},
      {"nested_loop", QT_TRANSLATE_NOOP("joinscope", "Nested loop")},
      {"output_explosion", QT_TRANSLATE_NOOP("joinscope", "Row explosion")},
      {"python_udf", QT_TRANSLATE_NOOP("joinscope", "Python UDF")},
      {"repeated_work", QT_TRANSLATE_NOOP("joinscope", "Repeated work")},
      {"retries", QT_TRANSLATE_NOOP("joinscope", "Retries")},
      {"schema_inference", QT_TRANSLATE_NOOP("joinscope", "Schema inference")},
      {"slow_host", QT_TRANSLATE_NOOP("joinscope", "Slow host")},
      {"small_files", QT_TRANSLATE_NOOP("joinscope", "Small files")},
      {"small_input_files", QT_TRANSLATE_NOOP("joinscope", "Small input files")},
      {"sorted_write", QT_TRANSLATE_NOOP("joinscope", "Sorted write")},
      {"spark_warning", QT_TRANSLATE_NOOP("joinscope", "Spark's warning")},
      {"spill", QT_TRANSLATE_NOOP("joinscope", "Spill")},
      {"still_running", QT_TRANSLATE_NOOP("joinscope", "Still running")},
      {"straggler", QT_TRANSLATE_NOOP("joinscope", "Straggler")},
      {"tight_container", QT_TRANSLATE_NOOP("joinscope", "Tight container")},
      {"too_few_tasks", QT_TRANSLATE_NOOP("joinscope", "Too few tasks")},
      {"too_many_tasks", QT_TRANSLATE_NOOP("joinscope", "Too many tasks")},
      {"uncertain_outcome", QT_TRANSLATE_NOOP("joinscope", "Uncertain outcome")},
      {"unchecked_version", QT_TRANSLATE_NOOP("joinscope", "Unchecked version")},
      {"unknown_size", QT_TRANSLATE_NOOP("joinscope", "Unknown size")},
      {"unmatched_shuffle", QT_TRANSLATE_NOOP("joinscope", "Needless shuffle")},
      {"unpruned_partitions", QT_TRANSLATE_NOOP("joinscope", "Partitions not pruned")},
      {"waiting_for_executors", QT_TRANSLATE_NOOP("joinscope", "Late executors")},
      {"window", QT_TRANSLATE_NOOP("joinscope", "Window")}};
  if (const auto name = names.find(finding.kind); name != names.end()) return Tr::tr(name->second);
  return finding.kind.starts_with("driver") ? Tr::tr("Driver") : qt(capitalized(finding.kind)).replace('_', ' ');
}

QString outcome_name(Outcome outcome) {
  switch (outcome) {
    case Outcome::ok: return Tr::tr("Succeeded");
    case Outcome::max_result_size: return Tr::tr("Results too large");
    case Outcome::broadcast_too_large: return Tr::tr("Broadcast too large");
    case Outcome::broadcast_timeout: return Tr::tr("Broadcast timeout");
    case Outcome::driver_oom: return Tr::tr("Driver out of memory");
    case Outcome::executor_oom: return Tr::tr("Executor out of memory");
    case Outcome::failed: return Tr::tr("Failed");
    case Outcome::incomplete: return Tr::tr("Incomplete");
    case Outcome::unknown: break;
  }
  return Tr::tr("Outcome unknown");
}

QString driver_work_name(DriverWork work) {
  switch (work) {
    case DriverWork::listing: return Tr::tr("Listing files");
    case DriverWork::planning: return Tr::tr("Planning");
    case DriverWork::committing: return Tr::tr("Committing files");
    case DriverWork::broadcasts: return Tr::tr("Building broadcasts");
    case DriverWork::results: return Tr::tr("Taking results");
    case DriverWork::commands: return Tr::tr("Catalog commands");
    case DriverWork::waiting_for_executors: return Tr::tr("Awaiting executors");
    case DriverWork::own_code: break;
  }
  return Tr::tr("Own code or idle");
}

QString query_name(const QueryReport& query) {
  const QString description = qt(cut_to_width(printable(query.description), 120)).simplified();
  return description.isEmpty() ? Tr::tr("Query %1").arg(query.id)
                               : Tr::tr("Query %1: %2").arg(QString::number(query.id), description);
}

QString stage_number(int stage) { return Tr::tr("Stage %1").arg(qt(stage_name(stage))); }

QString stage_title(const StageReport& stage) {
  return Tr::tr("Stage %1: %2").arg(qt(stage_name(stage.id)), translated_text(stage.label));
}

QString knob_label(const app::Knob& knob) {
  const std::string_view hot_key = text_after(knob.label, "Skew: ");
  return hot_key.empty() ? translated_text(knob.label) : Tr::tr("Skew: %1").arg(qt(hot_key));
}

QString setting_label(const RunReport& report) {
  QStringList parts{report.logged_seconds                    ? Tr::tr("Replayed")
                    : report.producer == Producer::predicted ? Tr::tr("Predicted")
                    : report.producer == Producer::executed  ? Tr::tr("Executed in process")
                    : report.is_pasted                       ? Tr::tr("Read from the text")
                                                             : Tr::tr("Measured from the log")};
  if (!report.spark_version.empty()) parts << qt("Spark " + report.spark_version);
  if (!report.platform.empty()) parts << qt(report.platform);
  if (report.executors) {
    parts << counted(*report.executors, Tr::tr("1 executor"), Tr::tr("%1 executors"));
    if (report.cores_per_executor)
      parts.back() += " × " + counted(*report.cores_per_executor, Tr::tr("1 core"), Tr::tr("%1 cores"));
  }
  return parts.join(" · ");
}

}  // namespace joinscope::gui

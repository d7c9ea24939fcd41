#include "model/advisor/tune/tuning.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "model/advisor/tune/trial_cells.h"
#include "model/advisor/tune/tuning_parts.h"
#include "model/base/text.h"
#include "model/report/answer.h"
#include "model/report/wording.h"

namespace joinscope {
namespace {

std::string outcome_text(const Trial& trial) {
  if (!fails(trial)) return trial.seconds ? seconds_text(*trial.seconds) : "an unknown time";
  return fmt::format("fails{}", failure_text(trial.outcome));
}

std::string gain_text(const Trial& before, const Trial& after) {
  if (fails(after)) return "It " + outcome_text(after) + ".";
  if (!after.seconds)
    return "The input lacks the sizes that are needed to predict a time, or to show that the run succeeds.";
  const auto& range = after.seconds_range;
  const std::string time =
      seconds_text(*after.seconds) +
      (range ? fmt::format(" ({} to {})", seconds_text(range->low), seconds_text(range->high)) : "");
  if (fails(before) && after.outcome != Outcome::ok)
    return fmt::format("The input cannot prove that the run succeeds. If it does, it takes {}.", time);
  if (!before.seconds) return fmt::format("The run no longer fails, and takes {}.", time);
  const double ratio = *before.seconds / *after.seconds;
  if (!is_faster(after, before)) {
    return fmt::format(
        "{} instead of {}: {}.", time, seconds_text(*before.seconds),
        ratio < 1 / least_gain ? ratio_text(1 / ratio) + " slower" : "the gain is within the model's margin of error");
  }
  const Range gain = *gain_range(before, after);
  return fmt::format("{} instead of {}: {} as fast ({} to {}).", time, seconds_text(*before.seconds), ratio_text(ratio),
                     ratio_text(gain.low), ratio_text(gain.high));
}

Paragraph code_block(std::string label, std::string code) {
  while (code.ends_with('\n')) code.pop_back();
  return {std::move(code), Tone::accent, std::move(label), true};
}

Paragraph no_change_headline(const Tuning& tuning) {
  const double share = tuning.examined_share.value_or(0);
  const bool is_clear = !tuning.cause && share > 0.8 && tuning.before.outcome == Outcome::ok;
  std::string text = fmt::format(
      "{} The whole run takes {}, and the search examined {} of that time.",
      is_clear ? "Nothing is worth changing in the settings or the SQL."
               : "None of the settings, hints and rewrites that were tried makes the whole run clearly faster.",
      outcome_text(tuning.before), share_text(share));
  if (share < 0.95) text += " The rest is spent on the driver or in jobs that cannot be planned again.";
  if (tuning.before.outcome == Outcome::incomplete) text += " The log ends before the run does.";
  if (tuning.before.outcome == Outcome::unknown) text += " The input cannot prove that it succeeds.";
  return {text, is_clear ? Tone::good : Tone::warning};
}

std::string trial_bill_text(const Trial& trial) {
  return bill_text(trial.core_hours.value_or(0), trial.cost, trial.currency);
}

}  // namespace

Paragraph tuning_headline(const Tuning& tuning) {
  const Trial& before = tuning.before;
  if (tuning.recommendations.empty()) {
    if (fails(before))
      return {fmt::format("It {}. No setting or rewrite on this hardware is safe to recommend.", outcome_text(before)),
              Tone::bad};
    if (!before.seconds)
      return {
          "No conclusion: the input lacks the sizes that are needed to predict a time. `joinscope explain` names them.",
          Tone::warning};
    if (!tuning.questions.empty()) {
      return {fmt::format("It takes {}. A change that needs your judgement reduces that to {}.", outcome_text(before),
                          outcome_text(tuning.questions.front().trial)),
              Tone::good};
    }
    if (tuning.is_by_cost && before.core_hours)
      return {fmt::format("Nothing that was tried is clearly cheaper than {}.", trial_bill_text(before)), Tone::good};
    return no_change_headline(tuning);
  }
  const Trial& after = tuning.recommendations[0].trial;
  if (fails(before) && (!after.seconds || after.outcome != Outcome::ok)) {
    return {fmt::format("It {}. Change 1 may remove that cause, but the input cannot prove it.", outcome_text(before)),
            Tone::warning};
  }
  if (fails(before))
    return {fmt::format("It {}. With change 1 it succeeds in {}.", outcome_text(before), outcome_text(after)),
            Tone::good};
  if (tuning.is_by_cost) {
    return {fmt::format("Change 1 reduces the cost from {} to {}. It takes {} instead of {}.", trial_bill_text(before),
                        trial_bill_text(after), outcome_text(after), outcome_text(before)),
            Tone::good};
  }
  return {fmt::format("Change 1 reduces the time from {} to {}.", outcome_text(before), outcome_text(after)),
          Tone::good};
}

Section cluster_sizes_section(const Tuning& tuning) {
  if (tuning.sizing.empty()) return {};
  Grid grid{
      .headings = {"executors", "time", tuning.before.currency.empty() ? "core-hours" : "cost", "nearest limit", ""},
      .alignment = "rrrll",
      .elastic = 3};
  double longest = 0;
  for (const ClusterSize& size : tuning.sizes) longest = std::max(longest, size.trial.seconds.value_or(0));
  for (const auto& [executors, trial, safe, chosen] : tuning.sizes) {
    grid.rows.push_back({{std::to_string(executors), Tone::strong},
                         time_cell(trial, longest),
                         bill_cell(trial),
                         limit_cell(trial),
                         {chosen ? "chosen"
                          : safe ? ""
                                 : "unsafe",
                          chosen ? Tone::good : Tone::warning}});
  }
  Section section{"Cluster size", {Paragraph{tuning.sizing}}};
  if (!grid.rows.empty()) section.blocks.emplace_back(std::move(grid));
  return section;
}

Section change_section(std::string title, const Recommendation& change, const Trial& before, bool with_pyspark) {
  Section section{std::move(title)};
  const auto add = [&](std::string label, std::string text) {
    if (!text.empty()) section.blocks.emplace_back(Paragraph{std::move(text), Tone::strong, std::move(label)});
  };
  add("Gain:", gain_text(before, change.trial));
  add("Why:", change.reason);
  add("Cost:", change.cost);
  if (change.trial.tightest)
    add("Limit:", fmt::format("{} ({}).", capitalized(limit_text(change.trial)), change.trial.tightest->subject));
  std::string lines;
  for (const auto& [key, value] : change.conf) lines += fmt::format("--conf {}={}\n", key, value);
  if (!lines.empty()) section.blocks.emplace_back(code_block("Conf:", lines));
  if (!change.setup.empty()) section.blocks.emplace_back(code_block("Once:", change.setup));
  if (change.sql) section.blocks.emplace_back(code_block("SQL:", *change.sql));
  if (with_pyspark && !change.pyspark.empty()) section.blocks.emplace_back(code_block("PySpark:", change.pyspark));
  return section;
}

Page tuning_page(const Tuning& tuning, bool all) {
  Page page{{.blocks = {tuning_headline(tuning)}}};
  if (std::optional<Finding> cause = tuning.cause) {
    if (cause->cure) cause->cure->pyspark.clear();  // the changes below show it
    page[0].blocks.append_range(finding_paragraphs(*cause, true));
  }
  for (const std::string& note : tuning.notes) page[0].blocks.emplace_back(Paragraph{note, Tone::warning, "Note:"});
  const auto add = [&](const std::string& prefix, Recommendation change, bool with_code) {
    const bool hides_sql = !with_code && change.sql && std::ranges::count(*change.sql, '\n') > 3;
    if (hides_sql) change.sql.reset();
    page.push_back(change_section(prefix + capitalized(change.title), change, tuning.before, with_code));
    if (hides_sql) page.back().blocks.emplace_back(Paragraph{"It is long; the full answer shows it.", {}, "SQL:"});
  };
  for (std::size_t at = 0; at < tuning.recommendations.size(); ++at)
    add(fmt::format("{}. ", at + 1), tuning.recommendations[at], all || at == 0);
  page.push_back(cluster_sizes_section(tuning));
  for (const Recommendation& change : tuning.one_off) add("With a one-off change: ", change, all);
  for (const Recommendation& change : tuning.questions)
    add(change.sql ? "If a different result is acceptable: " : "For you to judge: ", change, all || !change.sql);
  page.push_back({"Not recommended"});
  for (const auto& [rewrite, reason, applies] : tuning.dismissed) {
    if (all || applies)
      page.back().blocks.emplace_back(Paragraph{capitalized(reason) + ".", Tone::faint, rewrite + ":"});
  }
  page.push_back({"Not modelled"});
  for (const std::string& sentence : tuning.ignored) page.back().blocks.emplace_back(Paragraph{sentence, Tone::faint});
  return page;
}

}  // namespace joinscope

#include "app/lesson/narrator.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "model/base/mapped.h"

namespace joinscope::app {
namespace {

bool reads_buckets(const Plan& plan) { return plan.is<Scan>() && plan.as<Scan>()->buckets > 0; }

Message filter_caption(const Filter& filter, const Flow& flow, std::size_t before) {
  std::vector<ExprPtr> tests = conjuncts(filter.condition);
  std::erase_if(tests, [](const ExprPtr& test) { return is_call(*test, "isnotnull"); });
  if (tests.empty()) {
    return message("The filter isnotnull drops the null keys before they travel, since they cannot match: {} loses {}.",
                   flow.label, rows_phrase(before - flow.count()));
  }
  return message("The filter {} keeps {} of the {} rows of {}.", to_string(*conjunction(tests)), flow.count(), before,
                 flow.label);
}

Message traffic_caption(std::size_t shuffled, std::size_t broadcast) {
  if (shuffled == 0 && broadcast == 0) return "No row was shuffled or broadcast.";
  if (broadcast == 0) return message("The run shuffled {}.", rows_phrase(shuffled));
  if (shuffled == 0) return message("The run broadcast {} and shuffled none.", rows_phrase(broadcast));
  return message("The run shuffled {} and broadcast {}.", rows_phrase(shuffled), rows_phrase(broadcast));
}

}  // namespace

Storyboard Narrator::tell_all(const std::string& moral) {
  std::set<StageId> seen;
  lay_out_leaves(*trace_.result, seen);
  tell_reading();
  Flow& result = tell(*trace_.result);
  result.label = "result";
  show("Result",
       message("The result has {}. {} {}", rows_phrase(result.count()),
               traffic_caption(shuffled_rows_, broadcast_rows_), moral),
       {.shows_load = true});
  return std::move(board_);
}

void Narrator::tell_reading() {
  std::vector<std::string> tables;
  bool has_keys = false;
  bool has_buckets = false;
  for (const Flow& flow : live_) {
    auto [shown, rest] = set_.shown_columns(flow);
    has_keys |= !shown.empty();
    has_buckets |= reads_buckets(*flow.leaf);
    shown.append_range(rest);
    const auto names = mapped(shown, [&](std::size_t at) { return flow.columns[at].name; });
    const std::string table = fmt::format("{}({})", source_label(*flow.leaf), fmt::join(names, ", "));
    if (!std::ranges::contains(tables, table)) tables.push_back(table);
  }
  Message caption = message("Each task reads its own part of a table: {}.", fmt::to_string(fmt::join(tables, ", ")));
  if (has_keys) caption = message("{} Rows with the same key have the same colour.", caption);
  if (has_buckets) caption = message("{} A bucket holds the rows that were hashed to it when it was written.", caption);
  show("Read", caption);
}

void Narrator::lay_out_leaves(const Plan& plan, std::set<StageId>& seen) {
  for_each_node(plan, [&](const Plan& node) {
    if (node.is<Scan, LocalRows>()) leaf(node);
    if (const auto* read = node.as<StageRead>(); read != nullptr && seen.insert(read->stage).second)
      lay_out_leaves(source_of(*read), seen);
  });
}

Flow& Narrator::leaf(const Plan& plan) {
  if (const auto laid = std::ranges::find(live_, &plan, &Flow::leaf); laid != live_.end()) return *laid;
  Message label = Message::verbatim(source_label(plan));
  if (std::ranges::contains(live_, label, &Flow::label)) label = message("{} (again)", label);
  Flow& flow = live_.emplace_back(set_.flow_of(label, plan.output, rows_of(plan)));
  flow.leaf = &plan;

  for (int bucket = 0; Share& share : flow.shares)
    share.title = reads_buckets(plan) ? message("Bucket {}", bucket++) : message("Task {}", ++scan_tasks_);
  return flow;
}

Flow& Narrator::tell(const Plan& plan) {
  if (plan.is<StageRead>()) return *gather({&plan}).front();
  if (plan.is<Join>()) return tell_join(plan);
  if (plan.is<Union>()) return tell_union(plan);
  if (plan.inputs.empty()) return leaf(plan);
  Flow& flow = tell(*plan.input());
  plan.is<Aggregate>() ? tell_aggregate(plan, flow) : tell_in_place(plan, flow);
  return flow;
}

void Narrator::tell_in_place(const Plan& plan, Flow& flow) {
  const std::size_t before = flow.count();
  const Flow input = std::exchange(flow, set_.descendant(flow, plan.output, rows_of(plan), Passage::in_place));
  if (!plan.is<Sort, Limit>()) keep_order(flow, input);
  if (const auto* filter = plan.as<Filter>()) {
    if (flow.count() < before) show("Filter", filter_caption(*filter, flow, before));
  } else if (const auto* project = plan.as<Project>()) {
    for (const auto& [column, expr] : project->columns) {
      if (!set_.shows(column) || expr->kind == ExprKind::column || expr->kind == ExprKind::literal) continue;
      Message caption =
          message("Each row of {} gets a column {}, which is {}.", flow.label, column.name, to_string(*expr));
      if (set_.is_key("+" + column.name)) caption = message("{} It stands after the dot in the key.", caption);
      return show("Add a column", caption);
    }
  } else if (const auto* generate = plan.as<Generate>()) {
    show("Copy rows",
         message("The explode function copies a row of {} once for each {} that it needs: {} become {}.", flow.label,
                 generate->generated.back().name, rows_phrase(before), rows_phrase(flow.count())));
  } else if (const auto* limit = plan.as<Limit>()) {
    show("Keep the first rows", message("Each task keeps no more than the first {} in the query's order.",
                                        rows_phrase(static_cast<std::size_t>(limit->rows))));
  } else if (plan.is<Sort>()) {
    show("Sort", "Each task sorts its own rows.");
  } else {
    show(Message::verbatim(operator_name(plan)), message("Each task runs {} on its own rows.", operator_name(plan)));
  }
}

void Narrator::tell_aggregate(const Plan& plan, Flow& flow) {
  const Aggregate& aggregate = *plan.as<Aggregate>();
  const std::vector<ExprPtr> keys = mapped(aggregate.keys, &NamedExpr::expr);
  const bool starts_a_list = aggregate.calls.size() == 1 && aggregate.calls[0].mode == AggregateMode::partial &&
                             aggregate.calls[0].function->name == "collect_list";
  const std::vector<ExprPtr> listed = starts_a_list ? aggregate.calls[0].function->args : std::vector<ExprPtr>{};
  Flow groups = set_.flow_of(flow.label, plan.output, rows_of(plan));
  share_boxes(groups, flow);
  for (std::size_t task = 0; task < std::min(groups.shares.size(), flow.shares.size()); ++task) {
    for (Token& group : groups.shares[task].tokens) {
      Row gathered;
      for (const Token& row : flow.shares[task].tokens) {
        const Row key = flow.key_of(row, keys);
        if (!std::equal(key.begin(), key.end(), group.values.begin())) continue;
        group.sources.push_back(row.id);
        gathered.append_range(flow.key_of(row, listed));
      }
      if (!listed.empty()) group.gathered = value_label({gathered}, array_of(listed.front()->type));
    }
  }
  const std::size_t before = std::exchange(flow, std::move(groups)).count();
  if (aggregate.map_side) {
    show("Partial aggregate",
         message("Before the shuffle, each task combines its own rows of a key into one: {} become {}.",
                 rows_phrase(before), rows_phrase(flow.count())));
  } else if (flow.count() == before) {
    show("Final aggregate", "Each task combines the partial results of its keys. Here every key has only one.");
  } else {
    show("Final aggregate",
         message("All the partial results of a key are now in one task, which combines them: {} become {}.",
                 rows_phrase(before), rows_phrase(flow.count())));
  }
}

Flow& Narrator::tell_union(const Plan& plan) {
  Flow all{"output", plan.output};
  const std::vector<Flow*> parts = mapped(plan.inputs, [&](const PlanPtr& input) { return &tell(*input); });
  for (const Flow* part : parts) {
    all.shares.append_range(part->shares);
    retire(*part);
  }
  Flow& flow = live_.emplace_front(std::move(all));
  show("Union", "UNION ALL puts the tasks of its inputs side by side. No row moves.");
  if (shuffled_rows_ > 0) mark_still();
  return flow;
}

std::vector<const Flow*> Narrator::live(const std::vector<Flow*>& except) const {
  std::vector<const Flow*> flows;
  for (const Flow& flow : live_) {
    if (!std::ranges::contains(except, &flow)) flows.push_back(&flow);
  }
  return flows;
}

void Narrator::retire(const Flow& flow) {
  live_.remove_if([&](const Flow& one) { return &one == &flow; });
}

void Narrator::show(Message title, Message caption, std::vector<Band> bands) {
  std::erase_if(bands, [](const Band& band) { return band.empty(); });
  board_.scenes.push_back({std::move(title), std::move(caption), std::move(bands)});
}

void Narrator::show(Message title, Message caption, const Emphasis& emphasis) {
  show(std::move(title), std::move(caption), std::vector<Band>{set_.band_of(live(), emphasis)});
}

void Narrator::mark_still() { board_.still = board_.scenes.size() - 1; }

}  // namespace joinscope::app

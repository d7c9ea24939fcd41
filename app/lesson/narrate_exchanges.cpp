#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>

#include "app/lesson/narrator.h"
#include "model/base/mapped.h"

namespace joinscope::app {
namespace {

std::vector<const Flow*> for_drawing(const std::vector<Flow*>& flows) { return {flows.begin(), flows.end()}; }

void fade_all(const Flow& flow, Emphasis& emphasis) {
  for (const Share& share : flow.shares) {
    for (const Token& token : share.tokens) emphasis.faded.insert(token.id);
  }
}

Message partitioning_caption(const Exchange& exchange, std::size_t partitions, const Message& tables) {
  switch (exchange.scheme) {
    case PartitionScheme::hash: break;
    case PartitionScheme::range: return "Each task gives a row the partition whose range of keys holds its key.";
    case PartitionScheme::round_robin:
      return "Each task deals its rows out to the partitions in turn, whatever their keys.";
    case PartitionScheme::single: return "Every row is bound for the same, single partition.";
  }
  const auto names = mapped(exchange.keys, [](const SortKey& key) { return to_string(*key.expr); });
  return message("Each row of {} gets the number of a partition: hash({}) mod {}. Equal values get equal numbers.",
                 tables, fmt::to_string(fmt::join(names, ", ")), partitions);
}

Message slice_title(const ShuffleSlice& slice, int part) {
  if (part > 0) return message("Partition {}, part {}", slice.first_reducer, part);
  if (slice.end_reducer - slice.first_reducer == 1) return message("Partition {}", slice.first_reducer);
  return message("Partitions {} to {}", slice.first_reducer, slice.end_reducer - 1);
}

}  // namespace

// Tells all that happens to each input, and returns their rows in the tasks that read them.
std::vector<Flow*> Narrator::gather(const std::vector<const Plan*>& inputs) {
  std::vector<Flow*> flows;
  std::vector<Shuffle> shuffles;
  for (const Plan* input : inputs) {
    const auto* read = input->as<StageRead>();
    flows.push_back(read != nullptr ? &written_by(*read) : &tell(*input));
    if (read != nullptr) shuffles.push_back({input, &source_of(*read), flows.back()});
  }
  if (!shuffles.empty()) tell_shuffles(shuffles, flows);
  return flows;
}

Flow& Narrator::written_by(const StageRead& read) {
  if (!sent_.contains(read.stage)) {
    Flow& flow = tell(*source_of(read).input());
    shuffled_rows_ += flow.count();
    sent_[read.stage] = flow;
    return flow;
  }
  Flow& again = live_.emplace_back(sent_.at(read.stage));
  for (Share& share : again.shares) {
    share = set_.copy_of(share);
    share.box = set_.new_id();
  }
  return again;
}

void Narrator::tell_shuffles(const std::vector<Shuffle>& shuffles, const std::vector<Flow*>& all) {
  std::vector<Flow*> staying = all;
  for (const Shuffle& shuffle : shuffles) std::erase(staying, shuffle.flow);
  const bool is_local = shuffles.front().read->as<StageRead>()->local;

  Emphasis sending;
  std::vector<Flow> partitioned;
  std::size_t moved = 0;
  for (const Shuffle& shuffle : shuffles) {
    const std::vector<SortKey>& keys = shuffle.exchange->as<Exchange>()->keys;
    if (!keys.empty() && set_.is_key(to_string(*keys.front().expr)))
      shuffle.flow->shuffled_by = to_string(*keys.front().expr);
    Flow flow = set_.descendant(*shuffle.flow, shuffle.read->output, rows_of(*shuffle.exchange), Passage::moved);
    for (int partition = 0; Share& share : flow.shares) {
      for (const Token& token : share.tokens) {
        for (const int source : token.sources) sending.tags[source] = std::to_string(partition);
      }
      share.title = message("Partition {}", partition++);
    }
    if (!partitioned.empty()) share_boxes(flow, partitioned.front());
    if (!staying.empty() && !is_local) share_boxes(flow, *staying.front());
    moved += flow.count();
    partitioned.push_back(std::move(flow));
  }
  const Exchange& exchange = *shuffles.front().exchange->as<Exchange>();
  const Message& first = shuffles.front().flow->label;
  const Message tables = shuffles.size() > 1 ? message("{} and {}", first, shuffles.back().flow->label) : first;
  show(exchange.scheme == PartitionScheme::hash ? "Hash the keys" : "Choose partitions",
       partitioning_caption(exchange, partitioned.front().shares.size(), tables),
       {set_.band_of(live(staying), sending), set_.band_of(for_drawing(staying))});

  if (is_local) {
    for (const Shuffle& shuffle : shuffles) {
      Flow read = set_.descendant(*shuffle.flow, shuffle.read->output, rows_of(*shuffle.read), Passage::in_place);
      if (read.shares.size() != shuffle.flow->shares.size()) {
        for (Share& share : read.shares) share.title = message("Task {}", ++scan_tasks_);
      }
      *shuffle.flow = std::move(read);
    }
    return show("AQE changes the join",
                "The shuffle files are written, and AQE sees that one side is small. It drops the sort-merge join for "
                "a broadcast, and new tasks read those files where they are, without the network.");
  }

  for (const Shuffle& shuffle : shuffles) fade_all(*shuffle.flow, sending);
  const Band senders = set_.band_of(live(staying), sending);
  for (std::size_t at = 0; at < shuffles.size(); ++at) *shuffles[at].flow = std::move(partitioned[at]);
  const std::vector<Band> bands{senders, set_.band_of(for_drawing(all), {.shows_load = true})};
  show("Shuffle",
       staying.empty()
           ? message("The shuffle writes {} to disk, divided by partition. Each partition's task will fetch its own "
                     "over the network.",
                     rows_phrase(moved))
           : message("One side, {}, is already partitioned by this key, so it stays. Only {} is shuffled: {}.",
                     staying.front()->label, shuffles.front().flow->label, rows_phrase(moved)),
       bands);
  if (board_.still == 0 || !staying.empty()) mark_still();
  tell_pile_up(*std::ranges::max_element(shuffles, {}, [](const Shuffle& one) { return one.flow->count(); }),
               bands.back());
  tell_adaptive_reads(shuffles, all);
}

// Where one key is most of a partition that has far more rows than any other.
void Narrator::tell_pile_up(const Shuffle& shuffle, Band receivers) {
  const Flow& flow = *shuffle.flow;
  const Exchange& exchange = *shuffle.exchange->as<Exchange>();
  if (!flow.is_whole() || flow.shares.size() < 2 || exchange.keys.empty()) return;
  std::vector<std::size_t> counts = mapped(flow.shares, &Share::count);
  const Share& fullest = flow.shares[std::ranges::max_element(counts) - counts.begin()];
  std::ranges::sort(counts, std::greater());
  const std::vector<ExprPtr> keys = mapped(exchange.keys, &SortKey::expr);
  // The keys name the exchange's columns, which a second reader of it does not have.
  const Flow as_sent{.columns = shuffle.exchange->output};
  std::map<Row, std::set<int>> by_key;
  for (const Token& token : fullest.tokens) by_key[as_sent.key_of(token, keys)].insert(token.id);
  constexpr std::size_t least_rows = 5;
  if (counts[0] < std::max(3 * counts[1] / 2, least_rows)) return;
  const auto& [key, hot] = *std::ranges::max_element(by_key, {}, [](const auto& entry) { return entry.second.size(); });
  if (hot.size() < least_rows || 2 * hot.size() <= fullest.count) return;

  for (TaskBox& box : receivers) {
    if (box.id != fullest.box) continue;
    box.tone = Tone::bad;
    for (Pile& pile : box.piles) {
      for (Chip& chip : pile.chips) chip.marked = hot.contains(chip.id);
    }
  }
  if (key.front().is_null()) {
    show("Nulls pile up",
         message("Null has a hash like any other key, so all {} null rows of {} land in one task, where they match "
                 "nothing. No other task gets more than {} of that table's rows.",
                 hot.size(), flow.label, counts[1]),
         std::vector<Band>{receivers});
  } else {
    show("One key fills a task",
         message("All {} rows of {} with key {} land in one task, and no other task gets more than {} of that table's "
                 "rows. Left as it is, it holds up the whole stage.",
                 hot.size(), flow.label, value_label(key.front(), keys.front()->type), counts[1]),
         std::vector<Band>{receivers});
  }
  if (board_.still + 2 == board_.scenes.size()) ++board_.still;
}

void Narrator::tell_adaptive_reads(const std::vector<Shuffle>& shuffles, const std::vector<Flow*>& all) {
  const std::vector<ShuffleSlice>& slices = shuffles.front().read->as<StageRead>()->slices;
  Emphasis split{.shows_load = true};
  Emphasis merged{.shows_load = true};
  const auto readers_of = [&](int reducer) {
    return std::ranges::count(slices, reducer, &ShuffleSlice::first_reducer);
  };
  const auto is_plain = [&](const ShuffleSlice& slice) {
    return slice.end_reducer - slice.first_reducer == 1 && readers_of(slice.first_reducer) == 1;
  };
  if (std::ranges::all_of(slices, is_plain) && slices.size() == shuffles.front().flow->shares.size()) return;

  Emphasis written;
  for (const Shuffle& shuffle : shuffles) fade_all(*shuffle.flow, written);
  const Band partitions = set_.band_of(for_drawing(all), written);
  for (const Shuffle& shuffle : shuffles)
    *shuffle.flow = set_.descendant(*shuffle.flow, shuffle.read->output, rows_of(*shuffle.read), Passage::moved);
  Flow& first = *shuffles.front().flow;
  std::map<int, int> parts;
  for (std::size_t task = 0; task < slices.size(); ++task) {
    const ShuffleSlice& slice = slices[task];
    const bool is_split = readers_of(slice.first_reducer) > 1;
    first.shares[task].title = slice_title(slice, is_split ? ++parts[slice.first_reducer] : 0);
    if (!is_plain(slice)) (is_split ? split : merged).tones[first.shares[task].box] = Tone::accent;
  }
  for (const Shuffle& shuffle : shuffles | std::views::drop(1)) share_boxes(*shuffle.flow, first);

  if (!split.tones.empty()) {
    show("AQE splits",
         message("AQE looks at the sizes before any row is fetched. It cuts partition {} among {} tasks, and gives "
                 "each of them all of the other side's rows of that partition.",
                 parts.begin()->first, parts.begin()->second),
         {partitions, set_.band_of(for_drawing(all), split)});
    mark_still();
  }
  if (!merged.tones.empty()) {
    show("AQE merges", "Small neighbouring partitions are not worth a task each, so AQE has one task read several.",
         {partitions, set_.band_of(for_drawing(all), merged)});
  }
}

// `small` is null where an earlier join has broadcast the same rows. Fills `copies`, one in each task of `large`.
void Narrator::tell_broadcast(const Plan& read, Flow* small, Flow& large, Flow& copies) {
  const StageId stage = read.as<StageRead>()->stage;
  const std::vector<ExprPtr>& keys = trace_.stages.at(stage)->as<BroadcastExchange>()->keys;
  for (std::size_t at = 0; at < large.shares.size(); ++at) {
    if (at == executor_boxes_.size()) executor_boxes_.push_back(large.shares[at].box);
    large.shares[at].box = executor_boxes_[at];
    large.shares[at].title = message("Executor {}", at + 1);
  }
  if (small != nullptr) {
    Flow driver{small->label, small->columns, {{set_.new_id(), "Driver", {}, small->count()}}};
    std::vector<Token>& collected = driver.shares.front().tokens;
    for (const Share& share : small->shares) collected.append_range(set_.copy_of(share).tokens);
    collected.resize(std::min(collected.size(), trace_.most_rows));
    Emphasis sent;
    fade_all(*small, sent);
    show("Collect",
         message("The tasks that read {} send its {} to the driver. The rows of {} stay on their executors.",
                 small->label, rows_phrase(small->count()), large.label),
         {set_.band_of(live(), sent), set_.band_of({&driver})});
    if (!keys.empty()) {
      driver.is_hash_table = true;
      std::ranges::stable_sort(collected, {}, [&](const Token& token) { return driver.key_of(token, keys); });
      show("Build a hash table",
           "The driver builds a hash table in its own memory. It finds the rows of a key in one step.",
           {set_.band_of(live(), sent), set_.band_of({&driver})});
    }
    broadcast_rows_ += small->count();
    retire(*small);
    sent_[stage] = std::move(driver);
  }

  const Flow& driver = sent_.at(stage);
  copies = {driver.label, read.output, {}, nullptr, driver.is_hash_table};
  for (std::size_t task = 0; task < large.shares.size(); ++task)
    copies.shares.push_back(set_.copy_of(driver.shares.front()));
  share_boxes(copies, large);
  if (small == nullptr) {
    show("Reuse the broadcast",
         message("This join needs the same rows, columns and key of {} as the last one, so it uses the copy that each "
                 "executor already holds. Nothing is read, collected or sent.",
                 driver.label));
    return mark_still();
  }
  show("Broadcast",
       message("Every executor gets a whole copy of {}, so together they hold {} rows. Not one row of {} has moved.",
               driver.label, copies.count(), large.label),
       {set_.band_of(live()), set_.band_of({&driver})});
  mark_still();
}

}  // namespace joinscope::app

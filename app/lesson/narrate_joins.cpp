#include <algorithm>
#include <ranges>

#include "app/lesson/narrator.h"
#include "model/base/mapped.h"

namespace joinscope::app {
namespace {

const Plan& below_sort(const Plan& plan) { return plan.is<Sort>() ? *plan.input() : plan; }
const Plan& below_sort(Plan&&) = delete;

bool has_null(const Row& key) { return std::ranges::any_of(key, &Value::is_null); }

bool comes_from(const Token& output, const Token& input) { return std::ranges::contains(output.sources, input.id); }

// One task is followed, and no output is there yet.
Emphasis following(const Flow& output, std::size_t task) {
  Emphasis emphasis;
  for (const Share& share : output.shares) {
    emphasis.tones[share.box] = &share == &output.shares[task] ? Tone::accent : Tone::faint;
    for (const Token& token : share.tokens) emphasis.hidden.insert(token.id);
  }
  return emphasis;
}

// Shows the output that `input` is a part of, and returns how many rows that adds.
std::size_t emit(const Share& output, const Token& input, Emphasis& emphasis) {
  std::size_t rows = 0;
  for (const Token& token : output.tokens) rows += comes_from(token, input) ? emphasis.hidden.erase(token.id) : 0;
  return rows;
}

// The pairs that a join tests: those with equal keys, which is all of them where there is no key.
std::size_t candidate_pairs(const Flow& first, const Flow& second, const Join& join, Side first_side) {
  std::size_t pairs = 0;
  for (const auto& [ours, theirs] : std::views::zip(first.shares, second.shares)) {
    if (join.left_keys.empty()) {
      pairs += ours.count * theirs.count;
      continue;
    }
    for (const Token& row : ours.tokens) {
      const Row key = first.key_of(row, join.keys(first_side));
      pairs += std::ranges::count_if(theirs.tokens, [&](const Token& one) {
        return !has_null(key) && second.key_of(one, join.keys(other(first_side))) == key;
      });
    }
  }
  return pairs;
}

}  // namespace

// The streamed side, and the copies of the other.
std::pair<Flow*, Flow*> Narrator::meet_by_broadcast(const Plan& plan) {
  const Side build = *plan.as<Join>()->build();
  const Plan& read = *plan.input(build);
  std::vector<const Plan*> inputs{plan.input(other(build)).get()};
  if (!sent_.contains(read.as<StageRead>()->stage)) inputs.push_back(source_of(*read.as<StageRead>()).input().get());
  // Only after AQE's switch have both been shuffled, and then at the same time.
  const bool together = std::ranges::all_of(inputs, [](const Plan* input) { return input->is<StageRead>(); }) &&
                        inputs.front()->as<StageRead>()->local;
  std::vector<Flow*> flows = together ? gather(inputs) : std::vector{&tell(*inputs.front())};
  // The streamed side may itself have broadcast these rows by now.
  if (!together && !sent_.contains(read.as<StageRead>()->stage)) flows.push_back(&tell(*inputs.back()));
  Flow& copies = live_.emplace_back();
  tell_broadcast(read, flows.size() > 1 ? flows.back() : nullptr, *flows.front(), copies);
  return {flows.front(), &copies};
}

// The left side and the right; for a hash join, the streamed side and the built one.
std::pair<Flow*, Flow*> Narrator::meet_by_key(const Plan& plan) {
  const Join& join = *plan.as<Join>();
  const std::vector<const Plan*> inputs = mapped(plan.inputs, [](const PlanPtr& input) { return &below_sort(*input); });
  const std::vector<Flow*> flows = gather(inputs);
  if (join.strategy() == JoinStrategy::cartesian) return {flows[0], flows[1]};
  if (std::ranges::none_of(inputs, [](const Plan* input) { return input->is<StageRead>(); })) {
    share_boxes(*flows[1], *flows[0]);
    show(
        "Line up",
        message(
            "Both {} and {} are already divided by the same hash of the key. One task reads the same part of each, and "
            "nothing is shuffled.",
            flows[0]->label, flows[1]->label));
    mark_still();
  }
  if (join.strategy() == JoinStrategy::shuffled_hash) {
    const Side build = *join.build();
    Flow& built = *flows[std::to_underlying(build)];
    built.is_hash_table = true;
    for (Share& share : built.shares)
      std::ranges::stable_sort(share.tokens, {}, [&](const Token& row) { return built.key_of(row, join.keys(build)); });
    show("Build hash tables",
         message("Each task builds a hash table of its partition of {}, which must fit in its memory. The rows of {} "
                 "are not sorted.",
                 built.label, flows[std::to_underlying(other(build))]->label),
         std::vector<Band>{set_.band_of({flows[0], flows[1]})});
    mark_still();
    return {flows[std::to_underlying(other(build))], &built};
  }
  std::vector<Message> sorted;
  for (const auto& [input, flow] : std::views::zip(plan.inputs, flows)) {
    if (!input->is<Sort>()) continue;
    *flow = set_.descendant(*flow, input->output, rows_of(*input), Passage::in_place);
    sorted.push_back(flow->label);
  }
  // Where one side is in order already, as in a chain of joins, the other's sort is not worth a step.
  if (sorted.size() == 2) {
    show("Sort", "Each task sorts both of its inputs by the key, so that equal keys lie together.",
         std::vector<Band>{set_.band_of({flows[0], flows[1]}, {.shows_load = true})});
  }
  return {flows[0], flows[1]};
}

Flow& Narrator::tell_join(const Plan& plan) {
  const Join& join = *plan.as<Join>();
  const auto [first, second] = broadcasts_a_side(join.strategy()) ? meet_by_broadcast(plan) : meet_by_key(plan);
  const bool merges = join.strategy() == JoinStrategy::sort_merge;
  const Side first_side = merges || !join.build() ? Side::left : other(*join.build());
  Meeting meeting{join, first_side, *first, *second, set_.flow_of("output", plan.output, rows_of(plan))};
  Flow& output = meeting.output;
  output.shuffled_by = first->shuffled_by;
  const bool lines_up = output.shares.size() == first->shares.size() && first->shares.size() == second->shares.size();
  if (lines_up) {
    share_boxes(output, *first);
    for (std::size_t task = 0; task < output.shares.size(); ++task) {
      for (Token& token : output.shares[task].tokens) {
        for (const Flow* input : {first, second}) {
          if (const Token* origin = find_origin(*input, input->shares[task], output, token))
            token.sources.push_back(origin->id);
        }
      }
    }
    keep_order(output, *first);
  }

  const bool is_whole = lines_up && first->is_whole() && second->is_whole() && output.is_whole();
  if (is_whole && first->count() > 0 && !tests_existence(join.type) && std::exchange(close_up_, false))
    merges ? follow_merge(meeting) : follow_probes(meeting);
  const Message rows = rows_phrase(output.count());
  if (lines_up && (join.left_keys.empty() || (join.condition && is_whole))) {
    show_meeting(meeting, "Join",
                 message("The tasks test the condition on {} pairs of rows in all, and put out {}.",
                         candidate_pairs(*first, *second, join, first_side), rows),
                 {});
  } else if (merges) {
    show_meeting(meeting, "Join",
                 message("Each task merges its two sorted lists in one pass, which gives {} in all.", rows), {});
  } else if (!join.left_keys.empty()) {
    show_meeting(meeting, "Join",
                 message("Each task looks up every one of its rows in the hash table, which gives {} in all.", rows),
                 {});
  } else {
    show_meeting(meeting, "Join",
                 message("Every row is tested against every row of the other side, which gives {}.", rows), {});
  }
  output.label = message("{} + {}", first->label, second->label);
  *first = std::move(output);
  retire(*second);
  return *first;
}

void Narrator::show_meeting(const Meeting& meeting, Message title, Message caption, const Emphasis& emphasis) {
  Band band = set_.band_of({&meeting.first, &meeting.second, &meeting.output}, emphasis);
  // The task that is followed has the stage to itself.
  std::erase_if(band, [](const TaskBox& box) { return box.tone == Tone::faint; });
  show(std::move(title), std::move(caption), std::vector<Band>{std::move(band)});
}

void Narrator::follow_merge(const Meeting& meeting) {
  const auto& [join, side, left, right, output] = meeting;
  const std::vector<std::size_t> sizes = mapped(right.shares, &Share::count);
  const auto task = static_cast<std::size_t>(std::ranges::max_element(sizes) - sizes.begin());
  Emphasis emphasis = following(output, task);
  std::span<const Token> lefts(left.shares[task].tokens);
  std::span<const Token> rights(right.shares[task].tokens);
  const auto left_key = [&](const Token& token) { return meeting.first.key_of(token, meeting.join.left_keys); };
  const auto right_key = [&](const Token& token) { return meeting.second.key_of(token, meeting.join.right_keys); };
  // Marks the rows that have the first row's key, and moves past them.
  const auto pass = [&](std::span<const Token>& rows, const auto& key_of) {
    std::size_t emitted = 0;
    for (const Row key = key_of(rows.front()); !rows.empty() && key_of(rows.front()) == key; rows = rows.subspan(1)) {
      emphasis.marked.insert(rows.front().id);
      emitted += emit(meeting.output.shares[task], rows.front(), emphasis);
    }
    return emitted;
  };
  if (lefts.empty() || rights.empty()) return;
  emphasis.marked = {lefts.front().id, rights.front().id};
  show_meeting(meeting, "Two cursors", "Follow one task. It puts a cursor on the first row of each sorted list.",
               emphasis);
  while (!lefts.empty() && !rights.empty()) {
    const Row ours = left_key(lefts.front());
    const Row theirs = right_key(rights.front());
    const std::string our_label = value_label(ours.front(), join.left_keys.front()->type);
    const std::string their_label = value_label(theirs.front(), join.right_keys.front()->type);
    const bool matches = ours == theirs && !has_null(ours);
    const bool left_moves = matches || ours <= theirs;
    const std::span<const Token> lefts_before = lefts;
    const std::span<const Token> rights_before = rights;
    const Comparison compared{lefts.front().id, rights.front().id, matches};
    emphasis.marked.clear();
    std::size_t emitted = left_moves ? pass(lefts, left_key) : 0;
    if (matches || !left_moves) emitted += pass(rights, right_key);
    const std::set<int> passed = emphasis.marked;
    emphasis.marked.insert({compared.from, compared.to});
    show_meeting(meeting, "Merge",
                 matches
                     ? message("Both cursors are on key {}. Its rows are paired, which puts out {}, and both cursors "
                               "move on.",
                               our_label, rows_phrase(emitted))
                     : message("Key {} comes before key {}, so it has no match. Only the cursor on {} moves on.",
                               left_moves ? our_label : their_label, left_moves ? their_label : our_label,
                               left_moves ? left.label : right.label),
                 emphasis);
    std::vector<Comparison>& lines = board_.scenes.back().comparisons;
    if (!matches) lines.push_back(compared);
    for (const Token& one : lefts_before.first(lefts_before.size() - lefts.size())) {
      for (const Token& match : rights_before.first(rights_before.size() - rights.size()))
        lines.push_back({one.id, match.id, true});
    }
    emphasis.faded.insert_range(passed);
  }
}

void Narrator::follow_probes(const Meeting& meeting) {
  constexpr std::size_t most_rows = 3;
  const auto& [join, side, streamed, built, output] = meeting;
  const std::vector<std::size_t> sizes = mapped(streamed.shares, &Share::count);
  const auto task = static_cast<std::size_t>(std::ranges::max_element(sizes) - sizes.begin());
  Emphasis emphasis = following(output, task);
  std::size_t tested = 0;
  for (const Token& row : streamed.shares[task].tokens | std::views::take(most_rows)) {
    const Row key = streamed.key_of(row, join.keys(side));
    emphasis.marked = {row.id};
    std::vector<Comparison> comparisons;
    for (const Token& candidate : built.shares[task].tokens) {
      if (has_null(key) || built.key_of(candidate, join.keys(other(side))) != key) continue;
      const bool matches = std::ranges::any_of(output.shares[task].tokens, [&](const Token& pair) {
        return comes_from(pair, row) && comes_from(pair, candidate);
      });
      comparisons.push_back({row.id, candidate.id, matches});
      if (matches) emphasis.marked.insert(candidate.id);
    }
    tested += comparisons.size();
    const Message emitted = rows_phrase(emit(output.shares[task], row, emphasis));
    if (key.empty()) {
      show_meeting(meeting, "Compare with every row",
                   message("There is no key to look up, so this row is tested against all {} rows of {}, and puts out "
                           "{}. Tests so far: {}.",
                           comparisons.size(), built.label, emitted, tested),
                   emphasis);
    } else {
      const std::string label = value_label(key.front(), join.keys(side).front()->type);
      show_meeting(
          meeting, "Probe",
          comparisons.empty() ? message("This row looks up key {}, and the hash table does not have it.", label)
          : join.condition
              ? message("This row looks up key {} and finds {}. It is tested against no others, and puts out {}. Tests "
                        "so far: {}.",
                        label, rows_phrase(comparisons.size()), emitted, tested)
              : message("This row looks up key {} in the hash table, and puts out {}. It looks at no other key.", label,
                        emitted),
          emphasis);
    }
    board_.scenes.back().comparisons = std::move(comparisons);
    if (tested > 0 && join.condition && emphasis.faded.empty()) mark_still();
    emphasis.faded.insert(row.id);
  }
}

}  // namespace joinscope::app

#pragma once

#include <cstddef>
#include <list>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "app/lesson/stage_set.h"

namespace joinscope::app {

// Walks a traced plan from its scans to its result, and makes a scene of whatever happens to the rows on the way.
class Narrator {
 public:
  Narrator(const exec::Trace& trace, RowFace face, bool close_up)
      : trace_(trace), set_(std::move(face)), close_up_(close_up) {}

  Storyboard tell_all(const std::string& moral);

 private:
  // The two inputs of a join, in the tasks that join them, and what comes out.
  struct Meeting {
    const Join& join;
    Side first_side;  // the streamed side of a hash join or a loop, and the left of a merge
    Flow& first;
    Flow& second;
    Flow output;
  };

  // narrator.cpp: what happens within a task.
  void tell_reading();
  void lay_out_leaves(const Plan& plan, std::set<StageId>& seen);
  Flow& leaf(const Plan& plan);
  Flow& tell(const Plan& plan);
  void tell_in_place(const Plan& plan, Flow& flow);
  void tell_aggregate(const Plan& plan, Flow& flow);
  Flow& tell_union(const Plan& plan);

  // narrate_exchanges.cpp: rows that travel.
  struct Shuffle {
    const Plan* read;
    const Plan* exchange;
    Flow* flow;
  };
  std::vector<Flow*> gather(const std::vector<const Plan*>& inputs);
  Flow& written_by(const StageRead& read);
  void tell_shuffles(const std::vector<Shuffle>& shuffles, const std::vector<Flow*>& all);
  void tell_pile_up(const Shuffle& shuffle, Band receivers);
  void tell_adaptive_reads(const std::vector<Shuffle>& shuffles, const std::vector<Flow*>& all);
  void tell_broadcast(const Plan& read, Flow* small, Flow& large, Flow& copies);

  // narrate_joins.cpp
  Flow& tell_join(const Plan& plan);
  std::pair<Flow*, Flow*> meet_by_broadcast(const Plan& plan);
  std::pair<Flow*, Flow*> meet_by_key(const Plan& plan);
  void follow_merge(const Meeting& meeting);
  void follow_probes(const Meeting& meeting);
  void show_meeting(const Meeting& meeting, Message title, Message caption, const Emphasis& emphasis);

  const exec::TracedRows& rows_of(const Plan& plan) const { return trace_.nodes.at(&plan); }
  const Plan& source_of(const StageRead& read) const { return *trace_.stages.at(read.stage); }
  std::vector<const Flow*> live(const std::vector<Flow*>& except = {}) const;
  void retire(const Flow& flow);
  void show(Message title, Message caption, std::vector<Band> bands);
  void show(Message title, Message caption, const Emphasis& emphasis = {});
  void mark_still();  // the last scene

  const exec::Trace& trace_;
  StageSet set_;
  bool close_up_;
  std::list<Flow> live_;             // rows that wait for their next operator
  std::map<StageId, Flow> sent_;     // what each exchange was given, for a second reader
  std::vector<int> executor_boxes_;  // which all broadcast joins share
  int scan_tasks_ = 0;
  std::size_t shuffled_rows_ = 0;
  std::size_t broadcast_rows_ = 0;
  Storyboard board_;
};

}  // namespace joinscope::app

#include "solver/analysis/tune/search.hpp"

#include <algorithm>
#include <utility>

#include "solver/analysis/tune/moves.hpp"
#include "solver/base/input_error.hpp"

namespace vlasta::inline analysis {
namespace {

constexpr double share_for_descent = 0.7;
constexpr double hopeless_ratio = 1.5;
constexpr int most_duel_rounds = 3;
constexpr int most_final_rounds = 9;
constexpr std::size_t most_finalists = 3;
/// Smaller gains are not worth a key that ties the config to one machine.
constexpr double least_gain_to_move = 0.01;
constexpr double least_gain_to_write = 0.02;

class Search {
 public:
  Search(Bench& bench, double budget, const OnTrial& on_trial)
      : bench_(bench),
        on_trial_(on_trial),
        budget_(budget),
        window_(std::clamp(budget / 250, 0.01, 2.0)) {}

  Tuning run(const Settings& asked) {
    // GPUs must be looked for before any workers start.
    const Capacity capacity = bench_.capacity();
    // Unlike `candidate_for`, `foresee` and `time` let out the reason why `asked` cannot run.
    bench_.foresee(asked);
    baseline_ = candidate_for(Settings());
    if (baseline_ == nullptr) baseline_ = &time(asked);
    leader_ = baseline_;
    if (known(asked) == nullptr && has_time_for(baseline_->trial_seconds, budget_)) {
      time(asked, hopeless_step());
    }
    if (Candidate* users = known(asked)) challenge(*users);

    // A second fruitless pass gives each near miss another trial.
    bool tried_all = false;
    for (int fruitless = 0; fruitless < 2 && can_descend();) {
      const Candidate* before = leader_;
      tried_all = pass(capacity) || tried_all;
      fruitless = leader_ == before ? fruitless + 1 : 0;
    }
    Tuning tuning = hold_final();
    tuning.ran_out_of_time = !tried_all;
    return tuning;
  }

 private:
  bool has_time_for(double seconds, double deadline) {
    return bench_.now() + 1.2 * seconds < deadline;
  }
  bool can_descend() { return has_time_for(leader_->trial_seconds, share_for_descent * budget_); }

  /// Slower than bad luck would make the leader.
  double hopeless_step() const {
    if (leader_ == nullptr) return INFINITY;
    return leader_->recent() * std::max(hopeless_ratio, std::exp(3 * noise_of(candidates_)));
  }

  Candidate* find(const Settings& settings, const Settings& resolved) {
    const auto found = std::ranges::find(candidates_, resolved, &Candidate::resolved);
    if (found == candidates_.end()) return nullptr;
    if (settings.changes().size() < found->settings.changes().size()) found->settings = settings;
    return &*found;
  }

  /// The candidate that `settings` come to, if it has had a trial.
  Candidate* known(const Settings& settings) {
    const auto tried = std::ranges::find(tried_, settings, &Tried::first);
    if (tried != tried_.end()) return tried->second;
    const std::optional<Settings> resolved = bench_.foresee(settings);
    return resolved ? find(settings, *resolved) : nullptr;
  }

  Trial run_trial(const Settings& settings, double slowest_step, double& seconds) {
    const double start = bench_.now();
    Trial trial = bench_.time(settings, {window_, slowest_step, budget_});
    const double end = bench_.now();
    on_trial_(settings, trial, end);
    seconds = end - start;
    return trial;
  }

  static void note(Candidate& candidate, const Trial& trial) {
    candidate.seconds_per_step.push_back(trial.seconds_per_step);
    candidate.cut_short = candidate.cut_short && trial.cut_short;
  }

  Candidate& time(const Settings& settings, double slowest_step = INFINITY) {
    double seconds = 0;
    const Trial trial = run_trial(settings, slowest_step, seconds);
    Candidate* candidate = find(settings, trial.resolved);
    if (candidate == nullptr) {
      candidate = &candidates_.emplace_back(Candidate{settings, trial.resolved, {}});
    }
    note(*candidate, trial);
    candidate->trial_seconds = seconds;
    tried_.emplace_back(settings, candidate);
    return *candidate;
  }

  /// Times `settings` if they are new, or lost one trial narrowly. Null if they cannot run.
  Candidate* candidate_for(const Settings& settings) {
    if (std::ranges::count(refused_, settings) > 0) return nullptr;
    try {
      Candidate* candidate = known(settings);
      const bool wants_trial = candidate == nullptr || (candidate->seconds_per_step.size() == 1 &&
                                                        candidate->typical() < hopeless_step());
      return wants_trial ? &time(settings, hopeless_step()) : candidate;
    } catch (const InputError&) {
      refused_.push_back(settings);
      return nullptr;
    }
  }

  /// Times each once more, if all fit before `deadline`. A round counts only as a whole.
  bool play_round(const std::vector<Candidate*>& players, double deadline) {
    double seconds = 0;
    for (const Candidate* player : players) seconds += player->trial_seconds;
    if (!has_time_for(seconds, deadline)) return false;
    std::vector<Trial> trials;
    for (Candidate* player : players) {
      trials.push_back(run_trial(player->settings, INFINITY, player->trial_seconds));
      if (trials.back().cut_short) return false;
    }
    for (std::size_t index = 0; index < players.size(); ++index) {
      note(*players[index], trials[index]);
    }
    return true;
  }

  /// A rival that looks faster is timed in turns with the leader until the difference is plain.
  void challenge(Candidate& rival) {
    if (&rival == leader_ || rival.cut_short || rival.recent() >= leader_->recent()) return;
    Gain gain = gain_over(rival, *leader_, 1, noise_of(candidates_));
    for (int rounds = 1; rounds <= most_duel_rounds; ++rounds) {
      if (!play_round({leader_, &rival}, share_for_descent * budget_)) break;
      gain = gain_over(rival, *leader_, rounds, noise_of(candidates_));
      if (gain.exceeds(2, least_gain_to_move) || gain.reversed().exceeds(0.5, 0)) break;
    }
    if (gain.exceeds(0.5, least_gain_to_move)) leader_ = &rival;
  }

  /// Whether there was time for every move.
  bool pass(const Capacity& capacity) {
    for (const Move move : moves()) {
      for (const Settings& settings : move(*leader_, capacity)) {
        if (!can_descend()) return false;
        if (Candidate* rival = candidate_for(settings)) challenge(*rival);
      }
    }
    return true;
  }

  /// The baseline, the leader, and the closest of the others.
  std::vector<Candidate*> finalists() {
    std::vector<Candidate*> others;
    for (Candidate& candidate : candidates_) {
      if (&candidate != baseline_ && &candidate != leader_ && !candidate.cut_short &&
          candidate.typical() < (1 + least_gain_to_move) * leader_->typical()) {
        others.push_back(&candidate);
      }
    }
    std::ranges::stable_sort(others, {}, &Candidate::typical);
    if (leader_ != baseline_) others.insert(others.begin(), leader_);
    others.resize(std::min(others.size(), most_finalists - 1));
    others.insert(others.begin(), baseline_);
    return others;
  }

  /// The descent favours the lucky, so only fresh trials decide, where there is time for any.
  Tuning hold_final() {
    const std::vector<Candidate*> players = finalists();
    int rounds = 0;
    while (players.size() > 1 && rounds < most_final_rounds && play_round(players, budget_)) {
      ++rounds;
    }
    Tuning tuning{candidates_, *baseline_, *baseline_};
    for (const Candidate* player : players) {
      const Gain gain = gain_over(*player, *baseline_, std::max(rounds, 1), noise_of(candidates_));
      if (!baseline_->cut_short &&
          gain.exceeds(2, std::max(least_gain_to_write, std::log(tuning.speedup)))) {
        tuning.chosen = *player;
        tuning.speedup = std::exp(gain.size);
      }
    }
    std::ranges::stable_sort(tuning.ranked, {}, &Candidate::typical);
    return tuning;
  }

  using Tried = std::pair<Settings, Candidate*>;

  Bench& bench_;
  const OnTrial& on_trial_;
  double budget_;
  double window_;
  Candidates candidates_;
  std::vector<Tried> tried_;
  std::vector<Settings> refused_;
  Candidate* baseline_ = nullptr;
  Candidate* leader_ = nullptr;
};

}  // namespace

Tuning search(Bench& bench, const Settings& asked, double budget_seconds, const OnTrial& on_trial) {
  return Search(bench, budget_seconds, on_trial).run(asked);
}

}  // namespace vlasta::inline analysis

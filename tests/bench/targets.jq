# Turns the figures of tests/bench/run into a table beside their targets. Each is an upper bound,
# unless it says "at least".

def quick: [
  ["cpu_vs_colyseus", 0.75],
  ["cpu_vs_colyseus_flat_out", 1],
  ["node_cpu_vs_floor", 1.5],
  ["memory_vs_floor", 2],
  ["ack_p99_vs_floor", 3],
  ["physics_vs_rapier", 0.2]
];

def rest: [
  ["scale.fast.result_p99_ms", 100],
  ["scale.many.result_p99_ms", 100],
  ["scale.cpu_growth", 1.2],
  ["scale.memory_growth", 1.2],
  ["neighbours.ack_p99_vs_allowed", 1],
  ["neighbours.result_p99_vs_allowed", 1],
  ["neighbours.order_changes", 0],
  ["distant.all_paired_s", 60],
  ["distant.takeovers_for_players_s", 3],
  ["distant.takeovers_by_sweep_s", 3],
  ["distant.sign_ins_per_second", 500, "at least"],
  ["distant.ratings_per_second", 500, "at least"],
  (("overload.distant", "overload.near") as $run
    | [$run + ".completed_share", 0.8, "at least"],
      [$run + ".slowest_refusal_ms", 1000],
      [$run + ".live_timeouts", 0],
      [$run + ".join_after_vs_before", 2]),
  ["delta_bytes", 284],
  ["rules.tactics_vs_classic", 5],
  ["rules.eight_seats_vs_two", 5],
  ["rules.check_4000_vs_400", 10],
  ["self_play.speed_vs_last_release", 3, "at least"],
  ["verify.verify_time_ratio", 11],
  ["verify.verify_memory_ratio", 1.2],
  ["growth.append_ratio", 2],
  ["growth.rejoin_ratio", 2],
  ["growth.list_ratio", 2]
];

def parked: [
  ["parked.matches", 1000000, "at least"],
  ["parked.memory_ratio", 1.05],
  ["parked.idle_cpu_ratio", 1.05],
  ["parked.turn_cpu_ratio", 1.05],
  ["parked.wake_time_ratio", 2],
  ["parked.wake_cpu_ratio", 2],
  ["parked.deadlines.matches", 10000, "at least"],
  ["parked.deadlines.served_s", 60],
  ["parked.deadlines.not_once", 0],
  ["parked.deadlines.result_p99_ms", 100]
];

def pad($width): tostring | . + " " * ([$width - length, 1] | max);

. as $figures
| {quick: quick, parked: parked, all: (quick + rest + parked)}[$part][] as [$key, $bound, $sense]
| ($figures | getpath($key | split(".")) // error("there is no figure called \($key)")) as $figure
| ($key | pad(42)) + ($figure * 100 | round / 100 | pad(10)) + ("\($sense // "at most") \($bound)" | pad(18))
  + if (if $sense then $figure >= $bound else $figure <= $bound end) then "met" else "MISSED" end

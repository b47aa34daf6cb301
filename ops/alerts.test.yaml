# For `promtool test rules`: each alert fires on its own series, and none on the healthy ones at the end.
rule_files: [alerts.yaml]
tests:
  - interval: 1m
    input_series:
      - { series: 'up{job="carom",instance="a"}', values: 0x20 }
    promql_expr_test:
      - expr: count(ALERTS{alertname="CaromNodeDown", alertstate="firing"})
        eval_time: 15m
        exp_samples: [{ value: 1 }]
  - interval: 1m
    input_series:
      - { series: 'carom_ready{job="carom",instance="a"}', values: 0x20 }
    promql_expr_test:
      - expr: count(ALERTS{alertname="CaromNodeNotReady", alertstate="firing"})
        eval_time: 15m
        exp_samples: [{ value: 1 }]
  - interval: 1m
    input_series:
      - { series: 'carom_pool_stalled{job="carom",instance="a"}', values: 0x10 1 0 1 0 1 0 }
    promql_expr_test:
      - expr: count(ALERTS{alertname="CaromPoolStalled", alertstate="firing"})
        eval_time: 15m
        exp_samples: [{ value: 1 }]
  - interval: 1m
    input_series:
      - { series: 'carom_result_seconds_bucket{job="carom",instance="a",le="0.1"}', values: 0+950x20 }
      - { series: 'carom_result_seconds_count{job="carom",instance="a"}', values: 0+1000x20 }
    promql_expr_test:
      - expr: count(ALERTS{alertname="CaromResultsLate", alertstate="firing"})
        eval_time: 15m
        exp_samples: [{ value: 1 }]
  - interval: 1m
    input_series:
      - { series: 'carom_matches{job="carom",instance="a"}', values: 95x20 }
      - { series: 'carom_max_matches{job="carom",instance="a"}', values: 100x20 }
      - { series: 'carom_max_matches{job="carom",instance="b"}', values: 100x20 }
    promql_expr_test:
      - expr: count(ALERTS{alertname="CaromNearlyFull", alertstate="firing"})
        eval_time: 15m
        exp_samples: [{ value: 1 }]
  - interval: 1m
    input_series:
      - { series: 'carom_turned_away_total{instance="a",limit="requests"}', values: 0+600x20 }
    promql_expr_test:
      - expr: count(ALERTS{alertname="CaromTurningAway", alertstate="firing"})
        eval_time: 15m
        exp_samples: [{ value: 1 }]
  - interval: 1m
    input_series:
      - { series: 'process_open_fds{job="carom",instance="a"}', values: 900x20 }
      - { series: 'process_max_fds{job="carom",instance="a"}', values: 1000x20 }
    promql_expr_test:
      - expr: count(ALERTS{alertname="CaromOutOfFiles", alertstate="firing"})
        eval_time: 15m
        exp_samples: [{ value: 1 }]
  - interval: 1m
    input_series:
      - { series: 'carom_matches_fenced_total{job="carom",instance="a"}', values: 0x10 40x10 }
    promql_expr_test:
      - expr: count(ALERTS{alertname="CaromLeasesLapsing", alertstate="firing"})
        eval_time: 15m
        exp_samples: [{ value: 1 }]
  - interval: 1m
    input_series:
      - { series: 'carom_strikes_total{job="carom",instance="a"}', values: 0x10 1x10 }
    promql_expr_test:
      - expr: count(ALERTS{alertname="CaromMatchBroke", alertstate="firing"})
        eval_time: 15m
        exp_samples: [{ value: 1 }]
  - interval: 1m
    input_series:
      - { series: 'carom_unreachable_nodes{job="carom",instance="a"}', values: 1x20 }
    promql_expr_test:
      - expr: count(ALERTS{alertname="CaromNodeUnreachable", alertstate="firing"})
        eval_time: 15m
        exp_samples: [{ value: 1 }]
  - interval: 1m
    input_series:
      - { series: 'carom_ratings_failing{job="carom",instance="a"}', values: 1x20 }
    promql_expr_test:
      - expr: count(ALERTS{alertname="CaromRatingsFailing", alertstate="firing"})
        eval_time: 15m
        exp_samples: [{ value: 1 }]
  - interval: 1m
    input_series:
      - { series: 'carom_rating_failures_total{job="carom",instance="a"}', values: 0+240x20 }
    promql_expr_test:
      - expr: count(ALERTS{alertname="CaromRatingsFailing", alertstate="firing"})
        eval_time: 15m
        exp_samples: [{ value: 1 }]
  - interval: 1m
    input_series:
      - { series: 'carom_webhooks_failing{job="carom",instance="a"}', values: 3x20 }
    promql_expr_test:
      - expr: count(ALERTS{alertname="CaromWebhooksFailing", alertstate="firing"})
        eval_time: 15m
        exp_samples: [{ value: 1 }]
  - interval: 1m
    input_series:
      - { series: 'carom_mismatches_total{job="carom",instance="a"}', values: 0+5x20 }
    promql_expr_test:
      - expr: count(ALERTS{alertname="CaromViewMismatches", alertstate="firing"})
        eval_time: 15m
        exp_samples: [{ value: 1 }]
  - interval: 1m
    input_series:
      - { series: 'carom_shed_total{instance="a",class="joining"}', values: 0+600x20 }
    promql_expr_test:
      - expr: count(ALERTS{alertname="CaromShedding", alertstate="firing"})
        eval_time: 15m
        exp_samples: [{ value: 1 }]
  - interval: 1m
    input_series:
      - { series: 'carom_pool_waiting{instance="a",class="play"}', values: 0x10 40x10 }
    promql_expr_test:
      - expr: count(ALERTS{alertname="CaromPlayWaits", alertstate="firing"})
        eval_time: 15m
        exp_samples: [{ value: 1 }]
  - interval: 1m
    input_series:
      - { series: 'carom_compute_wait_seconds_bucket{instance="a",le="0.5"}', values: 0+800x20 }
      - { series: 'carom_compute_wait_seconds_count{instance="a"}', values: 0+1000x20 }
    promql_expr_test:
      - expr: count(ALERTS{alertname="CaromComputeWaits", alertstate="firing"})
        eval_time: 15m
        exp_samples: [{ value: 1 }]
  - interval: 1m
    input_series:
      - { series: 'up{job="carom",instance="a"}', values: 1x20 }
      - { series: 'carom_shed_total{instance="a",class="joining"}', values: 0x12 200x7 }
      - { series: 'carom_pool_waiting{instance="a",class="play"}', values: 0x13 300 0x5 }
      - { series: 'carom_pool_waiting{instance="a",class="other"}', values: 5x20 }
      - { series: 'carom_compute_wait_seconds_bucket{instance="a",le="0.5"}', values: 0+950x20 }
      - { series: 'carom_compute_wait_seconds_count{instance="a"}', values: 0+1000x20 }
      - { series: 'carom_ready{job="carom",instance="a"}', values: 1x20 }
      - { series: 'carom_pool_stalled{job="carom",instance="a"}', values: 0x12 1 0x6 }
      - { series: 'carom_result_seconds_bucket{job="carom",instance="a",le="0.1"}', values: 0+995x20 }
      - { series: 'carom_result_seconds_count{job="carom",instance="a"}', values: 0+1000x20 }
      - { series: 'carom_matches{job="carom",instance="a"}', values: 80x20 }
      - { series: 'carom_max_matches{job="carom",instance="a"}', values: 100x20 }
      - { series: 'carom_max_matches{job="carom",instance="b"}', values: 100x20 }
      - { series: 'carom_turned_away_total{instance="a",limit="requests"}', values: 0+6x20 }
      - { series: 'process_open_fds{job="carom",instance="a"}', values: 500x20 }
      - { series: 'process_max_fds{job="carom",instance="a"}', values: 1000x20 }
      - { series: 'carom_matches_fenced_total{job="carom",instance="a"}', values: 40x20 }
      - { series: 'carom_strikes_total{job="carom",instance="a"}', values: 1x20 }
      - { series: 'carom_unreachable_nodes{job="carom",instance="a"}', values: 0x20 }
      - { series: 'carom_ratings_failing{job="carom",instance="a"}', values: 0x5 1x2 0x11 }
      - { series: 'carom_rating_failures_total{job="carom",instance="a"}', values: 0x12 2x7 }
      - { series: 'carom_webhooks_failing{job="carom",instance="a"}', values: 0x5 5x2 0x11 }
      - { series: 'carom_mismatches_total{job="carom",instance="a"}', values: 0x10 1x10 }
    promql_expr_test:
      - { expr: ALERTS, eval_time: 15m, exp_samples: [] }

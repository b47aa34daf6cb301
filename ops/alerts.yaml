# Prometheus alert rules. They expect the nodes to be scraped as job="carom".
groups:
  - name: carom
    rules:
      - alert: CaromNodeDown
        expr: up{job="carom"} == 0
        for: 1m
        labels: { severity: warning }
        annotations:
          summary: A node does not answer. The others adopt its matches if they have room.
      - alert: CaromNodeNotReady
        expr: carom_ready == 0
        for: 30s
        labels: { severity: critical }
        annotations:
          summary: A node cannot store entries or answer requests. Its /readyz says which. Look at Postgres.
      - alert: CaromPoolStalled
        expr: avg_over_time(carom_pool_stalled[5m]) > 0.25
        labels: { severity: critical }
        annotations:
          summary: Sign-ins and joins keep getting no answer from Postgres. Look for locks, and at max_connections.
      - alert: CaromShedding
        expr: sum by (class) (rate(carom_shed_total{class!="play"}[5m])) > 1
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: Work of this class gets 503 for lack of time on Postgres. Add a node, or raise pool_size if Postgres has room.
      - alert: CaromPlayWaits
        expr: min_over_time(carom_pool_waiting{class="play"}[2m]) > 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: Joins and takeovers keep waiting for a connection to Postgres. Look at its load, and at pool_size.
      - alert: CaromComputeWaits
        expr: >-
          rate(carom_compute_wait_seconds_bucket{le="0.5"}[5m])
          / ignoring (le) rate(carom_compute_wait_seconds_count[5m]) < 0.9
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: Long steps, previews, bots and replays wait for a thread. carom_compute_seconds_total names the costly ruleset.
      - alert: CaromResultsLate
        expr: >-
          rate(carom_result_seconds_bucket{le="0.1"}[5m])
          / ignoring (le) rate(carom_result_seconds_count[5m]) < 0.99
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: Over 1% of results miss their 100 ms. Compare commit time and CPU.
      - alert: CaromNearlyFull
        expr: >-
          sum(carom_matches) > 0.9 * (sum(carom_max_matches)
          - (max(carom_max_matches) and count(carom_max_matches) > 1 or vector(0)))
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: The nodes are nearly full, or would be if one died. Add one.
      - alert: CaromTurningAway
        expr: sum(rate(carom_turned_away_total{limit!="send_queue"}[5m])) > 1
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: A limit keeps players out. If a proxy is in front, is it in trusted_proxies?
      - alert: CaromOutOfFiles
        expr: process_open_fds{job="carom"} > 0.8 * process_max_fds
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: A node is near its limit on open files.
      - alert: CaromLeasesLapsing
        expr: increase(carom_matches_fenced_total[10m]) > 0
        labels: { severity: warning }
        annotations:
          summary: A running node lost matches to another. It stood still, or lost Postgres, for over 3 s.
      - alert: CaromMatchBroke
        expr: increase(carom_strikes_total[10m]) > 0
        labels: { severity: critical }
        annotations:
          summary: A match panicked, could not be stored or did not replay. The log of the node names it.
      - alert: CaromNodeUnreachable
        expr: max(carom_unreachable_nodes) > 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: A node is not at the address that it advertises, so joins fail. The nodes' logs name it.
      - alert: CaromRatingsFailing
        expr: max(carom_ratings_failing) > 0 or sum(rate(carom_rating_failures_total[5m])) > 1
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: A match cannot be rated, and its webhook waits too. The nodes' logs name it and the cause.
      - alert: CaromWebhooksFailing
        expr: max(carom_webhooks_failing) > 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: Your backend does not accept webhooks, and they are piling up. The nodes' logs have its answers.
      - alert: CaromViewMismatches
        expr: sum(increase(carom_mismatches_total[10m])) > 10
        labels: { severity: warning }
        annotations:
          summary: Clients report views with the wrong hash. Suspect the newest client build.

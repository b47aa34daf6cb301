-- Slow matches, the cluster's outages, and the notices that wait to be sent. Every time that is a
-- bigint is in Unix milliseconds.

-- How each unfinished slow match stands, so that it can be listed and woken without being loaded.
-- A statement changes a row here only while it has locked the match's row.
CREATE TABLE slow_matches (
    match_id       uuid PRIMARY KEY REFERENCES matches ON DELETE CASCADE,
    has_clock      boolean NOT NULL,
    -- When the clock runs out or, with no clock, when the match is abandoned.
    deadline       bigint NOT NULL,
    -- The same, with the reserves spent.
    runs_out_at    bigint NOT NULL,
    -- No outage before this time is given back.
    owed_from      bigint NOT NULL,
    -- When the deadline counts as near. Null with no clock.
    near_at        bigint,
    awaited        integer[] NOT NULL,
    -- When a node has to load the match. It is set exactly while the match is parked, which is while
    -- matches.owner is the nil UUID.
    wake_at        bigint,
    -- The last renewal of a node that died with the match, until the next owner's first append.
    unserved_since bigint
) WITH (fillfactor = 90);
CREATE INDEX parked_matches ON slow_matches (wake_at) WHERE wake_at IS NOT NULL;

-- The seats that players hold in slow matches. The rows outlast the match's end, so that a player who
-- returns after it is still shown what they missed.
CREATE TABLE slow_seats (
    match_id     uuid NOT NULL REFERENCES matches ON DELETE CASCADE,
    seat         smallint NOT NULL,
    player_id    uuid NOT NULL,
    -- False once the player has left, or the match has ended.
    is_open      boolean NOT NULL DEFAULT true,
    -- The last revision that the player was shown. Null if they have never looked.
    seen         bigint,
    -- A wait is named by the revision at which it began. Null while the seat is not awaited.
    wait         bigint,
    -- The last wait for which the seat needed a `seat.awaited` notice.
    noticed_wait bigint,
    -- When a `seat.deadline_near` notice is due. Null once this wait has had one.
    warn_at      bigint,
    PRIMARY KEY (match_id, seat)
) WITH (fillfactor = 90);
CREATE INDEX open_slow_seats ON slow_seats (player_id, match_id) WHERE is_open;
CREATE INDEX due_warnings ON slow_seats (warn_at) WHERE warn_at IS NOT NULL;

-- The latest spans in which no node served. The renewal that ends a span records it.
CREATE TABLE outages (
    began_at bigint PRIMARY KEY,
    ended_at bigint NOT NULL
);

-- One row: the last sign of life of the nodes whose rows have been deleted from `nodes`.
CREATE TABLE departed_nodes (
    only_row     boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    served_until bigint
);
INSERT INTO departed_nodes DEFAULT VALUES;

-- The webhooks other than `match.ended` that are still to be delivered. The statement that causes one
-- stores it.
CREATE TABLE notices (
    -- A match's id, or a challenge's.
    subject_id  uuid NOT NULL,
    type        text NOT NULL,
    -- As in `slow_seats`. Both are -1 in a notice that is not about one seat.
    seat        smallint NOT NULL DEFAULT -1,
    wait        bigint NOT NULL DEFAULT -1,
    happened_at bigint NOT NULL DEFAULT carom_now_ms(),
    attempts    integer NOT NULL DEFAULT 0,
    run_at      timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (subject_id, type, seat, wait)
);
CREATE INDEX notices_by_time ON notices (run_at);
CREATE INDEX notices_by_age ON notices (happened_at);

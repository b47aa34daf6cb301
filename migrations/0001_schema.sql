-- Unix milliseconds by Postgres's clock, the only one that all nodes share.
CREATE FUNCTION carom_now_ms() RETURNS bigint LANGUAGE sql STABLE
    AS 'SELECT (extract(epoch FROM statement_timestamp()) * 1000)::bigint';

CREATE TABLE players (
    id           uuid PRIMARY KEY,
    name         text NOT NULL,
    -- BLAKE3 of a guest's device secret.
    device_hash  bytea UNIQUE,
    -- The `sub` and `iss` of the studio's JWT.
    account      text,
    issuer       text,
    created_at   timestamptz NOT NULL DEFAULT now(),
    banned_until bigint NOT NULL DEFAULT 0,
    ban_reason   text NOT NULL DEFAULT ''
);
CREATE UNIQUE INDEX one_player_for_each_account ON players (account, issuer) WHERE account IS NOT NULL;
CREATE INDEX players_by_name ON players (lower(name) text_pattern_ops);

-- A session can be renewed for as long as its row is here and has not expired.
CREATE TABLE sessions (
    id           uuid PRIMARY KEY,
    player_id    uuid NOT NULL REFERENCES players ON DELETE CASCADE,
    expires_at   timestamptz NOT NULL,
    -- When the last of the session's tokens expires.
    tokens_until bigint NOT NULL DEFAULT 0
);
CREATE INDEX sessions_by_player ON sessions (player_id);

-- Ended sessions whose tokens may still be about. Every node keeps a copy in memory.
CREATE TABLE revoked_sessions (
    id         uuid PRIMARY KEY,
    revoked_at bigint NOT NULL DEFAULT carom_now_ms(),
    keep_until bigint NOT NULL
);
CREATE INDEX revocations_by_time ON revoked_sessions (revoked_at);

-- Never changed or removed: matches pin them by hash.
CREATE TABLE rulesets (
    hash     bytea PRIMARY KEY,
    compiled bytea NOT NULL
);

-- The version of each game that new matches get.
CREATE TABLE current_rulesets (
    name    text PRIMARY KEY,
    hash    bytea NOT NULL REFERENCES rulesets,
    -- It came with the binary, so a newer binary may replace it.
    shipped boolean NOT NULL
);

CREATE TABLE nodes (
    id          uuid PRIMARY KEY,
    url         text NOT NULL,
    started_at  timestamptz NOT NULL DEFAULT now(),
    lease_until timestamptz NOT NULL
);

-- The owner, the head, and what follows from the log. Every append rewrites a row, so pages keep
-- room for that, and no index covers head or chain.
CREATE TABLE matches (
    id             uuid PRIMARY KEY,
    owner          uuid,
    head           bigint NOT NULL,
    chain          bytea NOT NULL,
    ruleset        text NOT NULL,
    ruleset_hash   bytea NOT NULL,
    engine_version integer NOT NULL,
    queue          text,
    started_at     bigint NOT NULL,
    ended_at       bigint,
    winner         smallint,
    end_reason     text
) WITH (fillfactor = 70);
CREATE INDEX live_matches ON matches (owner) WHERE ended_at IS NULL;
-- For finding matches, newest first. Only a match's last append changes a column of these.
CREATE INDEX matches_by_time ON matches (started_at, id);
CREATE INDEX matches_by_ruleset ON matches (ruleset, started_at, id);
CREATE INDEX matches_by_reason ON matches (end_reason, started_at, id);
CREATE INDEX drawn_matches ON matches (started_at, id) WHERE end_reason = 'rules' AND winner IS NULL;

-- The seats that players hold; a bot's has no row.
CREATE TABLE match_seats (
    match_id      uuid NOT NULL REFERENCES matches ON DELETE CASCADE,
    seat          smallint NOT NULL,
    player_id     uuid NOT NULL,
    live          boolean NOT NULL DEFAULT true,
    -- These are null unless a queue gave the seat, and rated the match.
    waited_ms     bigint,
    rtt_ms        integer,
    rating_before double precision,
    rating_after  double precision,
    PRIMARY KEY (match_id, seat)
);
CREATE UNIQUE INDEX one_live_match_each ON match_seats (player_id) WHERE live;
-- Match ids sort by time.
CREATE INDEX seats_by_player ON match_seats (player_id, match_id);

-- Lets a request that makes a match be sent twice.
CREATE TABLE match_keys (
    key          text PRIMARY KEY,
    request_hash bytea NOT NULL,
    match_id     uuid NOT NULL UNIQUE REFERENCES matches ON DELETE CASCADE
);

-- Append-only. It has no foreign key, which would cost a lookup for every entry: the only
-- statements that insert here write the match's row too.
CREATE TABLE match_log (
    match_id                 uuid NOT NULL,
    seq                      bigint NOT NULL,
    kind                     text NOT NULL,
    seat                     smallint,
    command_id               uuid,
    sequence_id              bigint,
    client_timestamp         bigint,
    server_timestamp         bigint NOT NULL,
    predicted_execution_time bigint,
    payload                  bytea NOT NULL,
    chain                    bytea NOT NULL,
    PRIMARY KEY (match_id, seq)
);

-- What happened to a seat outside the log: joins, drops, refusals and reported hash mismatches.
-- It is not chained or signed, and a crash may lose its last second. It has no foreign key, whose
-- check would lock the rows that the log writer updates.
CREATE TABLE match_incidents (
    match_id uuid NOT NULL,
    seat     smallint NOT NULL,
    kind     text NOT NULL,
    at       bigint NOT NULL,
    -- The refused sequence_id or the mismatched revision; else 0.
    number   bigint NOT NULL,
    -- The code of a refusal, or why the server closed a socket; else empty.
    reason   text NOT NULL,
    PRIMARY KEY (match_id, seat, kind, at, number)
);

-- An end entry leaves one row here, for the work that follows a match.
CREATE TABLE match_jobs (
    match_id uuid PRIMARY KEY REFERENCES matches ON DELETE CASCADE,
    attempts integer NOT NULL DEFAULT 0,
    run_at   timestamptz NOT NULL DEFAULT now(),
    -- Ratings are applied, and only the webhook is left.
    settled  boolean NOT NULL DEFAULT false
);
CREATE INDEX jobs_by_time ON match_jobs (run_at);
CREATE INDEX unsettled_jobs ON match_jobs (run_at) WHERE NOT settled;

-- A player who waits for a friend.
CREATE TABLE invitations (
    player_id  uuid PRIMARY KEY REFERENCES players ON DELETE CASCADE,
    code       text NOT NULL UNIQUE,
    ruleset    text NOT NULL,
    -- A carom.v1.NewSeat.
    seat       bytea NOT NULL,
    expires_at bigint NOT NULL
);

-- A player's one place in any queue. The row outlives its socket for a while, so that a reconnect
-- keeps the place, and so that a late frame of an older socket cannot undo a cancel.
CREATE TABLE tickets (
    player_id   uuid PRIMARY KEY REFERENCES players ON DELETE CASCADE,
    -- New for each socket.
    id          uuid NOT NULL,
    instance_id bigint NOT NULL,
    attempt     bigint NOT NULL,
    -- The node that has the socket. With none, the ticket is not paired.
    holder      uuid,
    touched_at  bigint NOT NULL DEFAULT carom_now_ms(),
    -- These are all null once the player has cancelled.
    queue       text,
    queued_at   bigint,
    returned    boolean,
    rtt_ms      integer,
    network     bigint,
    country     bytea,
    continent   bytea,
    build       bigint,
    -- A carom.v1.NewSeat.
    seat        bytea
);
CREATE INDEX tickets_by_holder ON tickets (holder);

-- Which node is pairing each queue. It only saves work: two passes at once would still be safe.
CREATE UNLOGGED TABLE queue_passes (
    queue   text PRIMARY KEY,
    node_id uuid NOT NULL,
    until   bigint NOT NULL
);

-- A player's past in one queue.
CREATE TABLE ratings (
    player_id   uuid NOT NULL REFERENCES players ON DELETE CASCADE,
    queue       text NOT NULL,
    rating      double precision NOT NULL,
    deviation   double precision NOT NULL,
    volatility  double precision NOT NULL,
    -- Rated ones.
    matches     integer NOT NULL DEFAULT 0,
    completed   integer NOT NULL DEFAULT 0,
    abandoned   integer NOT NULL DEFAULT 0,
    past_rtt_ms integer,
    PRIMARY KEY (player_id, queue)
);
CREATE INDEX leaderboard ON ratings (queue, rating, player_id) WHERE matches > 0;

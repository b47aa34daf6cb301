-- How each seat finished, in a game that states its seats. In any other, matches.winner says it all.
-- These are not columns of `matches`, because release 0.1.0 has prepared statements that select all
-- of those, and Postgres fails such a statement once the table has another.
CREATE TABLE match_placings (
    match_id uuid NOT NULL REFERENCES matches ON DELETE CASCADE,
    seat     smallint NOT NULL,
    rank     smallint NOT NULL,
    -- 'won', 'lost' or 'drew'.
    result   text NOT NULL,
    PRIMARY KEY (match_id, seat)
);

-- A table that friends fill by its code. Whatever changes a lobby or its members locks this row
-- first, and raises its revision.
CREATE TABLE lobbies (
    code       text PRIMARY KEY,
    revision   integer NOT NULL,
    ruleset    text NOT NULL,
    scenario   text NOT NULL,
    on_leave   text NOT NULL,
    -- If this player is no longer a member, the member in the lowest seat is the host.
    host       uuid NOT NULL,
    -- For each seat: its team, and its bot's name or ''.
    teams      integer[] NOT NULL,
    bots       text[] NOT NULL,
    match_id   uuid,
    expires_at bigint NOT NULL
);
CREATE INDEX lobbies_by_expiry ON lobbies (expires_at);

CREATE TABLE lobby_members (
    code      text NOT NULL REFERENCES lobbies ON DELETE CASCADE,
    seat      smallint NOT NULL,
    player_id uuid NOT NULL REFERENCES players ON DELETE CASCADE,
    -- False once the lobby's match has started.
    waiting   boolean NOT NULL,
    ready     boolean NOT NULL,
    build     bigint NOT NULL,
    -- A carom.v1.NewSeat.
    new_seat  bytea NOT NULL,
    PRIMARY KEY (code, seat)
);
CREATE UNIQUE INDEX one_lobby_each ON lobby_members (player_id) WHERE waiting;
CREATE INDEX lobby_members_by_player ON lobby_members (player_id);

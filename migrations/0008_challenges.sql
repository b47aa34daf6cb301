-- The ways in which players agree on a slow match. Nothing is stored in any of this until `carom upgrade`.

-- The clocks of a lobby's match. Both are null at the live pace.
ALTER TABLE lobbies ADD COLUMN slow_turn_ms bigint, ADD COLUMN slow_reserve_ms bigint;

-- A friend code for a slow match. Unlike those in `invitations`, it outlasts its host's other matches.
CREATE TABLE slow_invitations (
    code       text PRIMARY KEY,
    player_id  uuid NOT NULL REFERENCES players ON DELETE CASCADE,
    expires_at bigint NOT NULL,
    -- Who used the code, and the match that it made. The row stays, so that both players can ask for that.
    friend     uuid,
    match_id   uuid,
    ruleset    text NOT NULL,
    turn_ms    bigint NOT NULL,
    reserve_ms bigint NOT NULL,
    build      bigint NOT NULL,
    -- The deck came in a loadout.
    is_signed  boolean NOT NULL,
    -- A carom.v1.NewSeat.
    seat       bytea NOT NULL
);
CREATE INDEX slow_invitations_by_player ON slow_invitations (player_id);
CREATE INDEX slow_invitations_by_expiry ON slow_invitations (expires_at);

-- A slow match that one player offers to another. Whatever adds a row locks both players first, which
-- keeps the limits on challenges exact. A row that is no longer open stays, since those limits count it.
CREATE TABLE challenges (
    id          uuid PRIMARY KEY,
    from_player uuid NOT NULL REFERENCES players ON DELETE CASCADE,
    to_player   uuid NOT NULL REFERENCES players ON DELETE CASCADE,
    -- 'open', 'accepted', 'declined' or 'withdrawn'.
    state       text NOT NULL DEFAULT 'open',
    match_id    uuid,
    created_at  bigint NOT NULL DEFAULT carom_now_ms(),
    -- When it ceased to be open.
    closed_at   bigint,
    expires_at  bigint NOT NULL,
    -- These six are the challenger's, as in `slow_invitations`.
    ruleset     text NOT NULL,
    turn_ms     bigint NOT NULL,
    reserve_ms  bigint NOT NULL,
    build       bigint NOT NULL,
    is_signed   boolean NOT NULL,
    seat        bytea NOT NULL
);
CREATE INDEX sent_challenges ON challenges (from_player);
CREATE INDEX received_challenges ON challenges (to_player, state);
CREATE INDEX challenges_by_expiry ON challenges (expires_at);

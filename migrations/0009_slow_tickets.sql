-- Nothing is stored here until `carom upgrade`.

-- A player's place in one slow queue. It belongs to no socket and no node.
CREATE TABLE slow_tickets (
    player_id  uuid NOT NULL REFERENCES players ON DELETE CASCADE,
    queue      text NOT NULL,
    -- New each time the player joins, so that a pass cannot seat a deck that has been replaced.
    id         uuid NOT NULL,
    queued_at  bigint NOT NULL,
    expires_at bigint NOT NULL,
    network    bigint,
    country    bytea,
    continent  bytea,
    party      text,
    party_size smallint,
    build      bigint NOT NULL,
    -- A carom.v1.NewSeat.
    seat       bytea NOT NULL,
    -- Null while the ticket waits. The row outlives its pairing, so that a player who asks to leave
    -- too late can be told of their match.
    match_id   uuid,
    PRIMARY KEY (player_id, queue)
);
CREATE INDEX waiting_slow_tickets ON slow_tickets (queue, queued_at) WHERE match_id IS NULL;
CREATE INDEX slow_tickets_by_party ON slow_tickets (party) WHERE party IS NOT NULL AND match_id IS NULL;
CREATE INDEX slow_tickets_by_expiry ON slow_tickets (expires_at);

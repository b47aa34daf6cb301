-- Nothing is stored in any of this until `carom upgrade`, so release 0.1.0 can go on without it.

-- The code and the size that the members of a party have agreed on. Null for a player alone.
ALTER TABLE tickets ADD COLUMN party text, ADD COLUMN party_size smallint;
CREATE INDEX tickets_by_party ON tickets (party) WHERE party IS NOT NULL;

-- When a player's last rated match in a queue ended, in Unix milliseconds. `ratings.deviation` is as
-- that match left it, and whoever reads it adds what the time away has cost.
--
-- It is not a column of `ratings`, because a running node of release 0.1.0 has prepared statements
-- that select every column of that table, and a new column would fail them.
CREATE TABLE rating_times (
    player_id uuid NOT NULL,
    queue     text NOT NULL,
    rated_at  bigint NOT NULL,
    PRIMARY KEY (player_id, queue),
    FOREIGN KEY (player_id, queue) REFERENCES ratings ON DELETE CASCADE
);

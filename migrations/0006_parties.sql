-- Every new column stays null until `carom upgrade`, so release 0.1.0 can go on without them.

-- The code and the size that the members of a party have agreed on. Null for a player alone.
ALTER TABLE tickets ADD COLUMN party text, ADD COLUMN party_size smallint;
CREATE INDEX tickets_by_party ON tickets (party) WHERE party IS NOT NULL;

-- When the last rated match ended, in Unix milliseconds. `deviation` is as that match left it, and
-- whoever reads it adds what the time away has cost.
ALTER TABLE ratings ADD COLUMN rated_at bigint;

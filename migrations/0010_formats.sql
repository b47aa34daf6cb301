-- The name of the format that a match will have, or ''. It is '' until `carom upgrade`.
-- Release 0.1.0 names each column that it reads of `invitations`, so a new one does it no harm.
ALTER TABLE invitations ADD COLUMN format text NOT NULL DEFAULT '';
ALTER TABLE slow_invitations ADD COLUMN format text NOT NULL DEFAULT '';
ALTER TABLE challenges ADD COLUMN format text NOT NULL DEFAULT '';
ALTER TABLE lobbies ADD COLUMN format text NOT NULL DEFAULT '';

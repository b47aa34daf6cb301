-- Postgres's timeline, which changes when a replica is promoted or a backup is recovered. It is null
-- on a service that does not show its write-ahead log.
CREATE FUNCTION carom_timeline() RETURNS text LANGUAGE plpgsql AS $$
BEGIN
    RETURN left(pg_walfile_name(pg_current_wal_lsn()), 8);
EXCEPTION WHEN insufficient_privilege OR feature_not_supported OR undefined_function
    OR object_not_in_prerequisite_state THEN
    RETURN NULL;
END $$;

-- One row: the timeline that a node last saw, and when that last changed, in Unix milliseconds.
CREATE TABLE database_timeline (
    only_row   boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    timeline   text,
    changed_at bigint
);
INSERT INTO database_timeline (timeline) VALUES (carom_timeline());

-- The engine version that new matches pin. The table has one row, which `carom upgrade` raises.
CREATE TABLE database_version (
    engine_version integer NOT NULL
);
CREATE UNIQUE INDEX one_database_version ON database_version ((true));
INSERT INTO database_version VALUES (1);

-- The trigger that `carom upgrade` puts on each table. Its argument is the version upgraded to.
--
-- A node says what it knows in the setting carom.engine_version. Release 0.1.0 does not, so it is
-- recognised by its application_name, to which a pooler may have added an address. Any other
-- session, such as an operator's psql, passes.
CREATE FUNCTION carom_refuse_older_node() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    known integer := coalesce(
        nullif(current_setting('carom.engine_version', true), '')::integer,
        CASE WHEN split_part(current_setting('application_name'), ' - ', 1) = 'carom' THEN 1 END);
    needed integer;
BEGIN
    IF known < TG_ARGV[0]::integer THEN
        -- The row lock puts this write wholly before the upgrade, or after it.
        SELECT engine_version INTO STRICT needed FROM database_version FOR SHARE;
        IF known < needed THEN
            -- With the default code, a node would take the error for a fault of one match.
            RAISE EXCEPTION USING ERRCODE = 'object_not_in_prerequisite_state', MESSAGE = format(
                '`carom upgrade` has raised this database to engine version %s, and this release '
                'of Carom knows only version %s; run a newer release', needed, known);
        END IF;
    END IF;
    RETURN NULL;
END $$;

-- The newest engine version that the node knows. Release 0.1.0 leaves it to the default.
ALTER TABLE nodes ADD COLUMN engine_version integer NOT NULL DEFAULT 1;

-- The public key of the CAROM_SECRET that the nodes share, in hex, so that a node with another secret
-- does not start. An audit never trusts it. There is one row, which the first node fills in.
CREATE TABLE current_key (
    is_only_row boolean PRIMARY KEY DEFAULT true CHECK (is_only_row),
    public_key  text
);
INSERT INTO current_key DEFAULT VALUES;

"""The tables of the current format. docs/architecture.md says how they hang together."""

RECOGNISED = "recognised"
"""A status in `pages`. Whether such a page counts as read or as a duplicate follows from its scan."""

SCHEMA = """
CREATE TABLE IF NOT EXISTS settings (name TEXT PRIMARY KEY, value);

-- One version of a form. Its PDF has only the blank pages, and `sensitive` lists the personal columns.
CREATE TABLE IF NOT EXISTS forms (
    fingerprint TEXT PRIMARY KEY, id TEXT, template TEXT, pdf BLOB, sensitive TEXT);
-- What was printed in the boxes of copies that have come back.
CREATE TABLE IF NOT EXISTS prefilled (
    fingerprint TEXT, run TEXT, first_copy INTEGER, entries TEXT, PRIMARY KEY (fingerprint, run, first_copy));

-- What was given to read, and what became of it. A page's id is a hash of its content.
-- A picture that shows several papers has a row for each, with `part` counting from 0.
CREATE TABLE IF NOT EXISTS files (
    number INTEGER PRIMARY KEY, name TEXT UNIQUE, path TEXT, digest TEXT, stamp TEXT, pages INTEGER);
CREATE INDEX IF NOT EXISTS files_by_path ON files (path);
CREATE TABLE IF NOT EXISTS pages (
    file INTEGER, page INTEGER, id TEXT, status TEXT, reason TEXT, form TEXT, batch TEXT, read_at TEXT,
    part INTEGER DEFAULT 0, PRIMARY KEY (file, page, part)) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS pages_by_id ON pages (id);
CREATE INDEX IF NOT EXISTS pages_not_read ON pages (id) WHERE status IN ('failed', 'foreign');
CREATE TABLE IF NOT EXISTS pictures (id TEXT PRIMARY KEY, jpeg BLOB);

-- One picture of a form's page, read. `home` is its sheet page before anyone called two the same.
CREATE TABLE IF NOT EXISTS scans (
    number INTEGER PRIMARY KEY, id TEXT UNIQUE, sheet_page TEXT, home TEXT, file INTEGER, page INTEGER,
    adds INTEGER, code TEXT, symbols TEXT, readings TEXT, hand BLOB, ink BLOB);
CREATE INDEX IF NOT EXISTS scans_by_sheet_page ON scans (sheet_page);
CREATE INDEX IF NOT EXISTS scans_by_home ON scans (home);
CREATE TABLE IF NOT EXISTS lookup_keys (hash INTEGER, scan INTEGER, PRIMARY KEY (hash, scan)) WITHOUT ROWID;

-- One side of one paper, with its current values. A sheet is the rows that share `sheet`, its first one's id.
CREATE TABLE IF NOT EXISTS sheet_pages (
    number INTEGER PRIMARY KEY, id TEXT UNIQUE, sheet TEXT, fingerprint TEXT, page INTEGER,
    run TEXT, copy INTEGER, shown TEXT, note TEXT, entries TEXT);
CREATE INDEX IF NOT EXISTS sheet_pages_by_sheet ON sheet_pages (sheet);
CREATE INDEX IF NOT EXISTS sheet_pages_by_copy ON sheet_pages (fingerprint, run, copy);
CREATE INDEX IF NOT EXISTS sheet_pages_with_notes ON sheet_pages (note) WHERE note != '';
CREATE TABLE IF NOT EXISTS possible_duplicates (
    sheet_page TEXT, other TEXT, PRIMARY KEY (sheet_page, other)) WITHOUT ROWID;

CREATE TABLE IF NOT EXISTS decisions (
    number INTEGER PRIMARY KEY, id TEXT UNIQUE, scan TEXT, topic TEXT, field TEXT, value TEXT,
    old TEXT, ink TEXT, note TEXT, operator TEXT, at TEXT, replaces TEXT);
CREATE INDEX IF NOT EXISTS decisions_by_scan ON decisions (scan);
CREATE INDEX IF NOT EXISTS decisions_by_topic ON decisions (topic, operator);

-- Worked out from the readings and decisions: flagged values, review work, and values that should be unique.
CREATE TABLE IF NOT EXISTS doubts (
    sheet_page TEXT, field TEXT, confidence REAL, PRIMARY KEY (sheet_page, field)) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS tasks (
    sheet_page TEXT, field TEXT, kind TEXT, rank REAL, typist TEXT,
    PRIMARY KEY (sheet_page, field)) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS tasks_in_order ON tasks (kind, rank, typist);
CREATE TABLE IF NOT EXISTS claims (claim TEXT, sheet TEXT, PRIMARY KEY (claim, sheet)) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS claims_by_sheet ON claims (sheet);

-- What must stay out, and what has gone out.
CREATE TABLE IF NOT EXISTS purges (
    number INTEGER PRIMARY KEY, subject TEXT, target TEXT, UNIQUE (subject, target));
CREATE TABLE IF NOT EXISTS blocklist (
    list TEXT, salt BLOB, digest BLOB, active INTEGER, at TEXT,
    PRIMARY KEY (list, salt, digest)) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS listed (list TEXT, phone TEXT, PRIMARY KEY (list, phone)) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS submissions (scan TEXT PRIMARY KEY, edits INTEGER, digest TEXT) WITHOUT ROWID;

-- What each server, or for DHIS2 the export's files, was given.
CREATE TABLE IF NOT EXISTS server_forms (
    server TEXT, fingerprint TEXT, id TEXT, about TEXT, PRIMARY KEY (server, fingerprint)) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS deliveries (
    server TEXT, scan TEXT, edits INTEGER, digest TEXT, accepted INTEGER,
    PRIMARY KEY (server, scan)) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS reported (
    server TEXT, form TEXT, period TEXT, unit TEXT, figures TEXT, sheets TEXT,
    PRIMARY KEY (server, form, period, unit)) WITHOUT ROWID;

-- Each person's last steps in review, so that Undo outlasts a restart. They hold no values.
CREATE TABLE IF NOT EXISTS steps (number INTEGER PRIMARY KEY, operator TEXT, step TEXT);
CREATE INDEX IF NOT EXISTS steps_by_operator ON steps (operator);
-- A page as it was before a person placed it by hand, so that this can be undone.
CREATE TABLE IF NOT EXISTS placings (id TEXT PRIMARY KEY, status TEXT, reason TEXT, form TEXT, jpeg BLOB);

-- Who sent which page, and who may use `formkit serve`. Of an invitation or a session only a hash is kept.
CREATE TABLE IF NOT EXISTS senders (
    page TEXT, sender TEXT, upload TEXT, at TEXT, PRIMARY KEY (page, sender)) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS senders_by_name ON senders (sender, at);
CREATE TABLE IF NOT EXISTS passes (
    digest TEXT PRIMARY KEY, kind TEXT, name TEXT, role TEXT, expires REAL) WITHOUT ROWID;

-- A run of sheets or pages, and what writing the folder's files worked out from it.
CREATE TABLE IF NOT EXISTS blocks (
    kind TEXT, start INTEGER, version INTEGER, PRIMARY KEY (kind, start)) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS blocks_by_version ON blocks (version);
CREATE TABLE IF NOT EXISTS cache (
    version INTEGER, file TEXT, topic TEXT, content TEXT, PRIMARY KEY (version, file, topic));

INSERT OR IGNORE INTO settings VALUES ('revision', 0);
"""

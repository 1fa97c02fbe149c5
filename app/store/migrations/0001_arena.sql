-- Times are microseconds since 1970, and durations are nanoseconds.

-- +goose Up
CREATE TABLE contests (
    id                 TEXT PRIMARY KEY,
    -- Set by hand. NULL follows the configuration, and 0 switches the date off.
    opens_at           INTEGER,
    freezes_at         INTEGER,
    closes_at          INTEGER,
    -- Copied from the configuration, so that they hold after a contest is taken out of it.
    keep_uploads_until INTEGER NOT NULL DEFAULT 0,
    purges_at          INTEGER NOT NULL DEFAULT 0
) STRICT;

CREATE TABLE tickets (
    id        INTEGER PRIMARY KEY AUTOINCREMENT,
    contest   TEXT NOT NULL,
    code_hash TEXT UNIQUE, -- NULL once purged
    pseudonym TEXT NOT NULL,
    revoked   INTEGER NOT NULL DEFAULT 0,
    issued_at INTEGER NOT NULL,
    UNIQUE (contest, pseudonym)
) STRICT;

CREATE TABLE submissions (
    id            INTEGER PRIMARY KEY AUTOINCREMENT,
    contest       TEXT NOT NULL,
    secret        TEXT UNIQUE, -- NULL once purged
    pseudonym     TEXT NOT NULL,
    role          TEXT NOT NULL,
    ticket_id     INTEGER REFERENCES tickets,
    baseline      TEXT NOT NULL DEFAULT '', -- a baseline's digest
    uploaded_at   INTEGER NOT NULL,
    erase_upload  INTEGER NOT NULL DEFAULT 0, -- it was told that its upload would not be kept
    hidden_reason TEXT NOT NULL DEFAULT '',
    withdrawn     INTEGER NOT NULL DEFAULT 0,
    archived      INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX submissions_by_contest ON submissions (contest);
CREATE INDEX submissions_by_pseudonym ON submissions (contest, pseudonym);
CREATE INDEX submissions_of_baselines ON submissions (contest, baseline) WHERE baseline <> '';
CREATE INDEX submissions_by_ticket ON submissions (ticket_id) WHERE ticket_id IS NOT NULL;
CREATE INDEX submissions_to_purge ON submissions (contest, uploaded_at) WHERE secret IS NOT NULL;

-- A use outlives its submission, so that deleting refunds no quota.
CREATE TABLE ticket_uses (
    ticket_id     INTEGER NOT NULL REFERENCES tickets,
    submission_id INTEGER UNIQUE REFERENCES submissions ON DELETE SET NULL,
    used_at       INTEGER NOT NULL
) STRICT;
CREATE INDEX ticket_uses_by_ticket ON ticket_uses (ticket_id, used_at);

-- SQLite wipes a deleted row, but not the copies left behind when it moved the
-- row between pages. The padding fills the part of a row that moves, so what
-- follows lies in overflow pages, which never do.
CREATE TABLE uploads (
    submission_id INTEGER PRIMARY KEY REFERENCES submissions ON DELETE CASCADE,
    padding       BLOB NOT NULL DEFAULT (zeroblob(4096)),
    content       BLOB NOT NULL
) STRICT;

CREATE TABLE jobs (
    id            INTEGER PRIMARY KEY AUTOINCREMENT,
    submission_id INTEGER NOT NULL REFERENCES submissions ON DELETE CASCADE,
    purpose       TEXT NOT NULL,
    round         INTEGER NOT NULL DEFAULT 0,
    state         TEXT NOT NULL,
    lane          INTEGER NOT NULL DEFAULT 0,
    turn          INTEGER NOT NULL DEFAULT 0,
    attempt       INTEGER NOT NULL DEFAULT 0,
    interruptions INTEGER NOT NULL DEFAULT 0,
    queued_at     INTEGER NOT NULL,
    started_at    INTEGER NOT NULL DEFAULT 0,
    finished_at   INTEGER NOT NULL DEFAULT 0,
    worker        TEXT NOT NULL DEFAULT '',

    revision      TEXT NOT NULL DEFAULT '',
    kept_for      TEXT NOT NULL DEFAULT '', -- a later revision under which staff let it stand
    verdict       TEXT NOT NULL DEFAULT '',
    message       TEXT NOT NULL DEFAULT '{}',
    cause         TEXT NOT NULL DEFAULT '',
    score         REAL NOT NULL DEFAULT 0,
    accepted      INTEGER NOT NULL DEFAULT 0,
    time          INTEGER NOT NULL DEFAULT 0,
    cpu           INTEGER NOT NULL DEFAULT 0,
    memory        INTEGER NOT NULL DEFAULT 0,
    runs          INTEGER NOT NULL DEFAULT 0,
    fastest       INTEGER NOT NULL DEFAULT 0,
    slowest       INTEGER NOT NULL DEFAULT 0,
    metrics       TEXT,
    UNIQUE (submission_id, purpose, round)
) STRICT;
CREATE INDEX jobs_unfinished ON jobs (id) WHERE state IN ('waiting', 'running');
CREATE INDEX jobs_in_error ON jobs (finished_at) WHERE verdict = 'system-error';
CREATE INDEX jobs_in_background ON jobs (purpose) WHERE purpose <> 'judge';

-- The bulky part of a result, which stays when the logs are purged.
CREATE TABLE reports (
    job_id    INTEGER PRIMARY KEY REFERENCES jobs ON DELETE CASCADE,
    instances TEXT
) STRICT;

CREATE TABLE logs (
    job_id  INTEGER PRIMARY KEY REFERENCES jobs ON DELETE CASCADE,
    padding BLOB NOT NULL DEFAULT (zeroblob(4096)), -- as in uploads
    student BLOB,
    staff   BLOB
) STRICT;

CREATE TABLE pauses (
    contest TEXT PRIMARY KEY, -- empty for the whole queue
    reason  TEXT NOT NULL
) STRICT;

CREATE TABLE announcements (
    id        INTEGER PRIMARY KEY AUTOINCREMENT,
    contest   TEXT NOT NULL, -- empty for all
    text      TEXT NOT NULL,
    posted_at INTEGER NOT NULL
) STRICT;

-- Staff tokens, one-time links and signed-in browsers.
CREATE TABLE credentials (
    hash       TEXT PRIMARY KEY,
    kind       TEXT NOT NULL,
    name       TEXT NOT NULL,
    issuer     TEXT NOT NULL DEFAULT '', -- the hash of the token that a browser signed in with
    issued_at  INTEGER NOT NULL,
    expires_at INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE UNIQUE INDEX one_token_a_name ON credentials (name) WHERE kind = 'token';

CREATE TABLE audit_entries (
    id      INTEGER PRIMARY KEY AUTOINCREMENT,
    done_at INTEGER NOT NULL,
    staff   TEXT NOT NULL,
    action  TEXT NOT NULL,
    detail  TEXT NOT NULL
) STRICT;

CREATE TABLE keys (
    name  TEXT PRIMARY KEY,
    value BLOB NOT NULL
) STRICT;

-- +goose Up
-- An upload or a log is a blob, which is stored in pieces. So it can be written,
-- read and erased a little at a time.
CREATE TABLE pieces (
    blob    INTEGER NOT NULL,
    ends_at INTEGER NOT NULL, -- the offset after the piece
    data    BLOB NOT NULL,
    UNIQUE (blob, ends_at)
) STRICT;

-- Blobs that belong to nothing. Housekeeping erases their pieces.
CREATE TABLE trash (
    blob     INTEGER NOT NULL UNIQUE,
    arriving INTEGER NOT NULL DEFAULT 0 -- an upload that is still being written, and is spared
) STRICT;

-- splitWholeRows moves these two into pieces, and then drops them.
ALTER TABLE uploads RENAME TO whole_uploads;
ALTER TABLE logs RENAME TO whole_logs;

CREATE TABLE uploads (
    submission_id INTEGER PRIMARY KEY REFERENCES submissions ON DELETE CASCADE,
    blob          INTEGER NOT NULL,
    size          INTEGER NOT NULL
) STRICT;

CREATE TABLE logs (
    job_id    INTEGER PRIMARY KEY REFERENCES jobs ON DELETE CASCADE,
    student   INTEGER NOT NULL, -- a blob
    staff     INTEGER NOT NULL, -- a blob
    size      INTEGER NOT NULL, -- of both
    shortened INTEGER NOT NULL  -- the student's was cut to fit the budget for logs
) STRICT;

CREATE TABLE log_total (size INTEGER NOT NULL) STRICT;
INSERT INTO log_total VALUES (0);

-- +goose StatementBegin
CREATE TRIGGER upload_deleted AFTER DELETE ON uploads BEGIN
    INSERT INTO trash (blob) VALUES (old.blob);
END;

CREATE TRIGGER log_added AFTER INSERT ON logs BEGIN
    UPDATE log_total SET size = size + new.size;
END;

CREATE TRIGGER log_deleted AFTER DELETE ON logs BEGIN
    INSERT INTO trash (blob) VALUES (old.student), (old.staff);
    UPDATE log_total SET size = size - old.size;
END;
-- +goose StatementEnd

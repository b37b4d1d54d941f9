export const boardViews = `
  ALTER TABLE boards ADD COLUMN default_search TEXT NOT NULL DEFAULT '';
  ALTER TABLE tiles ADD COLUMN width INTEGER NOT NULL DEFAULT 6;
  ALTER TABLE tiles ADD COLUMN height INTEGER NOT NULL DEFAULT 280;

  CREATE TABLE board_viewers (
    board_id TEXT NOT NULL REFERENCES boards (id) ON DELETE CASCADE,
    grantee TEXT NOT NULL, -- an account's id, or 'everyone'
    PRIMARY KEY (grantee, board_id)
  ) STRICT, WITHOUT ROWID;
  CREATE INDEX board_viewers_by_board ON board_viewers (board_id);
`;

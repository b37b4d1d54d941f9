export const boardTables = `
  CREATE TABLE boards (
    id TEXT PRIMARY KEY,
    owner TEXT NOT NULL,
    title TEXT NOT NULL
  ) STRICT;
  CREATE INDEX boards_by_owner ON boards (owner);

  CREATE TABLE tiles (
    id TEXT PRIMARY KEY,
    board_id TEXT NOT NULL REFERENCES boards (id) ON DELETE CASCADE,
    position INTEGER NOT NULL,
    title TEXT NOT NULL,
    source_id TEXT NOT NULL, -- only to name a source that is gone
    source_key TEXT NOT NULL,
    query TEXT NOT NULL,
    chart TEXT NOT NULL
  ) STRICT;
  CREATE INDEX tiles_in_order ON tiles (board_id, position);

  CREATE TRIGGER shares_go_with_board AFTER DELETE ON boards BEGIN
    DELETE FROM shares WHERE kind = 'board' AND subject_id = old.id;
  END;
`;

export const knowledgeTables = `
  CREATE TABLE notes (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    source_key TEXT NOT NULL,
    owner TEXT NOT NULL,
    table_name TEXT, -- NULL for a term or a rule of the whole database
    column_name TEXT,
    text TEXT NOT NULL
  ) STRICT;
  CREATE INDEX notes_by_source ON notes (source_key);

  CREATE TABLE examples (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    source_key TEXT NOT NULL,
    owner TEXT NOT NULL,
    question TEXT NOT NULL,
    question_key TEXT NOT NULL, -- without case, spacing or final punctuation
    follows TEXT NOT NULL, -- the question before it, where it leans on that one; otherwise empty
    sql TEXT NOT NULL,
    saved_on TEXT NOT NULL,
    UNIQUE (source_key, question_key, follows)
  ) STRICT;
`;

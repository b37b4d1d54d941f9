export const threadTables = `
  CREATE TABLE threads (
    key INTEGER PRIMARY KEY AUTOINCREMENT,
    owner TEXT NOT NULL,
    id TEXT NOT NULL, -- a client chooses it, so each owner has ids of their own
    title TEXT NOT NULL,
    title_words TEXT NOT NULL, -- folded, for search
    source_id TEXT, -- NULL, with the key, for all sources
    source_key TEXT,
    pinned INTEGER NOT NULL DEFAULT 0,
    created_at INTEGER NOT NULL,
    updated_at INTEGER NOT NULL,
    deleted_at INTEGER,
    UNIQUE (owner, id)
  ) STRICT;
  CREATE INDEX threads_listed ON threads (owner, pinned DESC, updated_at DESC) WHERE deleted_at IS NULL;
  CREATE INDEX threads_deleted ON threads (deleted_at) WHERE deleted_at IS NOT NULL;

  CREATE TABLE messages (
    position INTEGER PRIMARY KEY,
    thread_key INTEGER NOT NULL REFERENCES threads (key) ON DELETE CASCADE,
    id TEXT NOT NULL,
    role TEXT NOT NULL,
    words TEXT NOT NULL, -- its text and SQL, folded, for search
    brief TEXT NOT NULL, -- the message with digests in place of rows, for later prompts
    body TEXT NOT NULL,
    UNIQUE (thread_key, id)
  ) STRICT;
  -- Holds the words too, so that a search never reads the stored rows.
  CREATE INDEX messages_in_order ON messages (thread_key, position, words);

  CREATE TABLE token_usage (
    owner TEXT NOT NULL,
    day TEXT NOT NULL,
    model TEXT NOT NULL,
    questions INTEGER NOT NULL,
    input_tokens INTEGER NOT NULL,
    output_tokens INTEGER NOT NULL,
    PRIMARY KEY (owner, day, model)
  ) STRICT, WITHOUT ROWID;
`;

export const threadSourcesTable = `
  CREATE TABLE thread_sources (
    thread_key INTEGER PRIMARY KEY REFERENCES threads (key) ON DELETE CASCADE,
    source_keys TEXT NOT NULL -- a JSON array: every source that a thread about all sources could search
  ) STRICT;
`;

/** The first four tables are better-auth's, with a role added to `user`. */
export const accessTables = `
  CREATE TABLE user (
    id TEXT NOT NULL PRIMARY KEY,
    name TEXT NOT NULL,
    email TEXT NOT NULL UNIQUE,
    emailVerified INTEGER NOT NULL,
    image TEXT,
    role TEXT NOT NULL DEFAULT 'member',
    createdAt DATE NOT NULL,
    updatedAt DATE NOT NULL
  );
  CREATE TABLE session (
    id TEXT NOT NULL PRIMARY KEY,
    userId TEXT NOT NULL REFERENCES user (id) ON DELETE CASCADE,
    token TEXT NOT NULL UNIQUE,
    ipAddress TEXT,
    userAgent TEXT,
    expiresAt DATE NOT NULL,
    createdAt DATE NOT NULL,
    updatedAt DATE NOT NULL
  );
  CREATE TABLE account (
    id TEXT NOT NULL PRIMARY KEY,
    userId TEXT NOT NULL REFERENCES user (id) ON DELETE CASCADE,
    accountId TEXT NOT NULL,
    providerId TEXT NOT NULL,
    password TEXT,
    accessToken TEXT,
    refreshToken TEXT,
    idToken TEXT,
    accessTokenExpiresAt DATE,
    refreshTokenExpiresAt DATE,
    scope TEXT,
    createdAt DATE NOT NULL,
    updatedAt DATE NOT NULL
  );
  CREATE TABLE verification (
    id TEXT NOT NULL PRIMARY KEY,
    identifier TEXT NOT NULL,
    value TEXT NOT NULL,
    expiresAt DATE NOT NULL,
    createdAt DATE NOT NULL,
    updatedAt DATE NOT NULL
  );

  CREATE TABLE account_links (
    hash TEXT PRIMARY KEY,
    kind TEXT NOT NULL, -- setup, invitation or reset
    user_id TEXT NOT NULL UNIQUE, -- the account that it creates or resets
    email TEXT,
    role TEXT NOT NULL,
    issued_by TEXT NOT NULL,
    expires_at INTEGER NOT NULL
  ) STRICT;

  CREATE TABLE grants (
    source_key TEXT PRIMARY KEY,
    grantees TEXT NOT NULL -- a JSON array of account ids, "everyone" and "issuer"
  ) STRICT;

  CREATE TABLE api_tokens (
    id TEXT PRIMARY KEY,
    hash TEXT NOT NULL UNIQUE,
    owner TEXT NOT NULL,
    name TEXT NOT NULL,
    scopes TEXT NOT NULL, -- a JSON array
    sources TEXT, -- a JSON array of ids and keys; NULL for all of the owner's
    created_at INTEGER NOT NULL
  ) STRICT;

  CREATE TABLE shares (
    token TEXT PRIMARY KEY,
    owner TEXT NOT NULL,
    kind TEXT NOT NULL,
    subject_id TEXT NOT NULL,
    title TEXT NOT NULL,
    audience TEXT NOT NULL,
    created_at INTEGER NOT NULL,
    snapshot TEXT NOT NULL
  ) STRICT;
  CREATE INDEX shares_of_subject ON shares (kind, subject_id);
  CREATE TRIGGER shares_go_with_thread AFTER DELETE ON threads BEGIN
    DELETE FROM shares WHERE kind = 'thread' AND subject_id = old.id AND owner = old.owner;
  END;
`;

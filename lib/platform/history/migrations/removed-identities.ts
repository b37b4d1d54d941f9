export const removedIdentitiesTable = `
  CREATE TABLE removed_identities (
    hash TEXT PRIMARY KEY -- of a removed user's email address, or of their subject at the OIDC provider
  ) STRICT;
`;

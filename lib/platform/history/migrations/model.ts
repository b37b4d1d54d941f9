export const modelTable = `
  CREATE TABLE model_choice (
    only INTEGER PRIMARY KEY CHECK (only = 1),
    choice TEXT NOT NULL
  ) STRICT;
`;

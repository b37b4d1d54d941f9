import { accessTables } from "./access";
import { boardViews } from "./board-views";
import { boardTables } from "./boards";
import { compressedMessages } from "./compressed-messages";
import { knowledgeTables } from "./knowledge";
import { modelTable } from "./model";
import { removedIdentitiesTable } from "./removed-identities";
import { threadSourcesTable } from "./thread-sources";
import { threadTables } from "./threads";

/** A migration's number is its one-based position in this list. Append new ones, and never edit a released one. */
export const migrations: string[] = [
  threadTables, // 1
  accessTables, // 2
  knowledgeTables, // 3
  modelTable, // 4
  boardTables, // 5
  threadSourcesTable, // 6
  compressedMessages, // 7
  boardViews, // 8
  removedIdentitiesTable, // 9
];

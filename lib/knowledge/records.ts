/** What a table, a column or a term means. With no `table`, it is a term or a rule for the whole database. */
export interface Note {
  table?: string;
  column?: string;
  text: string;
}

/** A question with SQL that a user marked as correct. */
export interface Example {
  question: string;
  sql: string;
}

interface SavedRecord {
  id: number;
  /** Whether the actor who listed it may change it. */
  editable: boolean;
}

export interface SavedNote extends Note, SavedRecord {}

export interface SavedExample extends Example, SavedRecord {
  /** The previous question, if this one depends on it. */
  follows?: string;
  /** As YYYY-MM-DD. */
  savedOn: string;
}

export interface CheckedExample extends SavedExample {
  /** Whether the same question runs it again with no model call. */
  repeatable: boolean;
  /** Why its SQL no longer compiles. */
  problem?: string;
}

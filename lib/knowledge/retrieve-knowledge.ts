import type { Actor } from "@/lib/auth/actor";
import { parseExampleSql } from "@/lib/threads/example-queries";
import type { SourceIdentity } from "./access";
import { checkExample, listExamples } from "./examples";
import { convertFormulaNotes } from "./formula-notes";
import { listNotes } from "./notes";
import type { CheckedExample, Example, Note } from "./records";
import { isLikelyFollowUp, toQuestionKey } from "./repeatable";
import { rankBySimilarity } from "./similar";

/** The notes and verified examples of a database that are relevant to one question. */
export interface Knowledge {
  notes: Note[];
  /** Similar examples that depend on neither the current date nor previous questions. */
  examples: Example[];
  /** An example whose question matches exactly, so that no model call is needed. */
  exactMatch?: Example;
  /** For a prompt: the part that every question shares, and the part for this one. */
  stable: string;
  relevant: string;
  /** Text of the most similar examples and notes, used to select the relevant tables. */
  focus: string;
}

const maxExamples = 3;
const minExampleSimilarity = 0.25;
const minNoteSimilarity = 0.1;
const maxNoteChars = 8_000;
const maxExampleChars = 3_000;

export async function retrieveKnowledge(
  actor: Actor,
  source: SourceIdentity,
  question: string,
  hasPreviousQuestions: boolean,
): Promise<Knowledge> {
  await convertFormulaNotes(actor, source);
  const notes = listNotes(actor, source).map(({ table, column, text }) => ({ table, column, text }));
  const key = toQuestionKey(question);
  const isSame = (example: Example): boolean => toQuestionKey(example.question) === key;

  const candidates = rankBySimilarity(question, listExamples(actor, source), (example) => example.question)
    .filter(({ similarity }) => similarity >= minExampleSimilarity)
    .map(({ item }) => item)
    .sort((first, second) => Number(isSame(second)) - Number(isSame(first)))
    .slice(0, maxExamples * 2);
  const checked = await Promise.all(candidates.map((example) => checkExample(actor, source, example)));
  const similar = checked.filter((example) => !example.problem).slice(0, maxExamples);
  const examples = similar.filter((example) => example.repeatable).map(({ question, sql }) => ({ question, sql }));

  const notesFit = notes.map(formatNote).join("\n").length <= maxNoteChars;
  const notesText = formatSection(
    "Notes on this database:",
    (notesFit ? notes : selectRelevantNotes(question, notes)).map(formatNote),
  );
  const shortExamples = similar.filter((example) => example.sql.length <= maxExampleChars);
  const examplesText = formatSection(
    "Similar questions, with SQL that was marked as correct:",
    shortExamples.map(formatExample),
  );
  const similarNotes = rankBySimilarity(question, notes, formatNote)
    .filter(({ similarity }) => similarity >= minNoteSimilarity)
    .slice(0, maxExamples)
    .map(({ item }) => formatNote(item));
  return {
    notes,
    // The planner runs one query for a question.
    examples: examples.filter(({ sql }) => parseExampleSql(sql).length === 1),
    exactMatch: hasPreviousQuestions && isLikelyFollowUp(question) ? undefined : examples.find(isSame),
    stable: notesFit ? notesText : "",
    relevant: [notesFit ? "" : notesText, examplesText].filter(Boolean).join("\n\n"),
    focus: [...shortExamples.map(({ sql }) => sql), ...similarNotes].join("\n"),
  };
}

function formatSection(heading: string, lines: string[]): string {
  return lines.length === 0 ? "" : [heading, ...lines].join("\n");
}

function formatNote({ table, column, text }: Note): string {
  const subject = [table, column].filter(Boolean).join(".");
  return `- ${subject && `${subject}: `}${text}`;
}

function selectRelevantNotes(question: string, notes: Note[]): Note[] {
  let remainingChars = maxNoteChars;
  return rankBySimilarity(question, notes, formatNote)
    .map(({ item }) => item)
    .filter((note) => {
      remainingChars -= formatNote(note).length;
      return remainingChars >= 0;
    });
}

function formatExample({ question, sql, follows, repeatable, savedOn }: CheckedExample): string {
  const contextText = follows ? ` (after "${follows}")` : ` (asked on ${savedOn}; work out its dates afresh)`;
  return `Q${repeatable ? "" : contextText}: ${question}\nSQL: ${sql}`;
}

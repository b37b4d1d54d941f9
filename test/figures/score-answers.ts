import { indexEvidence } from "@/lib/agent/verify/evidence";
import { markFigures } from "@/lib/agent/verify/mark-figures";
import { renderMarkdown } from "@/lib/threads/markdown";

export interface AnswerGroup {
  question: string;
  sql: string;
  schema?: string;
  columns: string[];
  rows: (string | number | null)[][];
  /** Each has one `{right|wrong}` figure, and so gives a correct answer and an incorrect one. */
  answers: string[];
}

/** Returns the correct answers that were flagged, and the incorrect answers that were not. */
export function scoreAnswers(groups: AnswerGroup[]) {
  const falseAlarms: string[] = [];
  const misses: string[] = [];
  for (const { question, sql, schema = "", columns, rows, answers } of groups) {
    const evidence = indexEvidence({
      tables: [{ step: 0, columns: columns.map((name) => ({ name, type: "" })), rows }],
      texts: [
        { origin: "question", text: question },
        { origin: "sql", text: sql },
        { origin: "schema", text: `${schema}\nToday is Thursday, 2026-01-15.` },
      ],
    });
    for (const answer of answers) {
      const [right = "", wrong = ""] = ["$1", "$2"].map((choice) => answer.replace(/\{(.+?)\|(.+?)\}/, choice));
      const listUntraced = (text: string) => markFigures(renderMarkdown(text), evidence).untracedFigures;
      if (listUntraced(right).length > 0) falseAlarms.push(`${right} [${listUntraced(right)}]`);
      if (listUntraced(wrong).length === 0) misses.push(wrong);
    }
  }
  return { answerCount: groups.flatMap(({ answers }) => answers).length, falseAlarms, misses };
}

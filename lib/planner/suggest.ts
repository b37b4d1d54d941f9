import { maxRisk } from "./confidence";
import { interpretQuestion, type QuestionContext } from "./interpret";
import { english } from "./languages/en/english";
import { listStarterQuestions } from "./languages/en/follow-ups";
import type { PlannedRequest } from "./languages/language";
import { Catalog, type PlannerSchema } from "./schema/catalog";

const maxQuestionCount = 5;
const suggestions = new WeakMap<Catalog, string[]>();

/** The first answerable question of each group, up to `count`. */
function selectAnswerable(groups: string[][], count: number, context: Omit<QuestionContext, "question">): string[] {
  const isAnswerable = (question: string): boolean => {
    const result = interpretQuestion({ ...context, question });
    return "risk" in result && result.risk <= maxRisk;
  };
  return groups
    .values()
    .map((candidates) => candidates.slice(0, 4).find(isAnswerable))
    .filter((question) => question !== undefined)
    .take(count)
    .toArray();
}

/** Questions to start with, generated from the schema. Each has been planned, so the planner answers it. */
export function suggestQuestions(schema: PlannerSchema): string[] {
  return suggestions.getOrInsertComputed(Catalog.of(schema), (catalog) => {
    const context = {
      schema: { ...schema, matches: [] },
      language: english,
      notes: [],
      today: new Date().toISOString().slice(0, 10),
    };
    const questions = selectAnswerable(listStarterQuestions(catalog), maxQuestionCount, context);
    return questions.length < maxQuestionCount ? [...questions, "What tables are there?"] : questions;
  });
}

/** Questions to start with in the language of `context`. */
export function suggestLocalQuestions(context: Omit<QuestionContext, "question">, catalog: Catalog): string[] {
  return selectAnswerable(context.language.listStarterQuestions?.(catalog) ?? [], 3, {
    ...context,
    previous: undefined,
  });
}

export function suggestFollowUps(planned: PlannedRequest, context: QuestionContext): string[] {
  return selectAnswerable(context.language.listFollowUps?.(planned) ?? [], 3, {
    ...context,
    previous: planned.request,
  });
}

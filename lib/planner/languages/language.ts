import type { ValueMatch } from "@/core/contract/schema";
import type { SemanticModel } from "@/core/semantic/semantic-model";
import type { CheckedRows } from "@/lib/threads/chat-message";
import type { PlannerAction } from "../action";
import type { Decline } from "../decline";
import type { PlannerInput } from "../exchange";
import type { Link, LinkContext, Token } from "../links/link";
import type { QueryPlan } from "../plan/plan-types";
import type { QueryRequest } from "../request";
import type { Catalog } from "../schema/catalog";
import type { Term } from "../terms";

/** One reading of a question: what it asks for, and the joins and groups that answer it. */
export interface PlannedRequest {
  request: QueryRequest;
  plan: QueryPlan;
  catalog: Catalog;
}

/** A front end of the planner. The grammar, the plan and the query are shared by all languages. */
export interface Language {
  /** In English, for the message that lists the supported languages. */
  name: string;
  /** Whether `question` is written in this language. */
  matches(question: string, catalog?: Catalog): boolean;
  /** The prefix that confirms a low-confidence reading: `Yes: `. */
  confirmationPrefix: string;
  /** Matches the question from the start of a pronoun that may stand for the rows of the previous answer. */
  anaphor: RegExp;
  /** `model` with English labels for the names that are in this language. */
  labelModel?(model: SemanticModel): SemanticModel;
  /** English words that a schema may store for those of `question`. */
  listTranslations?(question: string): string[];
  /** Handles a question that needs no planning. `input.schema` is absent for documents and all sources. */
  answerCommand?(input: PlannerInput, listSuggestions: () => string[]): PlannerAction | undefined;
  /** A search of one table, with its reply in this language. */
  translateSearch?(action: PlannerAction): PlannerAction;
  /** `question` with a term that it defines replaced by the term's formula. */
  inlineDefinition?(question: string): string;
  tokenize(question: string, catalog: Catalog, matches: ValueMatch[]): Token[];
  /** Every meaning of each span of tokens. `linkNames` and `linkValues` give those that the schema defines. */
  linkTokens(context: LinkContext): Link[];
  /** Puts one reading's terms in the grammar's order: outputs, then conditions, groups and ranking, each after its keyword. */
  orderTerms?(terms: Term[], catalog: Catalog): Term[];
  /** The question with its misspelled words corrected. `unknownTokens` are those that have no link. */
  correctSpelling?(context: LinkContext, unknownTokens: Token[]): string;
  describeAnswer(planned: PlannedRequest, result: CheckedRows): string;
  /** `planned` is given for `low_confidence` and `empty_result`, whose message states the reading. */
  describeDecline(
    decline: Decline,
    context: { catalog: Catalog; hasChoices: boolean; planned?: PlannedRequest },
  ): string;
  /** Rewordings of `question` that would each resolve `decline`. Those that cannot be planned are dropped. */
  listRewordings?(question: string, decline: Decline, catalog: Catalog): string[];
  /** Groups of candidate follow-ups. The first of each group that can be planned is offered. */
  listFollowUps?(planned: PlannedRequest): string[][];
  /** The same for first questions. The default is the English ones. */
  listStarterQuestions?(catalog: Catalog): string[][];
}

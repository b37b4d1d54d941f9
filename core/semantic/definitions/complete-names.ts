import type { TableProfile, ValueMatch } from "../../contract/schema";
import { foldText, questionWords, splitIdentifier, splitWords } from "../../text/words";
import { quoteFormulaName } from "../formula/format-formula";
import { formulaFunctions } from "../formula/keywords";
import type { SemanticModel } from "../semantic-model";

export interface Completion {
  /** Replaces the last `replacedLength` characters before the caret. */
  text: string;
  replacedLength: number;
  /** What it is, such as "column of orders". */
  detail: string;
}

export interface CompletionRequest {
  /** The text before the caret. For `value`, the whole text is a prefix of a value of `table`.`column`. */
  text: string;
  syntax: "question" | "formula" | "value";
  table?: string;
  column?: string;
}

interface Candidate {
  kind: "metric" | "column" | "table" | "synonym" | "value" | "function";
  name: string;
  /** As written in a question. */
  label: string;
  /** The folded words of `label`, each after a space. */
  searchText: string;
  table?: string;
  column?: string;
}

const maxCompletionCount = 8;
const maxPhraseWords = 6;
const maxValueLength = 80;
const kindOrder = ["metric", "synonym", "column", "table", "function", "value"];
const kindsBySyntax = { question: /^(?!function)/, formula: /^(?:metric|column|function)/, value: /^value/ };

const toSearchText = (text: string): string =>
  splitWords(text)
    .map((word) => ` ${word.text}`)
    .join("");

function createCandidate(
  kind: Candidate["kind"],
  name: string,
  label: string,
  table?: string,
  column?: string,
): Candidate {
  return { kind, name, label, table, column, searchText: toSearchText(label) };
}

function toLabel({ name, label }: { name: string; label?: string }): string {
  return label ?? (/^\w+$/.test(name) ? splitIdentifier(name).join(" ") : name.replaceAll("_", " "));
}

/** Completes the names of a model, and the values that its tables' profiles and value index hold. */
export class NameCompleter {
  private readonly candidates: Candidate[];
  private readonly secretColumns: Set<string>;

  constructor(model: SemanticModel, tables: TableProfile[]) {
    const entities = model.entities.filter(({ source }) => source.type === "table");
    const metrics = model.metrics.filter(({ problem }) => !problem);
    const fields = entities.flatMap((entity) => entity.fields.map((field) => ({ ...field, table: entity.name })));
    const columns = tables.flatMap(({ name, columns }) => columns.map((column) => ({ ...column, table: name })));
    const synonyms = [...metrics, ...entities, ...fields].flatMap((element) => element.synonyms ?? []);
    this.secretColumns = new Set(columns.filter(({ secret }) => secret).map(({ table, name }) => `${table}\0${name}`));
    this.candidates = [
      ...metrics.map((metric) => createCandidate("metric", metric.name, toLabel(metric))),
      ...synonyms.map((synonym) => createCandidate("synonym", synonym, synonym)),
      ...fields.map((field) => createCandidate("column", field.name, toLabel(field), field.table)),
      ...entities.map((entity) => createCandidate("table", entity.name, toLabel(entity))),
      ...formulaFunctions.map((name) => createCandidate("function", name, name)),
      ...columns
        .filter(({ kind }) => kind === "text")
        .flatMap(({ table, name, samples }) =>
          this.createValueCandidates(samples.map((value) => ({ table, column: name, value: String(value) }))),
        ),
    ];
  }

  /** `matches` are stored values that the text's words occur in. */
  listCompletions(request: CompletionRequest, matches: ValueMatch[]): Completion[] {
    const { text, table, column } = request;
    const isInQuotes = request.syntax === "formula" && text.split("'").length % 2 === 0;
    const syntax = isInQuotes ? "value" : request.syntax;
    const candidates = [...this.candidates, ...this.createValueCandidates(matches)].filter(
      (candidate) =>
        kindsBySyntax[syntax].test(candidate.kind) &&
        (column === undefined || (candidate.table === table && candidate.column === column)),
    );
    const starts = syntax === "value" ? [isInQuotes ? text.lastIndexOf("'") + 1 : 0] : listPhraseStarts(text, syntax);
    for (const start of starts) {
      const prefix = toSearchText(syntax === "formula" ? toLabel({ name: text.slice(start) }) : text.slice(start));
      const getRank = ({ searchText, kind, table: owner }: Candidate): number =>
        (searchText.startsWith(prefix) ? 0 : 100) +
        (table && owner && owner !== table ? 10 : 0) +
        kindOrder.indexOf(kind);
      const found = candidates
        .filter(({ searchText }) => searchText.includes(prefix))
        .sort((first, second) => getRank(first) - getRank(second) || first.label.length - second.label.length);
      if (found.length === 0) continue;
      const byText = new Map<string, Completion>();
      for (const candidate of found) {
        const inserted = this.formatCandidate(candidate, request, isInQuotes, text[start - 1]);
        const owner = [candidate.table, candidate.column].filter(Boolean).join(".");
        const detail = owner ? `${candidate.kind} of ${owner}` : candidate.kind;
        if (!byText.has(inserted))
          byText.set(inserted, { text: inserted, replacedLength: text.length - start, detail });
        if (byText.size === maxCompletionCount) break;
      }
      // A name that is already typed in full needs no completion.
      return [...byText.values()].filter((completion) => foldText(completion.text) !== foldText(text.slice(start)));
    }
    return [];
  }

  private createValueCandidates(values: Pick<ValueMatch, "table" | "column" | "value">[]): Candidate[] {
    return values
      .filter(
        ({ table, column, value }) =>
          value && value.length <= maxValueLength && !this.secretColumns.has(`${table}\0${column}`),
      )
      .map(({ table, column, value }) => createCandidate("value", value, value, table, column));
  }

  private formatCandidate(
    candidate: Candidate,
    { syntax, table }: CompletionRequest,
    isInQuotes: boolean,
    previousCharacter?: string,
  ): string {
    const { kind, name } = candidate;
    if (syntax !== "formula") return candidate.label;
    if (isInQuotes) return `${name.replaceAll("'", "''")}'`;
    if (kind === "function") return `${name}(`;
    const isAmbiguous = (): boolean =>
      this.candidates.some((other) => other.kind === kind && other.name === name && other !== candidate);
    const needsQualifier = kind === "column" && candidate.table !== table && previousCharacter !== "." && isAmbiguous();
    return `${needsQualifier ? `${quoteFormulaName(candidate.table ?? "")}.` : ""}${quoteFormulaName(name)}`;
  }
}

/** The offsets at which the name being typed may start, longest name first. */
function listPhraseStarts(text: string, syntax: "question" | "formula"): number[] {
  if (syntax === "formula") {
    const name =
      text.split('"').length % 2 === 0 ? /"[^"]*$/.exec(text) : /(?<![\p{L}\p{N}_])[\p{L}_][\p{L}\p{N}_]*$/u.exec(text);
    return name ? [name.index] : [];
  }
  const words = splitWords(text).slice(-maxPhraseWords);
  if (words.at(-1)?.end !== text.length) return [];
  // One Latin letter, or a word such as "in", starts too many names.
  const isSpecific = (phrase: string): boolean => !questionWords.has(phrase) && !/^(?:[a-z]|\d+)$/.test(phrase);
  return words.map(({ start }) => start).filter((start) => isSpecific(foldText(text.slice(start))));
}

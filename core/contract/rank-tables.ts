import { questionWords, splitIdentifier, stemIdentifier, stemWord } from "../text/words";
import type { Join, TableProfile, ValueMatch } from "./schema";

/** For each word or phrase of a question, the weight with which each table matches it. */
type Evidence = Map<string, number>[];

const weights = { tableName: 3, columnName: 1.5, comment: 0.7, wholeValue: 2.5, partOfValue: 0.8, related: 0.5 };
/** The factor on a match's weight, by the number of joins to the matching table. */
const joinDiscounts = [1, 0.6, 0.35];
const seedCount = 4;
const maxPathJoins = 4;
/** Words with a common prefix of this length are related: "enrolled" and "enrollment". */
const relatedChars = 5;

const latestRankers = new WeakMap<Join[], TableRanker>();

function haveSameNames(first: TableProfile[], second: TableProfile[]): boolean {
  const firstByName = new Map(first.map((table) => [table.name, table]));
  const listNames = (table: TableProfile): string =>
    JSON.stringify([table, ...table.columns].map(({ name, comment }) => [name, comment]));
  const hasSameNames = (table: TableProfile): boolean => {
    const other = firstByName.get(table.name);
    return other === table || (other !== undefined && listNames(other) === listNames(table));
  };
  return first.length === second.length && second.every(hasSameNames);
}

/** Finds the tables that a question is about, in a schema that exceeds the prompt's budget. */
export class TableRanker {
  private readonly postings = new Map<string, Map<string, number>>();
  private readonly neighbours = new Map<string, Set<string>>();

  constructor(
    private readonly tables: TableProfile[],
    joins: Join[],
  ) {
    // The index depends on names and comments only, so a change to some tables' statistics does not rebuild it.
    const previous = latestRankers.get(joins);
    latestRankers.set(joins, this);
    if (previous && haveSameNames(previous.tables, tables)) {
      this.postings = previous.postings;
      this.neighbours = previous.neighbours;
      return;
    }
    for (const table of tables) {
      this.neighbours.set(table.name, new Set());
      this.addName(table.name, table.name, weights.tableName);
      this.addPosting(`=${table.name.toLowerCase()}`, table.name, weights.tableName);
      for (const column of table.columns) this.addName(table.name, column.name, weights.columnName);
      const comments = [table, ...table.columns].map((part) => part.comment ?? "").join(" ");
      for (const stem of stemIdentifier(comments)) this.addPosting(stem, table.name, weights.comment);
    }
    for (const { from, to } of joins) {
      this.neighbours.get(from.table)?.add(to.table);
      this.neighbours.get(to.table)?.add(from.table);
    }
  }

  /** Every table's name by descending score, except that the tables on join paths between the top ones follow those. */
  rank(question: string, matches: ValueMatch[], focus = ""): string[] {
    const scores = new Map(this.tables.map((table) => [table.name, 0]));
    this.addScores(scores, [...this.getWordEvidence(question), ...getValueEvidence(matches)], 1);
    this.addScores(scores, this.getWordEvidence(focus), 0.5);
    const ranked = [...scores].sort((first, second) => second[1] - first[1]).map(([name]) => name);
    const seeds = ranked.slice(0, seedCount);
    const paths = seeds.flatMap((seed, index) =>
      seeds.slice(0, index).flatMap((other) => this.findJoinPath(seed, other)),
    );
    return [...new Set([...seeds, ...paths, ...ranked])];
  }

  private addName(table: string, name: string, weight: number): void {
    const stems = stemIdentifier(name);
    // A word weighs more in a one-word name than in a longer one.
    const share = weight * (0.6 + 0.4 / stems.length);
    for (const stem of stems) {
      this.addPosting(stem, table, share);
      if (stem.length >= relatedChars)
        this.addPosting(`${stem.slice(0, relatedChars)}*`, table, share * weights.related);
    }
  }

  private addPosting(stem: string, table: string, weight: number): void {
    setMaxWeight(this.postings.getOrInsert(stem, new Map()), table, weight);
  }

  private getWordEvidence(text: string): Evidence {
    const words = splitIdentifier(text);
    // "first name" may be the column `firstname`.
    const pairs = words.slice(1).map((word, index) => words[index] + word);
    const stems = new Set([...words.filter((word) => !questionWords.has(word)), ...pairs].map(stemWord));
    // A name typed in full, such as `sales_2019`, scores in addition to its words.
    const typedNames = new Set(text.toLowerCase().match(/\w*[\d_]\w*/g));
    const byFullName = [...typedNames].flatMap((name) => this.postings.get(`=${name}`) ?? []);
    const wordStems = new Set(words.map(stemWord));
    const byStem = [...stems].map((stem) => {
      const tables = new Map(this.postings.get(stem));
      if (!wordStems.has(stem)) return tables;
      for (const [table, weight] of this.postings.get(`${stem.slice(0, relatedChars)}*`) ?? []) {
        setMaxWeight(tables, table, weight);
      }
      return tables;
    });
    return [...byFullName, ...byStem];
  }

  /** Adds each word's best weight in a table or its neighbours, scaled by the word's inverse document frequency. */
  private addScores(scores: Map<string, number>, evidence: Evidence, multiplier: number): void {
    for (const direct of evidence.filter((tables) => tables.size > 0)) {
      const inverseDocumentFrequency = Math.log(1 + this.tables.length / direct.size);
      const best = new Map(direct);
      let frontier = direct;
      for (const discount of joinDiscounts.slice(1)) {
        const next = new Map<string, number>();
        for (const [table, weight] of frontier) {
          for (const neighbour of this.neighbours.get(table) ?? []) setMaxWeight(next, neighbour, weight);
        }
        for (const [table, weight] of next) setMaxWeight(best, table, weight * discount);
        frontier = next;
      }
      for (const [table, weight] of best)
        scores.set(table, (scores.get(table) ?? 0) + weight * inverseDocumentFrequency * multiplier);
    }
  }

  /** The tables on a shortest join path from `start` to `goal`. Empty if it exceeds `maxPathJoins`. */
  private findJoinPath(start: string, goal: string): string[] {
    const routes = new Map<string, string[]>([[start, []]]);
    for (const [table, route] of routes) {
      if (table === goal) return route;
      if (route.length === maxPathJoins) continue;
      for (const next of this.neighbours.get(table) ?? []) if (!routes.has(next)) routes.set(next, [...route, next]);
    }
    return [];
  }
}

function setMaxWeight(tables: Map<string, number>, table: string, weight: number): void {
  tables.set(table, Math.max(tables.get(table) ?? 0, weight));
}

function getValueEvidence(matches: ValueMatch[]): Evidence {
  const byPhrase = new Map<string, Map<string, number>>();
  for (const { phrase, table, match } of matches) {
    const weight = match === "exact" || match === "plural" ? weights.wholeValue : weights.partOfValue;
    setMaxWeight(byPhrase.getOrInsert(phrase, new Map()), table, weight);
  }
  return [...byPhrase.values()];
}

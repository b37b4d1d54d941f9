import { TableRanker } from "@/core/contract/rank-tables";
import type { Join, TableProfile, ValueMatch } from "@/core/contract/schema";
import type { Dialect } from "@/core/sql/dialect";
import { dialectGuides } from "@/core/sql/dialect-guides";
import { formatValueMatches, takeWithinBytes } from "./matches-text";
import { createNameQuoter, type NameQuoter } from "./name-quoter";
import { type DetailLevel, formatTableDdl, type TableNotes } from "./table-text";

export interface SchemaRequest {
  question: string;
  matches: ValueMatch[];
  maxBytes: number;
  focus?: string;
}

export interface FittedSchema {
  stable: string;
  relevant: string;
  /** The tables whose columns are not in the text. */
  omitted: string[];
}

const notation = "Comments give all values (in), examples (e.g.) or a range (a..b); ~ marks an estimate.";
/** Fractions of the byte budget. */
const budgetRatios = { matches: 0.12, bareSchema: 0.75, names: 0.4, fullTables: 0.35 };
const headingBytes = 400;

const countBytes = (texts: string[]): number => texts.reduce((sum, text) => sum + Buffer.byteLength(text) + 1, 0);
const joinSections = (...texts: string[]): string => texts.filter(Boolean).join("\n");

/** A schema as text within a budget. It is rendered once, and fitted to each question. */
export class SchemaFormatter {
  private readonly texts = new Map<string, Record<DetailLevel, string>>();
  readonly quoter: NameQuoter;
  private readonly legend: string;
  private ranker?: TableRanker;

  constructor(
    private readonly tables: TableProfile[],
    private readonly joins: Join[],
    dialect: Dialect,
    readonly describeTable: (table: TableProfile) => TableNotes,
    /** A formatter with the same joins and notes, whose texts of unchanged tables are reused. */
    previous?: SchemaFormatter,
  ) {
    this.legend = `-- ${dialectGuides[dialect.name].label}. ${notation}`;
    this.quoter = createNameQuoter({ dialect, tables });
    const joinsFrom = Map.groupBy(joins, ({ from }) => from.table);
    for (const [index, table] of tables.entries()) {
      const previousTexts = previous?.tables[index] === table ? previous.texts.get(table.name) : undefined;
      if (previousTexts) {
        this.texts.set(table.name, previousTexts);
        continue;
      }
      const outgoingJoins = joinsFrom.get(table.name) ?? [];
      const notes = describeTable(table);
      this.texts.set(table.name, {
        full: formatTableDdl(table, outgoingJoins, notes, "full", this.quoter),
        bare: formatTableDdl(table, outgoingJoins, notes, "bare", this.quoter),
      });
    }
  }

  fit({ question, matches, maxBytes, focus }: SchemaRequest): FittedSchema {
    const matchBytes = maxBytes * budgetRatios.matches;
    // The choice of layout must not depend on the question, or the stable part would change with it.
    const budget = maxBytes - matchBytes - headingBytes;
    const listTableTexts = (detail: DetailLevel): string[] => [...this.texts.values()].map((text) => text[detail]);
    if (countBytes(listTableTexts("full")) <= budget) {
      const stable =
        this.tables.length === 0
          ? "-- This database has no tables."
          : joinSections(this.legend, ...listTableTexts("full"));
      return { stable, relevant: formatValueMatches(matches, matchBytes, this.quoter), omitted: [] };
    }

    this.ranker ??= new TableRanker(this.tables, this.joins);
    const ranked = this.ranker.rank(question, matches, focus);
    if (countBytes(listTableTexts("bare")) <= budget * budgetRatios.bareSchema) {
      const detailed = this.selectTables(ranked, budget - countBytes(listTableTexts("bare")), 1);
      const detailedTexts = [...detailed].flatMap(([name, text]) => (this.addsValues(name, text) ? text : []));
      const heading = detailedTexts.length > 0 ? "-- The likeliest of these tables again, with their values:" : "";
      const relevant = joinSections(heading, ...detailedTexts, formatValueMatches(matches, matchBytes, this.quoter));
      return { stable: joinSections(this.legend, ...listTableTexts("bare")), relevant, omitted: [] };
    }
    return this.prune(ranked, matches, budget, matchBytes);
  }

  private addsValues(name: string, text: string): boolean {
    const { full, bare } = this.texts.get(name) ?? {};
    return text === full && full !== bare;
  }

  private prune(ranked: string[], matches: ValueMatch[], budget: number, matchBytes: number): FittedSchema {
    const allNames = this.tables.map((table) => this.quoter.quoteTable(table.name)).join(", ");
    const nameBytes = Math.min(Buffer.byteLength(allNames), budget * budgetRatios.names);
    const namesFit = nameBytes === Buffer.byteLength(allNames);
    const includedTables = this.selectTables(ranked, budget - nameBytes, budgetRatios.fullTables);
    const omitted = ranked.filter((name) => !includedTables.has(name));

    const intro = `-- There are ${ranked.length} tables and views, too many to show. describe_table shows any of them.`;
    const listedNames = takeWithinBytes(omitted.map(this.quoter.quoteTable), nameBytes);
    const unlistedCount = omitted.length - listedNames.length;
    const others = `-- Others: ${listedNames.join(", ")}${unlistedCount > 0 ? ` and ${unlistedCount} more` : ""}`;
    const sortedMatches = matches.toSorted(
      (a, b) => Number(includedTables.has(b.table)) - Number(includedTables.has(a.table)),
    );
    return {
      stable: joinSections(this.legend, intro, namesFit ? `-- Their names: ${allNames}` : ""),
      relevant: joinSections(
        ...includedTables.values(),
        namesFit ? "" : others,
        formatValueMatches(sortedMatches, matchBytes, this.quoter),
      ),
      omitted,
    };
  }

  /** Selects the top-ranked tables that fit: full detail until `fullDetailRatio` of `maxBytes` is used, then bare. */
  private selectTables(ranked: string[], maxBytes: number, fullDetailRatio: number): Map<string, string> {
    const selected = new Map<string, string>();
    let usedBytes = 0;
    for (const name of ranked) {
      const { full = "", bare = "" } = this.texts.get(name) ?? {};
      const fullDetailBytes = selected.size === 0 ? maxBytes : maxBytes * fullDetailRatio;
      let text = usedBytes + countBytes([full]) <= fullDetailBytes ? full : bare;
      if (selected.size === 0 && countBytes([text]) > maxBytes) text = truncateTableText(text, maxBytes);
      if (usedBytes + countBytes([text]) > maxBytes) continue;
      selected.set(name, text);
      usedBytes += countBytes([text]);
    }
    return selected;
  }
}

/** For a table so wide that even its bare form does not fit. */
function truncateTableText(text: string, maxBytes: number): string {
  const suffix = "… -- more columns follow";
  return takeWithinBytes(text.split(", "), maxBytes - countBytes([suffix])).join(", ") + suffix;
}

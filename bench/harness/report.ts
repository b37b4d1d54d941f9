import type { Measurements } from "./measure";

export interface BenchmarkRow {
  work: string;
  unit: string;
  measurements: Measurements;
  /** As text, such as "2× faster". */
  target?: string;
  /** For a score or a rate. By default less is better. */
  higherIsBetter?: boolean;
}

const numberFormat = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });

/** One suite's results, printed as a Markdown table. */
export class BenchmarkReport {
  private readonly rows: BenchmarkRow[] = [];
  private readonly notes: string[] = [];

  add(row: BenchmarkRow): void {
    this.rows.push(row);
  }

  addNote(text: string): void {
    this.notes.push(text);
  }

  toString(): string {
    const peers = [...new Set(this.rows.flatMap(({ measurements }) => Object.keys(measurements)))].filter(
      (name) => name !== "asklite",
    );
    const header = ["Work", "Asklite", ...peers, "Against the best peer", "Target"];
    const body = this.rows.map((row) => [
      row.work,
      ...["asklite", ...peers].map((name) => formatMeasurement(row.measurements[name], row.unit)),
      formatPeerRatio(row),
      row.target ?? "",
    ]);
    const table = [header, header.map(() => "---"), ...body].map((cells) => `| ${cells.join(" | ")} |`);
    return [...(body.length > 0 ? [table.join("\n")] : []), ...this.notes].join("\n\n");
  }
}

function formatMeasurement(value: number | undefined, unit: string): string {
  return value === undefined ? "" : `${numberFormat.format(value)} ${unit}`.trim();
}

function formatPeerRatio({ measurements: { asklite, ...others }, higherIsBetter: moreIsBetter }: BenchmarkRow): string {
  const peers = Object.values(others);
  if (asklite === undefined || peers.length === 0) return "";
  const gain = moreIsBetter ? asklite / Math.max(...peers) : Math.min(...peers) / asklite;
  return gain >= 1 ? `${numberFormat.format(gain)}× better` : `${numberFormat.format(1 / gain)}× worse`;
}

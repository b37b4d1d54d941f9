import { measureElapsedMs, measureMedianTimes } from "../harness/measure";

/** `round` differs on each call, so that an operation can avoid the result cache. */
export type TimedOperation = (round: number) => unknown;

interface Timing {
  coldMs: number;
  warmMs: number;
  raw?: number;
  baseline?: number;
}

const numberFormat = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });
/** An operation is repeated for about this long, within `roundCountRange`. */
const samplingMs = 600;
const roundCountRange = { min: 1, minWithBaseline: 3, max: 25 };

/** Each operation's times at input sizes of 1×, 10× and 100×. */
export class ScaleTimings {
  private readonly byOperation = new Map<string, Timing[]>();

  /** Call it for each size in turn, smallest first. The operations' rounds are interleaved. */
  async measure(
    name: string,
    asklite: TimedOperation,
    { raw, baseline }: { raw?: TimedOperation; baseline?: TimedOperation } = {},
  ): Promise<void> {
    const coldMs = await measureElapsedMs(() => asklite(-1));
    await baseline?.(-1);
    const { min, minWithBaseline, max } = roundCountRange;
    const rounds = Math.min(max, Math.max(baseline ? minWithBaseline : min, Math.floor(samplingMs / coldMs)));
    const { asklite: warmMs = Number.NaN, ...peers } = await measureMedianTimes({ rounds }, { asklite, raw, baseline });
    this.byOperation.set(name, [...(this.byOperation.get(name) ?? []), { coldMs, warmMs, ...peers }]);
  }

  /** A Markdown table, sorted by descending time on the largest input. */
  toString(): string {
    const getLargestWarmMs = (timings: Timing[]): number => timings.at(-1)?.warmMs ?? 0;
    const ranked = [...this.byOperation].sort(
      ([, left], [, right]) => getLargestWarmMs(right) - getLargestWarmMs(left),
    );
    const header = ["Work", "Small", "Large", "10× larger", "Its first time", "Raw driver", "Baseline", "Growth"];
    const body = ranked.map(([name, timings]) => {
      const [small, large, largest] = timings;
      const times = [small?.warmMs, large?.warmMs, largest?.warmMs, largest?.coldMs, largest?.raw, largest?.baseline];
      const growth = getLargestWarmMs(timings) / (large?.warmMs ?? Number.NaN);
      return [
        name,
        ...times.map((ms) => (ms === undefined ? "" : `${numberFormat.format(ms)} ms`)),
        `${growth.toFixed(1)}×`,
      ];
    });
    return [header, header.map(() => "---"), ...body].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
  }
}

import { z } from "zod";
import { valueFormatSchema } from "@/core/contract/value-format";
import { type ChartType, chartTypes } from "./chart-types";

/** A key from `listColumnKeys`. A number is a column index, which is what version 0.1 stored. */
const columnKey = z.union([z.string(), z.int().min(0)]);

/** A chart as it is stored with a thread or a tile. */
export const chartSpecSchema = z.object({
  type: z.enum(chartTypes),
  x: columnKey.optional(),
  y: z.array(columnKey),
  series: columnKey.optional(),
  /** The user's format overrides, by column key. */
  formats: z.record(z.string(), valueFormatSchema).optional(),
});

export type ChartSpec = z.infer<typeof chartSpecSchema>;

/** A chart of one result, with its columns as indexes. */
export interface ChartLayout {
  type: ChartType;
  x?: number;
  y: number[];
  series?: number;
}

/** Small models fill unused arguments with values of any type. Such a value is dropped, so that the query still runs. */
function toHintField<Value>(
  schema: z.ZodType<Value>,
  description: string,
): z.ZodOptional<z.ZodType<Value | undefined>> {
  return schema.optional().catch(undefined).optional().describe(description);
}

/** The chart options requested in a question. Flat and keyed by column name, since a model supplies them. */
export const chartHintSchema = z.object({
  chart: toHintField(z.enum(chartTypes), "Only when the person asks for a kind of chart."),
  chart_x: toHintField(z.string(), "Only when asked: the result's column for the axis or the slices."),
  chart_y: toHintField(z.array(z.string()), "Only when asked: the columns to draw as values."),
  chart_series: toHintField(z.string(), "Only when asked: the column that splits it into series."),
});

export type ChartHint = z.infer<typeof chartHintSchema>;

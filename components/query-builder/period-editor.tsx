import type { ReactNode } from "react";
import { Input, Select } from "@/components/ui/input";
import { OptionList } from "@/components/ui/option-list";
import type { CalendarUnit, TimePeriod, TimeRange } from "@/core/semantic/time-period";
import { dayMs } from "@/core/text/time-units";
import { describePeriod } from "./describe-query";

interface PeriodEditorProps<Period> {
  period: Period;
  onChange: (period: TimePeriod) => void;
}

const calendarUnits: CalendarUnit[] = ["day", "week", "month", "quarter", "year"];

const presets: TimePeriod[] = [
  ...calendarUnits.flatMap((unit) => [0, -1].map((offset): TimePeriod => ({ type: "calendar", unit, offset }))),
  { type: "calendar", unit: "year", offset: 0, endsToday: true },
  { type: "trailing", unit: "day", count: 30 },
  { type: "range" },
];

function getPresetLabel(period: TimePeriod): string {
  return period.type === "calendar"
    ? describePeriod(period)
    : { trailing: "the last…", range: "between dates…" }[period.type];
}

function addDays(date: string | undefined, dayCount: number): string | undefined {
  const time = date && Date.parse(date) + dayCount * dayMs;
  return typeof time === "number" && !Number.isNaN(time) ? new Date(time).toISOString().slice(0, 10) : undefined;
}

/** `until` is exclusive, but users type the last day that is included. */
function RangeInputs({ period: { from, until }, onChange }: PeriodEditorProps<TimeRange>): ReactNode {
  const lastDay = until && until.length > 10 ? until.slice(0, 10) : addDays(until, -1);
  const inputProps = {
    type: "date",
    size: "sm",
    className: "w-32!",
    max: "9999-12-30",
    required: !from && !until,
  } as const;
  return (
    <>
      <Input
        {...inputProps}
        aria-label="First day"
        value={from?.slice(0, 10) ?? ""}
        onChange={({ target }) => onChange({ type: "range", from: target.value || undefined, until })}
      />
      <Input
        {...inputProps}
        aria-label="Last day"
        min={from?.slice(0, 10)}
        value={lastDay ?? ""}
        onChange={({ target }) => onChange({ type: "range", from, until: addDays(target.value, 1) })}
      />
    </>
  );
}

/** With `onClear`, it also offers no period. */
export function PeriodEditor({
  period,
  onChange,
  onClear,
}: PeriodEditorProps<TimePeriod | undefined> & { onClear?: () => void }): ReactNode {
  const periodsByLabel = new Map([...presets, period ?? []].flat().map((preset) => [getPresetLabel(preset), preset]));
  return (
    <>
      <Select
        size="sm"
        aria-label="Period"
        value={period ? getPresetLabel(period) : ""}
        onChange={({ target }) => {
          const preset = periodsByLabel.get(target.value);
          if (preset) onChange(preset);
          else onClear?.();
        }}
      >
        <OptionList options={[...periodsByLabel.keys()]} emptyLabel={onClear && "all time"} />
      </Select>
      {period?.type === "range" && <RangeInputs period={period} onChange={onChange} />}
      {period?.type === "trailing" && (
        <>
          <Input
            type="number"
            size="sm"
            aria-label="Period length"
            className="w-16!"
            required
            min={1}
            max={1000}
            value={period.count || ""}
            onChange={({ target }) => onChange({ ...period, count: Number(target.value) })}
          />
          <Select
            size="sm"
            aria-label="Period unit"
            value={period.unit}
            onChange={({ target }) => onChange({ ...period, unit: target.value as CalendarUnit })}
          >
            <OptionList options={Object.fromEntries(calendarUnits.map((unit) => [unit, `${unit}s`]))} />
          </Select>
        </>
      )}
    </>
  );
}

import { Temporal } from "temporal-polyfill";
import type { UserCalendar } from "@/core/semantic/lowering-context";

/** Without `timeZone`, `today` is the server's date and stored timestamps are read as UTC. */
export function getCalendar(timeZone?: string, now = Temporal.Now.instant()): UserCalendar {
  const today = now.toZonedDateTimeISO(timeZone ?? Temporal.Now.timeZoneId()).toPlainDate();
  return { timeZone: timeZone ?? "UTC", today: today.toString() };
}

/** The prompt's sentence about the date in `timeZone`, which defaults to the server's. */
export function describeCurrentDate(timeZone = Temporal.Now.timeZoneId()): string {
  const now = Temporal.Now.zonedDateTimeISO(timeZone);
  const weekday = now.toLocaleString("en", { weekday: "long" });
  return `Today is ${weekday}, ${now.toPlainDate()}. The asker's time zone is ${now.timeZoneId} (GMT${now.offset}).`;
}

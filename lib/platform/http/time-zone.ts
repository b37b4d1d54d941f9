import { Temporal } from "temporal-polyfill";
import { z } from "zod";

function isTimeZone(name: string): boolean {
  try {
    return Boolean(Temporal.Now.plainDateISO(name));
  } catch {
    return false;
  }
}

export const timeZoneSchema = z.string().refine(isTimeZone, "must be a time zone, such as Europe/Oslo");

import type { SqlValue } from "@/core/sql/select-query";
import type { SqlToken } from "@/core/sql/sql-tokens";
import type { CompiledQuery } from "../connection";
import { createMissingParameterError, createRoundedParameterError, validateParameterCount } from "../statement-errors";

type Bindable = string | number | bigint | null;

/** The driver binds every JavaScript number as a float, which would change the results of `? / 2` and `text = ?`. */
function toBindable(value: SqlValue): Bindable {
  if (typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER && Math.abs(value) <= 2 ** 63) {
    throw createRoundedParameterError(value, "Pass it as a string. In SQL, write CAST(? AS INTEGER).");
  }
  return typeof value === "boolean" || Number.isSafeInteger(value) ? BigInt(value as number | boolean) : value;
}

/**
 * The arguments with which to run a statement. A list fills parameters by SQLite's own numbering, so it serves
 * `?`, `?2` and `:name` alike. An object's keys may have their `:`, `@` or `$` or not.
 */
export function bindParameters(tokens: SqlToken[], params: CompiledQuery["params"] = []): unknown[] {
  const slots = listParameterSlots(tokens);
  if (Array.isArray(params)) validateParameterCount(slots.length, params);
  const values = Array.isArray(params) ? params : slots.map((slot) => resolveNamed(slot, params));
  const anonymous: Bindable[] = [];
  const named: [string, Bindable][] = [];
  for (const [index, slot] of slots.entries()) {
    const value = toBindable(values[index] ?? null);
    if (slot === "?") anonymous.push(value);
    else named.push([slot.slice(1), value]);
  }
  return named.length > 0 ? [...anonymous, Object.fromEntries(named)] : anonymous;
}

/** Each parameter as written, at the index of its number. */
function listParameterSlots(tokens: SqlToken[]): string[] {
  const slots: string[] = [];
  for (const { kind, text } of tokens) {
    if (kind !== "parameter") continue;
    const number = text.startsWith("?") ? Number(text.slice(1)) : 0;
    while (slots.length < number) slots.push("?");
    if (number > 0 && slots[number - 1] === "?") slots[number - 1] = text;
    else if (number === 0 && (text === "?" || !slots.includes(text))) slots.push(text);
  }
  return slots;
}

function resolveNamed(slot: string, params: Record<string, SqlValue>): SqlValue | undefined {
  const key = [slot, slot.slice(1)].find((candidate) => Object.hasOwn(params, candidate));
  if (key !== undefined && slot !== "?") return params[key];
  const hint = slot === "?" ? "Give `params` as a list to fill a bare ?." : undefined;
  throw createMissingParameterError(slot, hint);
}

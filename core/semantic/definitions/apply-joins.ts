import type { Join } from "../../contract/schema";
import { createUnknownNameError, findByName, findName } from "../../contract/similar-names";
import { createQueryError } from "../model-index";
import type { DefinitionOf } from "./definition";

export interface TableColumns {
  name: string;
  columns: { name: string }[];
}

function resolveSide(tables: TableColumns[], side: Join["from"]): Join["from"] {
  const table = findByName(tables, side.table);
  if (!table)
    throw createUnknownNameError(
      "table",
      side.table,
      tables.map(({ name }) => name),
    );
  const names = table.columns.map(({ name }) => name);
  const columns = side.columns.map((requested) => {
    const name = findName(requested, names);
    if (name === undefined) throw createUnknownNameError("column", requested, names);
    return name;
  });
  return { table: table.name, columns };
}

/** Adds or removes one join. Throws an `AskliteError` if an added join names a missing table or column. */
export function applyJoinDefinition(joins: Join[], tables: TableColumns[], definition: DefinitionOf<"join">): Join[] {
  const toKey = ({ from, to }: Pick<Join, "from" | "to">): string =>
    JSON.stringify([from, to].map(({ table, columns }) => JSON.stringify([table, columns]).toLowerCase()).sort());
  const others = joins.filter((join) => toKey(join) !== toKey(definition));
  if (definition.isRejected) return others;
  const [from, to] = [resolveSide(tables, definition.from), resolveSide(tables, definition.to)];
  if (from.columns.length !== to.columns.length) {
    throw createQueryError(
      `The join has ${from.columns.length} columns in ${from.table} and ${to.columns.length} in ${to.table}.`,
    );
  }
  if (JSON.stringify(from) === JSON.stringify(to)) throw createQueryError("A column cannot be joined to itself.");
  // A user's join replaces a guess about the same columns.
  const isReplaced = (join: Join): boolean => join.inferred && JSON.stringify(join.from) === JSON.stringify(from);
  return [...others.filter((join) => !isReplaced(join)), { from, to, inferred: false }];
}

import type { ChildList, ParentLink, RawCell, RawRow, RawTable } from "../raw-table";
import { isJsonObject } from "./json-values";

type RecordBatches = () => AsyncIterable<unknown[]>;

/** An object with more members than this is a lookup, not a group of fields. */
const maxFlattenedKeys = 50;
/** Below this depth, a new object stays JSON text once the table has `maxDeepColumns`, to stay within SQLite's limit. */
const shallowDepth = 3;
const maxDeepColumns = 500;

/** An element of a parent record's list. */
class ChildRecord {
  constructor(
    readonly value: unknown,
    readonly parentKey: RawCell,
  ) {}
}

/** Creates a table with a row for each record. The first column of a child table is `linkColumn`. */
export function createRecordTable(readRecords: RecordBatches, notes: Set<string>, linkColumn?: string): RawTable {
  const flattener = new RecordFlattener(notes, linkColumn);
  return {
    keys: flattener.keys,
    decimalPoint: true,
    readsParentKeys: linkColumn !== undefined,
    notes,
    async *batches(): AsyncGenerator<RawRow[]> {
      for await (const records of readRecords()) yield records.map((record) => flattener.toRow(record));
    },
    listChildren: (): ChildList[] =>
      [...flattener.listPaths.values()].map((path) => ({
        column: path.join("_"),
        open: (link) => createRecordTable(() => readChildRecords(readRecords, path, link), new Set(), link.column),
      })),
  };
}

async function* readChildRecords(
  readParents: RecordBatches,
  path: string[],
  link: ParentLink,
): AsyncGenerator<unknown[]> {
  let parentRowNumber = 0;
  for await (const parents of readParents()) {
    yield parents.flatMap((parent) => {
      parentRowNumber++;
      const list = path.reduce<unknown>(
        (value, key) => (isJsonObject(value) ? value[key] : undefined),
        toFields(parent),
      );
      // Converters from XML write a list with one element as the element itself.
      const elements = Array.isArray(list) ? list.filter((element) => element !== null) : [list].filter(hasMembers);
      const parentKey = elements.length > 0 ? link.getParentKey(parentRowNumber) : null;
      return elements.map((element) => new ChildRecord(element, parentKey));
    });
  }
}

function hasMembers(value: unknown): boolean {
  return isJsonObject(value) && Object.keys(value).length > 0;
}

function toFields(record: unknown): Record<string, unknown> {
  const value = record instanceof ChildRecord ? record.value : record;
  return isJsonObject(value) ? value : { value };
}

/** Converts records to rows, assigning each new key the next column index. */
class RecordFlattener {
  readonly keys: string[];
  /** The key paths at which some record has a list of records. */
  readonly listPaths = new Map<string, string[]>();
  private readonly indexes = new Map<string, number>();
  /** Each decision is cached, so that a second pass produces the same columns. */
  private readonly isDeepPathFlattened = new Map<string, boolean>();

  constructor(
    private readonly notes: Set<string>,
    linkColumn?: string,
  ) {
    this.keys = linkColumn ? [linkColumn] : [];
  }

  toRow(record: unknown): RawRow {
    const row: RawRow = record instanceof ChildRecord ? [record.parentKey] : [];
    this.fill(row, toFields(record), "", 1);
    return row;
  }

  /** A path's keys are joined by NUL, so that `a: {b}` and `a_b` stay two columns. */
  private fill(row: RawRow, record: Record<string, unknown>, prefix: string, depth: number): void {
    for (const key of Object.keys(record)) {
      const [value, path] = [record[key], prefix + key];
      if (isJsonObject(value) && isGroupOfFields(value) && this.canFlatten(path, depth)) {
        this.notes.add("The fields of nested objects have columns of their own.");
        this.fill(row, value, `${path}\0`, depth + 1);
        continue;
      }
      if (Array.isArray(value) && !this.listPaths.has(path) && value.some(isJsonObject))
        this.listPaths.set(path, path.split("\0"));
      row[this.indexes.getOrInsertComputed(path, () => this.keys.push(path.replaceAll("\0", "_")) - 1)] = toCell(value);
    }
  }

  private canFlatten(path: string, depth: number): boolean {
    return depth < shallowDepth || this.isDeepPathFlattened.getOrInsert(path, this.keys.length < maxDeepColumns);
  }
}

function isGroupOfFields(value: Record<string, unknown>): boolean {
  const keys = Object.keys(value);
  return keys.length > 0 && keys.length <= maxFlattenedKeys && !keys.some((key) => /\d{3}|^\d/.test(key));
}

/** Lists and lookup objects are kept as JSON text, which SQLite's JSON functions read. */
export function toCell(value: unknown): RawCell {
  if (typeof value === "string") return value.normalize();
  if (typeof value === "number" || typeof value === "boolean" || value === null) return value;
  return JSON.stringify(value);
}

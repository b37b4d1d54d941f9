import type { JsonShape } from "./json-shape";

/** A container in a JSON file whose members or elements form a table. */
export interface JsonTableLocation {
  /** The keys from the root to the container. */
  path: string[];
  /**
   * `records`: an array of objects. `keyed`: an object whose members are the records. `grid`: an array of rows.
   * `columns`: an object whose members are the columns, as arrays or as objects with the same keys.
   */
  layout: "records" | "keyed" | "grid" | "columns";
  /** The path of the array that has a grid's column names. */
  headerPath?: string[];
  /** The path of the array that has a grid's row labels, as in the `split` layout of pandas. */
  indexPath?: string[];
}

const gridKey = /^(?:data|rows|values)$/;
const headerKey = /^(?:columns|headers?)$/;
const yearPattern = /^(?:1[89]|2[01])\d\d$/;
/** Objects under these keys describe a response, as its `next` and `previous` links do. */
const metadataKey = /^_?(?:links|meta|metadata|paging|pagination)$/;
/** A nested object with more arrays of records than this groups records by key, as in one array for each day. */
const maxNestedLists = 50;

/** Finds the tables in a top-level object, at any depth. Returns none if the object is itself one record. */
export function findJsonTables(root: JsonShape): JsonTableLocation[] {
  const tables = findTablesInObject(root, []);
  if (tables.length > 0) return tables;
  const hasMemberRecords = root.objectCount > 1 || root.size > root.members.size;
  return hasMemberRecords ? [{ path: [], layout: "keyed" }] : [];
}

function findTablesInObject(shape: JsonShape, path: string[]): JsonTableLocation[] {
  const members = [...shape.members];
  // Units and their columns have the same keys, so they would otherwise match the `columns` or `keyed` layout together.
  const hasUnits = hasColumnsWithUnits(shape);
  if (hasColumnArrays(shape) || (!hasUnits && hasColumnObjects(shape))) return [{ path, layout: "columns" }];
  const listCount = members.filter(([, member]) => isRecordList(member)).length;
  const hasTooManyLists =
    listCount > 0 && (shape.size > members.length || (path.length > 0 && listCount > maxNestedLists));
  if (hasTooManyLists || (!hasUnits && hasSimilarRecords(shape))) return [{ path, layout: "keyed" }];

  const hasGrid = members.some(([key, member]) => isGrid(key, member));
  const header = hasGrid ? members.find(([key, { type }]) => headerKey.test(key) && type === "array")?.[0] : undefined;
  return members.flatMap(([key, member]): JsonTableLocation[] => {
    const memberPath = [...path, key];
    if (key === header) return [];
    if (isGrid(key, member)) {
      const headerPath = header ? [...path, header] : undefined;
      const index = shape.members.get("index");
      const hasIndex = header && index?.type === "array" && index.size === member.size;
      return [{ path: memberPath, layout: "grid", headerPath, indexPath: hasIndex ? [...path, "index"] : undefined }];
    }
    if (isRecordList(member)) return [{ path: memberPath, layout: "records" }];
    const isMetadata = listCount > 0 && metadataKey.test(key);
    return member.type === "object" && !isMetadata ? findTablesInObject(member, memberPath) : [];
  });
}

function isRecordList({ type, objectCount }: JsonShape): boolean {
  return type === "array" && objectCount > 0;
}

function isGrid(key: string, { type, arrayCount }: JsonShape): boolean {
  return gridKey.test(key) && type === "array" && arrayCount > 0;
}

/** `{"city": ["Lima", "Oslo"], "people": [10, 1]}`, with no more other members than arrays. */
function hasColumnArrays({ members, size, objectCount }: JsonShape): boolean {
  const arrays = [...members.values()].filter(({ type }) => type === "array");
  const rowCount = arrays[0]?.size ?? 0;
  const isColumn = (array: JsonShape): boolean => array.size === rowCount && array.objectCount + array.arrayCount === 0;
  const hasEnoughRows = rowCount >= (arrays.length === size ? 1 : 3);
  return objectCount === 0 && arrays.length >= Math.max(2, size / 2) && hasEnoughRows && arrays.every(isColumn);
}

/** `{"units": {"time": "iso8601", "rain": "mm"}, "hourly": {"time": […], "rain": […]}}`, in at least half of the objects. */
function hasColumnsWithUnits({ members, objectCount }: JsonShape): boolean {
  const objects = [...members.values()].filter((member) => member.members.size > 0);
  const tables = objects.filter(hasColumnArrays);
  const columnNames = new Set(tables.flatMap((table) => [...table.members.keys()]));
  const isUnits = (object: JsonShape): boolean =>
    object.members.values().every(({ type }) => type === "string" || type === "null") &&
    [...object.members.keys()].filter((key) => columnNames.has(key)).length * 2 > object.members.size;
  const unitsCount = objects.filter(isUnits).length;
  return unitsCount > 0 && unitsCount <= tables.length && (unitsCount + tables.length) * 2 >= objectCount;
}

/** The default layout of pandas: `{"city": {"0": "Lima", "1": "Oslo"}, "people": {"0": 10, "1": 1}}`. */
function hasColumnObjects({ members, size, objectCount }: JsonShape): boolean {
  const columns = [...members.values()];
  const [first] = columns;
  if (!first || objectCount < size || size > members.size) return false;
  const rowKeys = [...first.members.keys()];
  const hasSameKeys = (column: JsonShape): boolean =>
    column.size === first.size && [...column.members.keys()].every((key) => first.members.has(key));
  if (rowKeys.length === 0 || !columns.every(hasSameKeys) || first.objectCount === first.size) return false;
  // Years are more often the fields of a record than a row index.
  if (rowKeys.every((key) => /^\d+$/.test(key)) && !rowKeys.every((key) => yearPattern.test(key))) return true;
  // With any other index, each column has one type and the types differ. In records, it is the other way around.
  const columnTypes = columns.map(
    (column) => new Set([...column.members.values()].map(({ type }) => type).filter((type) => type !== "null")),
  );
  const allTypes = new Set(columnTypes.flatMap((types) => [...types]));
  return rowKeys.length > 1 && allTypes.size > 1 && columnTypes.every((types) => types.size <= 1);
}

/** Whether nearly all members are objects that share most of their keys, as in `{"u1": {…}, "u2": {…}}`. */
function hasSimilarRecords({ members, size, objectCount }: JsonShape): boolean {
  if (objectCount < 2 || objectCount < size * 0.9) return false;
  const [first, ...others] = [...members.values()].filter((member) => member.members.size > 0);
  if (!first) return false;
  const similarRecords = others.filter((other) => {
    const sharedKeyCount = [...other.members.keys()].filter((key) => first.members.has(key)).length;
    return sharedKeyCount * 2 > Math.min(first.members.size, other.members.size);
  });
  return similarRecords.length * 2 > others.length;
}

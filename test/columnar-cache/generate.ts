import Database from "better-sqlite3";
import type { CompiledQuery } from "@/mcp-server/connectors/connection";

/** A seeded generator (mulberry32). */
export class Random {
  constructor(private state: number) {}

  next(): number {
    this.state = (this.state + 0x6d2b79f5) | 0;
    let bits = Math.imul(this.state ^ (this.state >>> 15), 1 | this.state);
    bits = (bits + Math.imul(bits ^ (bits >>> 7), 61 | bits)) ^ bits;
    return ((bits ^ (bits >>> 14)) >>> 0) / 2 ** 32;
  }

  pick<Item>(...items: Item[]): Item {
    return items[Math.floor(this.next() * items.length)] as Item;
  }

  /** `text` with this probability, and otherwise nothing. */
  maybe(probability: number, text: () => string): string {
    return this.next() < probability ? text() : "";
  }

  list(min: number, max: number, generate: () => string): string[] {
    return Array.from({ length: min + Math.floor(this.next() * (max - min + 1)) }, generate);
  }
}

const words = [
  "a",
  "A",
  "b",
  "ab",
  "aB ",
  "",
  " ",
  "é",
  "É",
  "ß",
  "İ",
  "K",
  "王",
  "😀",
  "～",
  "10",
  "9",
  "1e1",
  "a%",
  "a_\n",
  "it's",
];
const dates = ["2024-02-29", "2024-12-30 23:59:59", "2025-01-01T00:30:00+02:00", "2025-01-05", "2025-02-30", "TBD"];

/** Creates tables whose values are where SQLite and DuckDB differ. The seed also chooses the indexes. */
export function generateDatabase(path: string, random: Random): void {
  const database = new Database(path).exec(`
    PRAGMA synchronous = OFF;
    CREATE TABLE facts (id INTEGER PRIMARY KEY, owner_id INTEGER, small INT, big BIGINT, price REAL, ratio DOUBLE,
      word TEXT, day DATE, mixed, amount NUMERIC, folded TEXT COLLATE NOCASE, missing TEXT);
    CREATE TABLE owners (owner_id INTEGER PRIMARY KEY, name TEXT, weight REAL, level INTEGER);
    CREATE TABLE tags (tag TEXT, rank INTEGER, PRIMARY KEY (tag, rank)) WITHOUT ROWID;
    CREATE TABLE nothing_yet (number INTEGER);
    BEGIN`);
  const orNull = <Value>(value: Value): Value | null => (random.next() < 0.15 ? null : value);
  const pickInteger = (min: number, max: number): bigint => BigInt(min + Math.floor(random.next() * (max - min + 1)));
  const insert = (table: string, values: unknown[]): unknown =>
    database.prepare(`INSERT OR IGNORE INTO ${table} VALUES (${values.map(() => "?")})`).run(values);
  for (let index = 0; index < 120; index++) {
    const values = [
      pickInteger(1, 12),
      pickInteger(-3, 4),
      random.pick(1n, -7n, 2n ** 53n + 1n, 2n ** 53n, 2n ** 62n, 2n ** 63n - 1n, -(2n ** 63n)),
      random.pick(0.1, 0.2, 0.3, 2.675, 1.005, -2.5, 0.5, 3, 0, 19.99, Number(pickInteger(0, 9999)) / 100),
      (random.next() - 0.5) * 10 ** random.pick(-6, 0, 0, 3, 8),
      random.pick(...words),
      random.pick(...dates),
      random.pick<unknown>(1n, 1, "1", 2.5, "x"),
      random.pick(1, 2.5),
      random.pick("a", "A", "b"),
    ];
    insert("facts", [pickInteger(-20, 500), ...values.map(orNull), null]);
    if (index >= 10) continue;
    insert("owners", [
      pickInteger(0, 10),
      ...[random.pick(...words), random.pick(0.1, 1, 2.5), pickInteger(0, 2)].map(orNull),
    ]);
    insert("tags", [random.pick(...words), pickInteger(0, 3)]);
  }
  const indexes = random.list(0, 2, () =>
    random.pick("small", "word DESC", "owner_id, small", "word, small", "day", "word COLLATE NOCASE"),
  );
  for (const [index, columns] of indexes.entries()) database.exec(`CREATE INDEX index_${index} ON facts (${columns})`);
  database.exec(`COMMIT; ${random.pick("", "ANALYZE")}`).close();
}

/** Generates one aggregate query over the tables of `generateDatabase`. */
export function generateQuery(random: Random): CompiledQuery {
  const pick = (...options: (string | (() => string))[]): string => {
    const option = random.pick(...options);
    return typeof option === "string" ? option : option();
  };
  const rarely = (common: () => string, ...options: string[]): string =>
    random.next() < 0.03 ? pick(...options) : common();
  const join = pick(
    "",
    "",
    "JOIN owners o ON o.owner_id = f.owner_id",
    "LEFT JOIN owners o USING (owner_id)",
    "LEFT JOIN owners o ON o.owner_id = f.owner_id AND o.level > 0",
    "JOIN owners o ON o.name = f.word",
  );
  const joined = (...columns: string[]): string[] => (join ? columns : []);
  const textLiteral = (): string => `'${pick(...words, "2024", "2025-01-01").replaceAll("'", "''")}'`;
  const numberLiteral = (): string =>
    rarely(
      () => pick("0", "1", "2", "-1", "3", "100.0", "0.3", "2.5", ":count", ":fraction"),
      "NULL",
      "'2'",
      "9007199254740992.0",
      "9223372036854775807",
      "TRUE",
    );
  const numberColumn = (): string =>
    rarely(
      () => pick("small", "small", "price", "price", "ratio", "f.owner_id", ...joined("weight", "level")),
      "big",
      "big",
      "big",
      "mixed",
      "amount",
      "word",
      "missing",
      "f.rowid",
    );
  const textColumn = (): string =>
    rarely(() => pick("word", "word", "day", ...joined("name")), "folded", "mixed", "missing", "small");

  const number = (depth: number): string => {
    if (depth <= 0 || random.next() < 0.4) return numberColumn();
    const operand = (): string => (random.next() < 0.4 ? numberLiteral() : number(depth - 1));
    return pick(
      () => `${number(depth - 1)} ${pick("+", "-", "*", "/")} ${operand()}`,
      () => `(${operand()} ${pick("+", "*", "/", "/", "%")} ${number(depth - 1)})`,
      () => `${pick("abs", "floor", "ceil", "round", "-")}(${number(depth - 1)})`,
      () => `round(${number(depth - 1)}, ${pick("1", "2")})`,
      () => `${pick("coalesce", "nullif")}(${number(depth - 1)}, ${operand()})`,
      () => `CASE WHEN ${condition(depth - 1)} THEN ${operand()} ${random.maybe(0.7, () => `ELSE ${operand()}`)} END`,
      () => `CAST(${number(depth - 1)} AS ${pick("INTEGER", "REAL")})`,
      () => pick(`length(${textColumn()})`, "CAST(substr(day, 1, 4) AS INTEGER)", `(${condition(depth - 1)})`),
    );
  };
  const text = (): string =>
    pick(
      textColumn,
      textColumn,
      () => `substr(${textColumn()}, ${pick("1, 7", "1, 1", "2", "2, 1")})`,
      () =>
        pick(
          "strftime('%Y-%m', day)",
          "date(day, '-6 days', 'weekday 1')",
          "lower(word)",
          ...joined("upper(name)", "typeof(name)"),
        ),
      () =>
        pick(`${textColumn()} || ${pick("'-'", "small")}`, `coalesce(${textColumn()}, 'none')`, "CAST(small AS TEXT)"),
    );
  const comparison = (): string => pick("=", "<>", "<", "<=", ">", ">=", "IS", "IS NOT");
  const condition = (depth: number): string =>
    pick(
      () => `${number(depth)} ${comparison()} ${pick(numberLiteral, numberColumn)}`,
      () =>
        `${text()} ${comparison()} ${rarely(() => pick(textLiteral, textLiteral, textColumn, ":label"), "10", "2024")}`,
      () =>
        `${text()} ${pick("", "NOT")} LIKE ${pick("'a%'", "'%B%'", "'_'", "'é'", "'k'", "'a\\%' ESCAPE '\\'", "'a__'", "'2025%'")}`,
      () => `${number(depth)} ${pick("", "NOT")} BETWEEN ${numberLiteral()} AND ${numberLiteral()}`,
      () =>
        `${pick("small", "price")} ${pick("", "NOT")} IN (${pick("1, 2", "3, NULL", "0.5, 3", "SELECT level FROM owners", "SELECT number FROM nothing_yet")})`,
      () =>
        pick(
          `word ${pick("", "NOT")} IN (${pick("SELECT tag FROM tags WHERE rank > 0", "'a', 10")})`,
          "price > (SELECT avg(price) FROM facts)",
        ),
      () => `${pick(numberColumn, textColumn, "missing")} ${pick("IS NULL", "IS NOT NULL", "NOT NULL")}`,
      () =>
        depth > 0 ? `${pick("", "NOT ")}${condition(depth - 1)} ${pick("AND", "OR")} ${condition(depth - 1)}` : "small",
    );
  const aggregate = (): string =>
    pick(
      "count(*)",
      () => `${pick("sum", "sum", "avg", "total", "min", "max", "count")}(${number(2)})`,
      () => `sum(${number(1)})`,
      () => `${pick("count", "count", "sum")}(DISTINCT ${number(1)})`,
      () => `count(DISTINCT ${text()})`,
    ) + random.maybe(0.15, () => ` FILTER (WHERE ${condition(0)})`);
  const measure = (): string =>
    pick(
      aggregate,
      aggregate,
      aggregate,
      () => `${pick("min", "max")}(${text()})`,
      () => `round(${aggregate()}, 2)`,
      () => `coalesce(${aggregate()}, 0)${pick("", " / 2")}`,
      () => `${pick("", "100.0 * ")}${aggregate()} / ${aggregate()}`,
    );

  const keys = random.list(0, 2, () => pick(text, textColumn, numberColumn, () => number(1)));
  if (join.includes("owners") && random.next() < 0.3)
    keys.push(pick("o.name", "o.weight", "upper(o.name)"), "o.owner_id");
  const window = random.maybe(0.1, () =>
    pick(
      "rank() OVER (ORDER BY count(*) DESC)",
      "sum(sum(price)) OVER ()",
      `sum(count(*)) OVER (ORDER BY ${keys[0] ?? "count(*)"})`,
    ),
  );
  const items = [...keys, ...random.list(1, 2, measure), window, random.maybe(0.04, textColumn)].filter(Boolean);
  const isAliased = random.next() < 0.7;
  const reference = (index: number): string =>
    pick(String(index + 1), isAliased ? `c${index}` : (items[index] as string));
  const orderBy = (): string =>
    `ORDER BY ${random.list(1, 2, () => `${reference(Math.floor(random.next() * items.length))} ${pick("", "DESC", "DESC", "NULLS LAST", "DESC NULLS FIRST")}`)}`;
  const limit = (): string => `LIMIT ${pick("1", "3", "5", "2 OFFSET 1", "2, 4")}`;
  const select = `SELECT ${random.maybe(0.05, () => "DISTINCT")} ${items.map((item, index) => (isAliased ? `${item} AS c${index}` : item)).join(", ")}
    FROM facts f ${join} ${random.maybe(0.5, () => `WHERE ${condition(1)}`)}
    ${keys.length > 0 ? `GROUP BY ${keys.map((key, index) => pick(key, reference(index)))}` : ""}
    ${random.maybe(0.2, () => `HAVING ${aggregate()} ${comparison()} ${numberLiteral()}`)}`;
  const simple = (): string => `${select} ${random.maybe(0.6, orderBy)} ${random.maybe(0.4, limit)}`;
  const sql = !isAliased
    ? simple()
    : pick(
        simple,
        simple,
        simple,
        simple,
        () => `WITH grouped AS (${simple()}) SELECT * FROM grouped ${orderBy()} ${random.maybe(0.4, limit)}`,
        () => `SELECT c0, count(*), ${pick("sum", "max", "avg")}(c${items.length - 1}) FROM (${select} ${random.maybe(0.5, () => `UNION ALL ${select}`)})
          ${random.maybe(0.4, () => `WHERE c0 ${comparison()} ${pick(textLiteral, numberLiteral)}`)} GROUP BY c0`,
      );
  return { sql, params: { count: 2, fraction: 0.1, label: "A" } };
}

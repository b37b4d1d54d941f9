import * as fc from "fast-check";
import { Temporal } from "temporal-polyfill";
import type { SemanticModel } from "@/core/semantic/semantic-model";
import type { SqlValue } from "@/core/sql/select-query";
import { createModel } from "./model";
import { type TimeStorage, timeStorages } from "./time-storages";

export type Row = Record<string, SqlValue>;

export interface Dataset {
  model: SemanticModel;
  calendar: { today: string; timeZone: string };
  /** The rows to store, by table. */
  tables: Record<string, { columns: Record<string, "integer" | "real" | "text">; rows: Row[] }>;
  /** The rows of each entity as the model means them: decoded, and with times in the user's time zone. */
  entityRows: Record<string, Row[]>;
}

export const fieldValues = {
  region: ["east", "north", "west"],
  status: ["open", "paid", "void"],
  method: ["card", "cash"],
  category: ["books", "games", "tools"],
  tag: ["eco", "new", "sale"],
  city: ["lima", "oslo", "rome"],
  channel: ["shop", "web"],
  sku: ["a1", "b2", "c3"],
  account: ["cash", "loan", "savings"],
};

/** Period boundaries and daylight saving changes, with months missing between them. */
const times = [
  "2023-12-31 23:30:00",
  "2024-01-01 00:00:00",
  "2024-01-01 03:15:00",
  "2024-01-07 22:00:00",
  "2024-01-31 18:45:00",
  "2024-02-29 12:00:00",
  "2024-03-10 07:30:00",
  "2024-03-31 23:59:59",
  "2024-07-01 02:00:00",
  "2024-12-30 09:00:00",
  "2025-01-15 10:00:00",
  "2025-02-01 00:00:00",
];

const timeZones = ["UTC", "America/New_York", "Asia/Kolkata", "Pacific/Auckland"];

async function generateRows(seed: number, count: number, columns: Record<string, SqlValue[]>): Promise<Row[]> {
  const arbitraries = Object.entries(columns).map(([name, values]) => [name, fc.constantFrom(...values)]);
  const rows = await fc.sample(fc.record<Row>(Object.fromEntries(arbitraries)), {
    seed,
    numRuns: count,
    unbiased: true,
  });
  return rows.map((row, index) => ({ id: index + 1, ...row }));
}

/** Small tables with NULLs, ties, dangling keys and childless parents. `payments.paid_at` is stored as `storageName`. */
export async function generateDataset(seed: number, storageName: keyof typeof timeStorages): Promise<Dataset> {
  const storage: TimeStorage = timeStorages[storageName];
  const timeZone = timeZones[seed % timeZones.length] as string;
  const withNull = (values: SqlValue[]): SqlValue[] => [...values, null];
  const listKeys = (count: number): SqlValue[] => withNull(Array.from({ length: count }, (_, index) => index + 1));
  const numbers = withNull([-5, 0, 1, 2, 10, 10, 25]);
  const is_deleted = [0, 0, 0, 1, null];
  let tableCount = 0;
  const generate = (count: number, columns: Record<string, SqlValue[]>): Promise<Row[]> =>
    generateRows(seed * 100 + tableCount++, count, columns);

  const customers = await generate(7, { region: withNull(fieldValues.region), is_deleted });
  const orders = await generate(16, {
    customer_id: listKeys(8),
    status: withNull(fieldValues.status),
    amount: numbers,
    ordered_at: withNull(times),
  });
  const items = await generate(26, { order_id: listKeys(17), product_id: listKeys(6), quantity: numbers, is_deleted });
  const payments = await generate(20, {
    order_id: listKeys(13),
    method: withNull(fieldValues.method),
    amount: numbers,
    paid_at: withNull(storage.isDateOnly ? times.map((time) => `${time.slice(0, 10)} 00:00:00`) : times),
  });
  const products = await generate(6, {
    category: withNull(fieldValues.category),
    price: numbers,
    tag_list: withNull(["", "eco", "eco;new", "sale;new;eco", "sale;sale"]),
  });
  const lines = await generate(18, {
    invoice_id: listKeys(7).slice(0, -1),
    sku: withNull(fieldValues.sku),
    quantity: numbers,
  });
  const invoices = (
    await generate(7, {
      city: withNull(fieldValues.city),
      channel: withNull(fieldValues.channel),
      shipping: numbers,
    })
  )
    .map((row): Row => ({ ...row, invoice_id: row.id ?? null }))
    .filter(({ id }) => lines.some((line) => line.invoice_id === id));
  const balances = await generate(20, {
    account: withNull(fieldValues.account),
    booked_on: withNull(times.map((time) => time.slice(0, 10))),
    balance: numbers,
  });

  const encodeFlag = (row: Row, index: number): Row => {
    return { ...row, is_deleted: row.is_deleted === null ? null : row.is_deleted ? (index % 2 ? "Y" : "yes") : "N" };
  };
  const encodePayment = ({ amount, paid_at, ...row }: Row, index: number): Row => ({
    ...row,
    amount: amount === null ? "n/a" : `$${amount}`,
    paid_at: paid_at ? storage.encode(String(paid_at), index) : storage.encoding.hasOtherValues ? "TBD" : null,
  });
  // `channel` is repeated on every line of an invoice; `city` and `shipping` are filled on its first line only.
  const flattenLine = (line: Row): Row => {
    const { city = null, channel = null, shipping = null } = invoices.find(({ id }) => id === line.invoice_id) ?? {};
    const isFirst = lines.find(({ invoice_id }) => invoice_id === line.invoice_id) === line;
    return { ...line, channel, city: isFirst ? city : null, shipping: isFirst ? shipping : null };
  };
  const toLocalTime = (time: SqlValue | undefined): SqlValue =>
    time && storage.encoding.isInstant
      ? String(Temporal.Instant.from(`${time}Z`).toZonedDateTimeISO(timeZone).toPlainDateTime()).replace("T", " ")
      : (time ?? null);

  const storedRows = {
    customers: customers.map(encodeFlag),
    orders,
    items: items.map(encodeFlag),
    payments: payments.map(encodePayment),
    products,
    invoice_lines: lines.map(flattenLine),
    balances,
  };
  const tables = Object.entries(storedRows).map(([table, rows]) => {
    const columns = Object.keys(rows[0] ?? {}).map((name) => {
      const isNumber = /id$|^(?:quantity|price|shipping|balance)$/.test(name) || `${table}.${name}` === "orders.amount";
      return [name, name === "paid_at" ? storage.columnType : isNumber ? "integer" : "text"];
    });
    return [table, { columns: Object.fromEntries(columns), rows }];
  });
  const tags = products.flatMap(({ id = null, tag_list }) =>
    (tag_list ? String(tag_list).split(";") : []).map((tag) => ({ product_id: id, tag })),
  );
  return {
    model: createModel(storage),
    calendar: { today: "2025-02-12", timeZone },
    tables: Object.fromEntries(tables),
    entityRows: {
      ...{ customers, orders, items, products, tags, invoices, balances, invoice_lines: lines },
      payments: payments.map((row) => ({ ...row, paid_at: toLocalTime(row.paid_at) })),
    },
  };
}

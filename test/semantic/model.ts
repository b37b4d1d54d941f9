import type { Entity, Field, SemanticModel } from "@/core/semantic/semantic-model";
import type { TimeStorage } from "./time-storages";

/** The semantic model of the tables that `generateDataset` fills. */
export function createModel(paidAt: TimeStorage): SemanticModel {
  const createField = (name: string, valueType: Field["valueType"], rest?: Partial<Field>): Field => {
    return { name, valueType, role: valueType === "number" ? "measure" : "dimension", ...rest };
  };
  const createText = (name: string, rest?: Partial<Field>): Field => createField(name, "text", rest);
  const createNumber = (name: string, rest?: Partial<Field>): Field => createField(name, "number", rest);
  const createTime = (name: string, encoding: TimeStorage["encoding"] = { formats: ["iso"] }): Field =>
    createField(name, "time", { role: "time", encoding: { type: "time", ...encoding } });
  const createTable = (name: string, fields: Field[], rest?: Partial<Entity>): Entity => {
    const id = createNumber("id", { role: "identifier", notNull: true });
    return { name, source: { type: "table", table: { name } }, key: ["id"], fields: [id, ...fields], ...rest };
  };
  const isDeleted = createField("is_deleted", "boolean", {
    encoding: { type: "boolean", trueValues: ["Y", "yes"], falseValues: ["N"] },
  });
  const excludeDeleted = (entity: string): Partial<Entity> => ({
    defaultFilter: {
      predicate: {
        type: "not",
        operands: [{ type: "in", values: [true], args: [{ type: "field", entity, name: "is_deleted" }] }],
      },
      assumption: { message: `Deleted ${entity} are left out.` },
    },
  });
  const createJoin = (from: string, column: string, to: string, key = "id"): SemanticModel["joins"][number] => {
    return { from: { table: from, columns: [column] }, to: { table: to, columns: [key] }, inferred: false };
  };
  return {
    entities: [
      createTable("customers", [createText("region"), isDeleted], excludeDeleted("customers")),
      createTable("orders", [createText("status"), createNumber("amount"), createTime("ordered_at")]),
      createTable("items", [createNumber("quantity"), isDeleted], excludeDeleted("items")),
      createTable("payments", [
        createText("method"),
        createNumber("amount", { encoding: { type: "number", removedText: ["$"] } }),
        createTime("paid_at", paidAt.encoding),
      ]),
      createTable("products", [createText("category"), createNumber("price")]),
      {
        name: "tags",
        source: { type: "elements", separator: ";" },
        key: [],
        fields: [createText("tag", { column: "value" })],
      },
      createTable("invoice_lines", [createText("sku"), createNumber("quantity")]),
      {
        name: "invoices",
        source: { type: "grouped", table: { name: "invoice_lines" }, repeatedColumns: ["channel"] },
        key: ["invoice_id"],
        fields: [createText("city"), createText("channel"), createNumber("shipping")],
      },
      createTable(
        "balances",
        [
          createText("account"),
          createTime("booked_on"),
          createNumber("balance", { additivity: "semi-additive", seriesFields: ["account"] }),
        ],
        { timeField: "booked_on" },
      ),
    ],
    joins: [
      createJoin("orders", "customer_id", "customers"),
      createJoin("items", "order_id", "orders"),
      createJoin("payments", "order_id", "orders"),
      createJoin("items", "product_id", "products"),
      createJoin("tags", "value", "products", "tag_list"),
      createJoin("invoice_lines", "invoice_id", "invoices", "invoice_id"),
    ],
    metrics: [
      {
        name: "revenue",
        expression: {
          type: "aggregate",
          name: "sum",
          args: [
            {
              type: "arithmetic",
              operator: "*",
              args: [
                { type: "field", entity: "items", name: "quantity" },
                { type: "field", entity: "products", name: "price" },
              ],
            },
          ],
        },
      },
    ],
  };
}

import { transactionName } from "../../schema/column-names";
import type { Term } from "../../terms";
import {
  type BusinessTerm,
  compareWithDeadline,
  defineRatio,
  findColumns,
  listAmounts,
  listAverageValues,
  listDocumentTotals,
  listDurations,
  listEventTables,
  listOpenFilters,
  listQuantities,
  personName,
  spendName,
  statusName,
  toColumn,
  toEventCount,
  toFilter,
  toTable,
} from "./business-concepts";
import { subjectiveTerms } from "./subjective-terms";

/** General business terms, with the columns, formulas and conditions that each can mean in a schema. */
export const businessTerms: BusinessTerm[] = [
  ...subjectiveTerms,
  defineRatio(/^(ctr|click (- )?through rate|clickthrough rate|click rate)$/, "click-through rate", "percent", [
    /^(link )?clicks$/,
    /^impressions?$/,
  ]),
  defineRatio(/^cpc$/, "cost per click", "/", [spendName, /^clicks$/]),
  defineRatio(/^(cpa|cost per acquisition)$/, "cost per conversion", "/", [spendName, /^conversions?$/]),
  defineRatio(/^(roas|return on ad spend)$/, "return on spend", "/", [/\brevenue\b/, spendName]),
  defineRatio(/^(cvr|conversion rate)$/, "conversion rate", "percent", [
    /^conversions?$/,
    /^(clicks|sessions|visits)$/,
  ]),
  defineRatio(/^(defect|scrap|reject) rate$/, "defect rate", "percent", [
    /\b(defect|scrap|reject)/,
    /\b(produced|output|inspected)\b/,
  ]),
  defineRatio(/^open rate$/, "open rate", "percent", [/^(unique )?open(s|ed)$/, /\b(sent|delivered)$/]),

  [
    /^(units|items|quantity|qty) (in stock|on hand)$|^stock levels?$/,
    (catalog) => findColumns(catalog, /\b(stock|on hand)\b/).map(({ ref }) => [toColumn(ref)]),
    0,
  ],
  [
    /^(attrition|turnover)$/,
    (catalog) =>
      catalog.columns.flatMap(({ ref, samples, words }): Term[][] => {
        const values = statusName.test(words)
          ? samples.filter((value) => /^(terminated|resigned|left)$/i.test(String(value)))
          : [];
        return values.length > 0 ? [[{ kind: "test", ref, test: { type: "is", values } }]] : [];
      }),
    0.6,
  ],
  [
    /^(never|not) (been |yet )?(sold|ordered|purchased|bought|rented|borrowed)$/,
    (catalog) =>
      catalog.tables
        .filter((table) => !catalog.soleTable && transactionName.test(table.words))
        .map((table) => [{ kind: "not" }, toTable(table)]),
    0.9,
  ],
  [
    /^(never|not) (been |yet )?(booked|visited|attended)$/,
    (catalog) => (catalog.soleTable ? [] : listEventTables(catalog)).map((table) => [{ kind: "not" }, toTable(table)]),
    1.2,
  ],
  [
    /^(lost money|made a loss|at a loss|unprofitable|loss (- )?making)$/,
    (catalog) =>
      findColumns(catalog, /^profit$/).map(({ ref }) => [
        toFilter(ref, { type: "compare", comparison: "<", value: 0 }),
      ]),
  ],
  // In a sheet of events, "who" is the column of people.
  [
    /^who$/,
    ({ soleTable }) =>
      (soleTable?.columns ?? [])
        .filter(
          ({ words, repeats }) =>
            repeats &&
            personName.test(words) &&
            !soleTable?.label.some((label) => label.words !== "description" && !label.repeats),
        )
        .map(({ ref }) => [toColumn(ref), { kind: "link", role: "with" }]),
    0.3,
  ],
  [
    /^(length of stay|stay length)$/,
    (catalog) => findColumns(catalog, /\bnights$/).map(({ ref }) => [toColumn(ref)]),
    0,
  ],
  [/^days on (the )?market$/, (catalog) => listDurations(catalog, "length of stay"), 0],
  [
    /^items per$/,
    (catalog) => listQuantities(catalog).map(({ ref }) => [toColumn(ref), { kind: "each", isPer: true }]),
    0,
  ],
  // A weak synonym of a partial name, such as "parts cost", costs more.
  [
    /^(revenue|sales|spend|spent|spending)$/,
    (catalog, phrase) =>
      listAmounts(catalog)
        .filter((ref) => phrase.startsWith("spen") || !spendName.test(catalog.getColumn(ref).words))
        .map((ref) => [{ kind: "column", ref, verb: phrase === "spent" }]),
    1.5,
  ],
  // The total of a signed amount would net off the income.
  [
    /^(amount|money) spent$/,
    (catalog) => catalog.metrics.filter(({ words }) => words === "spending").map(({ ref }) => [toColumn(ref)]),
    -0.5,
  ],
  [
    /^(customer|client|user) satisfaction$/,
    (catalog) => findColumns(catalog, /^(csat|satisfaction)\b/).map(({ ref }) => [toColumn(ref)]),
  ],
  [
    /^value of$/,
    (catalog) =>
      (catalog.soleTable ? listAmounts(catalog) : []).map((ref) => [toColumn(ref), { kind: "link", role: "of" }]),
    -0.4,
  ],
  [
    /^we (bill(ed)?|invoiced?|charged?)$/,
    (catalog) =>
      findColumns(catalog, /\b(billed|invoiced|charged)\b/).map(({ ref }) => [{ kind: "column", ref, verb: true }]),
    0,
  ],
  [/^money$/, (catalog) => listAmounts(catalog).map((ref) => [toColumn(ref)]), 0.8],
  [
    /^(how many times|how often|number of times)$/,
    (catalog) => listEventTables(catalog).map((table) => [toEventCount(catalog, table)]),
    0.4,
  ],
  [
    /^(head ?count|fte|workforce size|team size)$/,
    (catalog) =>
      catalog.tables
        .filter((table) => table === catalog.soleTable || /employee|staff|worker|people/.test(table.words))
        .map((table) => [{ kind: "count" }, toTable(table)]),
  ],
  [
    /^((units|items|pieces|quantity|qty|volume) (sold|ordered|purchased|shipped)|sales volume|unit sales)$/,
    (catalog) => listQuantities(catalog).map(({ ref }) => [toColumn(ref)]),
    -0.3,
  ],
  [
    /^(best|top|worst|least|most|slowest|fastest) (- )?(selling|sellers?|sold|ordered|purchased|moving)$|^(bestsell(ing|ers?)|(sold|sells?|(is|are|was|were) (ordered|bought|purchased)) (the )?(most|least|best))$/,
    (catalog, phrase) =>
      listQuantities(catalog).map(({ ref }) => [
        {
          kind: "peak",
          ref: { ...ref, aggregate: "sum", isDefault: true },
          descending: !/worst|least|slowest/.test(phrase),
        },
      ]),
    0,
  ],
  [/^(aov|(average|avg|mean) (order|basket|ticket|transaction|purchase|invoice) (value|size))$/, listAverageValues, -1],
  [/^(order|basket|transaction|purchase|invoice) (value|size|total|amount)s?$/, listDocumentTotals, -0.5],
  [
    /^(deal|order|contract|transaction|invoice|gift|donation|claim|loan) (size|value)$/,
    (catalog) => (catalog.soleTable ? listAmounts(catalog) : []).map((ref) => [toColumn(ref)]),
    0.6,
  ],
  [
    /^(revenue|sales) (after|net of) discounts?$|^net (revenue|sales)$/,
    (catalog) =>
      catalog.metrics
        .filter(
          ({ words, rowExpression }) => words === "revenue" && /discount/i.test(JSON.stringify(rowExpression ?? "")),
        )
        .map(({ ref }) => [toColumn(ref)]),
    -0.8,
  ],
  [
    /^(gross profit|profitable|profitability)$/,
    (catalog) =>
      [...catalog.columns, ...catalog.metrics]
        .filter(({ words }) => words === "profit")
        .slice(0, 1)
        .map(({ ref }) => [toColumn(ref)]),
  ],
  [
    /^(earners?|paid|earn|earns|earning|make|makes|making)$/,
    (catalog, phrase) =>
      findColumns(catalog, /\b(salary|wage|pay|compensation|hourly rate)\b/).map(({ ref }) =>
        !phrase.startsWith("earner")
          ? [toColumn(ref)]
          : [{ kind: "table", ref: { table: ref.table }, plural: phrase.endsWith("s") }, { kind: "by" }, toColumn(ref)],
      ),
    0.8,
  ],
  [
    /^payroll( cost)?$/,
    (catalog) =>
      findColumns(catalog, /\b(salary|wage|pay)\b/).map(({ ref }) => [
        { kind: "measure", ref: { ...ref, aggregate: "sum" } },
      ]),
  ],
  [/^units$/, (catalog) => listQuantities(catalog).map(({ ref }) => [toColumn(ref)]), 0.2],
  [
    /^(out of stock|sold out|in stock)$/,
    (catalog, phrase) =>
      findColumns(catalog, /\b(stock|on hand|inventory)\b/).map(({ ref }) => [
        toFilter(ref, { type: "compare", comparison: phrase === "in stock" ? ">" : "=", value: 0 }),
      ]),
    0.2,
  ],
  [
    /^((stock|inventory) (value|worth)|value of (the |our )?(stock|inventory))( at (cost|retail))?$/,
    (catalog, phrase) =>
      findColumns(catalog, /\b(stock|on hand)\b|^quantity$/).flatMap(({ ref }) =>
        findColumns(
          catalog,
          phrase.endsWith("retail") || findColumns(catalog, /\bcost$/).length === 0 ? /\bprice$/ : /\bcost$/,
        )
          .filter((price) => price.ref.table === ref.table)
          .slice(0, 2)
          .map((price) => [
            toColumn({
              table: ref.table,
              column: `${catalog.getColumn(ref).words} × ${price.words}`,
              formula: { operator: "*", operands: [ref, price.ref] },
            }),
          ]),
      ),
  ],
  [/^(late|delayed|past (the |their )?(due date|deadline))$/, (catalog) => compareWithDeadline(catalog, ">"), 0.9],
  [/^on (- )?time$/, (catalog) => compareWithDeadline(catalog, "<="), 0.5],
  [
    /^(over|under) budget$/,
    (catalog, phrase) =>
      findColumns(catalog, /\bbudget/).flatMap((budget) =>
        findColumns(catalog, /\b(actual|spent|spend|cost)\b/).map(({ ref }) => [
          toFilter(ref, { type: "column", comparison: phrase.startsWith("over") ? ">" : "<", other: budget.ref }),
        ]),
      ),
    0,
  ],
  // A budget in a table with no joins cannot be compared. This reading makes the decline name the missing join.
  [
    /^(over|under) budget$/,
    (catalog, phrase) =>
      findColumns(catalog, /\bbudget/)
        .filter(({ ref }) => catalog.listJoins(ref.table).length === 0)
        .flatMap(({ ref: other }) =>
          listAmounts(catalog)
            .filter(({ table }) => table !== other.table)
            .map((ref): Term[] => [
              toFilter(ref, { type: "column", comparison: phrase.startsWith("over") ? ">" : "<", other }),
              { kind: "link", role: "with" },
              toTable(catalog.getTable(other.table)),
            ]),
        ),
    0.5,
  ],
  [
    /^free (shipping|delivery)$/,
    (catalog) =>
      findColumns(catalog, /^(freight|shipping|(shipping|delivery) (fee|cost|charge|amount))$/).map(({ ref }) => [
        toFilter(ref, { type: "compare", comparison: "=", value: 0 }),
      ]),
  ],
  [/^\w+ time$|^(duration|length of stay|stay length|sales cycle( length)?|turnaround)$/, listDurations, 0.7],
  [/^(open|unresolved|outstanding|unfinished)$/, listOpenFilters, 1],
  [
    /^(repeat|returning|recurring)$/,
    (catalog) =>
      listEventTables(catalog).map(({ name }) => [
        toFilter(catalog.getRowCount(name), { type: "compare", comparison: ">", value: 1 }),
      ]),
    0.6,
  ],
  [
    /^(busiest|peak|quietest|slowest|most active|least active)$/,
    (catalog, phrase) =>
      listEventTables(catalog).map((table) => [
        { kind: "extreme", descending: !/^(q|s|l)/.test(phrase) },
        { kind: "measure", ref: { ...catalog.getRowCount(table.name), isDefault: true } },
      ]),
    0.7,
  ],
  [/^(volume|activity)$/, (catalog) => (catalog.soleTable ? [[{ kind: "count", follows: true }]] : []), 0.9],
  [
    /^(closing|ending|final|current|latest|last|month (- )?end|end of (the )?month) balance$/,
    (catalog) =>
      catalog.columns
        .filter(({ defaultAggregate }) => defaultAggregate === "closing")
        .map(({ ref }) => [{ kind: "measure", ref: { ...ref, aggregate: "closing" } }]),
    0,
  ],
  [
    /^at (the )?end of$/,
    (catalog) =>
      catalog.columns.some(({ defaultAggregate }) => defaultAggregate === "closing")
        ? [[{ kind: "link", role: "in" }]]
        : [],
    0,
  ],
];

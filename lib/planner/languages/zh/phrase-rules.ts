import { decline } from "../../decline";
import type { Catalog } from "../../schema/catalog";
import type { Term } from "../../terms";
import { withLink } from "./clauses";
import { never } from "./keywords";
import {
  classifyTerm,
  createPhrase,
  findTerm,
  getReference,
  isSameNoun,
  joinCodes,
  modifierCode,
  type Phrase,
  setPlural,
} from "./phrases";
import { hanCharacter } from "./schema-words";

function removePeriodColumn(phrases: Phrase[]): Phrase[] {
  return phrases.map(({ code, terms }) => ({
    code,
    terms: terms.map((term) => (term.kind === "period" ? { ...term, ref: undefined } : term)),
  }));
}

/** A column in units of 万 stores 100万 as 100. */
function scaleNumbers(test: Phrase[], column: Phrase[]): Phrase[] {
  const scale = /[(（](万|亿)/.exec(getReference(column)?.column ?? "")?.[1];
  const factor = scale === "万" ? 1e4 : scale ? 1e8 : 1;
  const scaleTerm = (term: Term): Term =>
    term.kind === "number" && Math.abs(term.value) >= 1e4 ? { ...term, value: term.value / factor } : term;
  return test.map(({ code, terms }) => ({ code, terms: terms.map(scaleTerm) }));
}

type Groups = [Phrase[], Phrase[], Phrase[], Phrase[], Phrase[]];
/** A pattern over the classes of phrases, and what replaces a match. It receives the phrases of each capture group. */
type Rule = [pattern: RegExp, build: (groups: Groups, catalog: Catalog) => Phrase | Phrase[] | false | undefined];

const count: Term = { kind: "count" };
const versus: Term = { kind: "versus" };

const nounRules: Rule[] = [
  [/([TC])([TC])/g, ([first, second]) => isSameNoun(first, second) && first],
  // 订单数量 counts orders, even where a column is called 数量. A table with no English label may not name things: 出库.
  [
    /(?<![gyk])([TC])d?a?(Q)/g,
    ([noun, column], catalog) => {
      const ref = getReference(noun) ?? decline();
      const { words } = ref.column ? catalog.getColumn(ref) : catalog.getTable(ref.table);
      const isQuantity = /^(line ?item )?quantity$/.test(catalog.getColumn(getReference(column) ?? decline()).words);
      return isQuantity && (ref.column !== undefined || !hanCharacter.test(words)) && decline();
    },
  ],
  [
    /(?<![gykqtN])(T)([QD])|(?<![qt])(T)(C)/g,
    ([table, column, owner, category]) => {
      const [noun, attribute] = table.length > 0 ? [table, column] : [owner, category];
      return (
        getReference(noun)?.table === getReference(attribute)?.table &&
        !findTerm(attribute, "column")?.verb &&
        attribute
      );
    },
  ],
  // 学员有多少人 counts the students.
  [/(T)d?l?(q)(T)/g, ([noun, marker, repeated]) => isSameNoun(noun, repeated) && [...marker, ...noun]],
  [/(Q)d?n/g, ([column]) => column],
  [/(Q)(o)([QN])/g, (groups) => createPhrase("Q", ...groups)],
  [/(Q)&(Q)w?d?(j)/g, ([first, second, marker]) => createPhrase("M", marker, first, { kind: "and" }, second)],
  [/(?<![gyk])(u?)d?([TCB])d?n/g, ([distinct, noun]) => createPhrase("M", count, distinct, setPlural(noun, true))],
  [/(V)(r)/g, (groups) => createPhrase("M", ...groups)],
  [/(V)T?d?%(?=e)/g, ([value]) => createPhrase("M", value, { kind: "rate" })],
  [/(?<!c)(a)d?([QM])/g, (groups) => createPhrase("M", ...groups)],
  [/(Q)d?(a)(?![gq])/g, ([column, aggregate]) => createPhrase("M", aggregate, column)],
  [/([QM])(o)([QMN])/g, (groups) => createPhrase("M", ...groups)],
  [
    /(p)d?([TC])|([TC])[dl]?(p)/g,
    ([marker, noun, subject, predicate]) => createPhrase("C", marker, predicate, noun, subject),
  ],
];

const conditionRules: Rule[] = [
  [
    /w?(N)(Q?)~(N)(Q?)w?|w?(N&N)w/g,
    ([low, , high, unit, pair]) => [
      createPhrase("X", { kind: "between" }, pair, low, low[0] && { kind: "and" }, high),
      ...unit,
    ],
  ],
  [
    /w?(P)~(P)w?|(P)&(P)w/g,
    ([first, last, left, right]) =>
      createPhrase("P", first, left, { kind: "to" }, removePeriodColumn([...last, ...right])),
  ],
  [
    /([NP])(Q?)(b)/g,
    ([value, unit, bound]) => {
      const isPeriod = joinCodes(value) === "P";
      const { comparison } = findTerm(bound, "bound") ?? decline();
      return [createPhrase(isPeriod ? "P" : "X", { kind: "compare", comparison, ofTime: isPeriod }, value), ...unit];
    },
  ],
  [/(c)(P)/g, (groups) => createPhrase("P", ...groups)],
  [/(c)(N|a)/g, (groups) => createPhrase("X", ...groups)],
  [/(?<=[QM]i?)(N)(?![TCB])/g, ([value]) => createPhrase("X", { kind: "compare", comparison: "=" }, value)],
  [/(?<=C)i(N)/g, ([value]) => createPhrase("X", { kind: "compare", comparison: "=" }, value)],
  [/(m)(S)/g, (groups) => createPhrase("X", ...groups)],
  [/([QM])(X)(Q)/g, ([column, test, unit]) => isSameNoun(column, unit) && [...column, ...test]],
  [
    /([QMCDT])d?i?(x?)(X(?:[&/]X)*)(?![TC])/g,
    ([column, not, test]) => joinCodes(column) !== "T" && createPhrase("F", column, not, scaleNumbers(test, column)),
  ],
  [/(x?)l?(X)([QTC])/g, ([not, test, noun]) => createPhrase("F", not, scaleNumbers(test, noun), setPlural(noun, true))],
  // 有滞纳金的账单 has a value in that column.
  [
    /(?<![xq])(l)(Q)(?=d[TC])/g,
    ([link, column]) => findTerm(link, "link")?.role === "with" && createPhrase("F", column),
  ],
  [/([QD])(x?c)([QD])/g, (groups) => createPhrase("F", ...groups)],
  [/(C)i?(x?)i?(V)/g, ([column, not, value]) => isSameNoun(column, value) && [...not, ...value]],
  [/(V)d?(C)/g, ([value, column]) => isSameNoun(value, column) && value],
  [/(V)([&/])(V)/g, ([first, word, second]) => isSameNoun(first, second) && createPhrase("V", first, word, second)],
  [/(V)(V)/g, ([first, second]) => isSameNoun(first, second) && createPhrase("V", first, { kind: "and" }, second)],
  [/(V)~(V)/g, ([first, second]) => !isSameNoun(first, second) && [...first, ...second]],
  // 顺丰和中通哪个 chooses between values of one column.
  [
    /(V)k(?![TCBD])/g,
    ([values]) => {
      const ref = getReference(values) ?? decline();
      const [first, , ...rest] = values[0]?.terms ?? [];
      return (
        rest.length === 1 && [
          createPhrase("F", first, { kind: "or" }, ...rest),
          createPhrase("C", { kind: "column", ref }),
        ]
      );
    },
  ],
  // 男生和女生各有多少 compares them.
  [/(V)g(?![TCBD])/g, ([values]) => [...values, createPhrase("v", versus)]],
  // 德国客户的总金额 is one total, and not one for each customer.
  [/(V)C(?=d[QM](?![set]))/g, ([value]) => value],
  // 买了多少钢板 asks for the quantity of that product.
  [
    /(l)q(V)$/g,
    ([verb, value], catalog) => {
      const { columns } = catalog.getTable(getReference(value)?.table ?? decline());
      const quantity =
        findTerm(verb, "link")?.role === "trade" && columns.find(({ words }) => /\bquantity$/.test(words));
      return quantity && [...value, createPhrase("Q", { kind: "column", ref: quantity.ref })];
    },
  ],
  [/([VP])(E)/g, ([value, not]) => createPhrase("F", not, value)],
  [/(V)v(V)/g, ([first, second]) => createPhrase("V", first, versus, second)],
  [/(P)[&v](P)/g, ([first, second]) => createPhrase("P", first, versus, second)],
  [
    /(x)(l?)([VP])/g,
    ([not, link, value]) =>
      createPhrase("F", not, link, link.length === 0 && findTerm(not, "not") === never ? withLink : undefined, value),
  ],
  [/(x)l?([TCQD])/g, ([not, noun]) => createPhrase("F", not, setPlural(noun, true))],
  [/([FVP])(\/)([FVP])/g, (groups) => createPhrase("F", ...groups)],
];

const shapeRules: Rule[] = [
  // 捐款最多 is about money, and 订单最多 about a count.
  [
    /(?<![kg])(T)(e)/g,
    ([noun, extreme], catalog) => {
      const { table } = getReference(noun) ?? decline();
      const ref =
        /\b(donation|expense|payment)s?$/.test(catalog.getTable(table).words) && catalog.findAmountColumn(table);
      return ref && createPhrase("K", extreme, { kind: "column", ref });
    },
  ],
  [/(e)&(e)d?(Q)/g, ([first, second, column]) => [createPhrase("K", first, column), createPhrase("K", second, column)]],
  [
    /y([QMD])s*(t)|(?<!d)([QM])d?s*(t)/g,
    ([key, top, measure, rank]) => {
      const { descending = true, limit, offset } = findTerm([...top, ...rank], "top") ?? decline();
      return [
        createPhrase("K", { kind: "extreme", descending }, key, measure),
        createPhrase("t", { kind: "top", limit, offset }),
      ];
    },
  ],
  [/y([QMDC])(s+)/g, ([key, sort]) => createPhrase("O", sort, { kind: "by" }, key)],
  [
    /([gy])([TCBD](?:&g?[TCBD])*)/g,
    ([marker, nouns]) =>
      nouns
        .filter(({ code }) => /[TCBD]/.test(code))
        .map((noun) => createPhrase("G", findTerm(marker, "each") ?? { kind: "each" }, noun)),
  ],
  [
    /([gy])(Q)(?=d?[lq]*[TCMQq])/g,
    ([, column], catalog) =>
      (catalog.getColumn(getReference(column) ?? decline()).distinct ?? Number.POSITIVE_INFINITY) <= 20 &&
      createPhrase("G", { kind: "each" }, column),
  ],
  // 平均每个客户的金额 is the average of the customers' totals.
  [
    /(a)(G)d?(Q)/g,
    ([aggregate, group, column], catalog) =>
      findTerm(group, "each")?.isPer &&
      catalog.getDefaultAggregate(getReference(column) ?? decline()) === "sum" && [
        createPhrase(modifierCode, {
          kind: "rollup",
          aggregate: (findTerm(aggregate, "aggregate") ?? decline()).aggregate,
        }),
        ...group,
        createPhrase("M", { kind: "aggregate", aggregate: "sum" }, column),
      ],
  ],
  [/([CB])d?h/g, ([column]) => [createPhrase("G", { kind: "each" }, column), createPhrase("q")]],
  [/(Q)d?(h)/g, (groups) => createPhrase("M", ...groups)],
  [/([QMD])[di]?(e)(?![QD])/g, ([measure, extreme]) => createPhrase("K", extreme, measure)],
  [
    /([QD])(e)([QD])/g,
    ([column, extreme, implied]) => isSameNoun(column, implied) && createPhrase("K", extreme, column),
  ],
  [
    /(?<![kg])([TC])(e)/g,
    ([noun, extreme]) =>
      findTerm(extreme, "extreme")?.counts && createPhrase("K", extreme, count, setPlural(noun, true)),
  ],
  [/(e)d?([QMD])/g, (groups) => createPhrase("K", ...groups)],
  [
    /(?<=k.*)(e)d?([TC])$/g,
    ([extreme, noun]) =>
      findTerm(extreme, "extreme")?.counts && createPhrase("K", extreme, count, setPlural(noun, true)),
  ],
  [
    /(N)(?=d?[TCB]|i|$)/g,
    ([number]) => {
      const { value, unit } = findTerm(number, "number") ?? decline();

      return !unit && createPhrase("t", { kind: "top", limit: value });
    },
  ],
];

function applyRule(phrases: Phrase[], [pattern, build]: Rule, catalog: Catalog): Phrase[] {
  const expression = new RegExp(pattern, "dg");
  for (let match = expression.exec(joinCodes(phrases)); match; match = expression.exec(joinCodes(phrases))) {
    const groups = Array.from({ length: 5 }, (_, index) => phrases.slice(...(match.indices?.[index + 1] ?? [0, 0])));
    const built = build(groups as Groups, catalog);
    if (built) phrases.splice(match.index, match[0].length, ...[built].flat());
    expression.lastIndex = built ? 0 : match.index + 1;
  }
  return phrases;
}

/** Combines adjacent terms into measures, conditions, groups and rankings. */
export function buildPhrases(terms: Term[], catalog: Catalog): Phrase[] {
  const phrases = terms.map((term) => createPhrase(classifyTerm(term, catalog), term));
  return [...nounRules, ...conditionRules, ...shapeRules].reduce(
    (current, rule) => applyRule(current, rule, catalog),
    phrases,
  );
}

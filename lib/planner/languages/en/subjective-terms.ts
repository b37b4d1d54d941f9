import type { Comparison, Reference } from "../../request";
import type { Catalog } from "../../schema/catalog";
import type { CatalogColumn } from "../../schema/catalog-table";
import type { Term } from "../../terms";
import { type BusinessTerm, findColumns, toColumn, toFilter, toTable } from "./business-concepts";

/** Fractions of the rating scale. */
const ratingThresholds = { good: 0.7, excellent: 0.75 };
/** An average of fewer votes, or a minimum over fewer rows, is not evidence of quality. */
const minVoteCount = 50;
const minRowCount = 3;
const maxLowBudget = 10_000_000;
const minBlockbusterRevenue = 100_000_000;
/** Higher than the cost of a stored value or a column with the same name. */
const matchCost = 0.9;

const voteCountName = /^((vote|review|rating) count|(number (of )?)?(votes|reviews))$/;

function findSibling(column: CatalogColumn, pattern: RegExp, catalog: Catalog): CatalogColumn | undefined {
  return findColumns(catalog, pattern).find(({ ref }) => ref.table === column.ref.table);
}

/** The columns of average votes. A ranking by one needs `minVoteCount` votes, if the table has counts far above that. */
function listVoteAverages(catalog: Catalog): Term[][] {
  return findColumns(catalog, /^(average (vote|review)|(vote|review) average)$/).map((rating) => {
    const votes = findSibling(rating, voteCountName, catalog);
    if (!votes || !(Number(votes.max) > 10 * minVoteCount)) return [toColumn(rating.ref)];
    return [
      toColumn({
        ...rating.ref,
        rankingCondition: { ref: votes.ref, test: { type: "compare", comparison: ">=", value: minVoteCount } },
      }),
    ];
  });
}

function createThreshold(ref: Reference, comparison: Comparison, value: number): Term {
  return toFilter(ref, { type: "compare", comparison, value });
}

function listRatings(catalog: Catalog): CatalogColumn[] {
  return findColumns(catalog, /\b(rating|stars|review score|(vote|review) average|average (vote|review))$/);
}

/** `fraction` of the 5, 10 or 100 point scale that holds the column's values. */
function getScaleValue({ max }: CatalogColumn, fraction: number): number {
  return fraction * ([5, 10].find((scale) => Number(max) <= scale) ?? 100);
}

/** Rows with an excellent rating from enough votes, and below-average popularity. */
function listUnderratedFilters(catalog: Catalog, phrase: string): Term[][] {
  return listRatings(catalog).flatMap((rating) => {
    const votes = findSibling(rating, voteCountName, catalog)?.ref;
    const popularity = findSibling(rating, /\b(popularity|views)$/, catalog)?.ref ?? votes;
    if (!popularity) return [];
    return [
      [
        ...(phrase.includes("gem") ? [toTable(catalog.getTable(rating.ref.table))] : []),
        createThreshold(rating.ref, ">=", getScaleValue(rating, ratingThresholds.excellent)),
        ...(votes && votes !== popularity ? [createThreshold(votes, ">=", minVoteCount)] : []),
        toFilter(popularity, { type: "against", comparison: "<", aggregate: "avg" }),
      ],
    ];
  });
}

/** The columns that match `pattern` and have values over `threshold`, so that the threshold fits their scale. */
function listColumnsOver(catalog: Catalog, pattern: RegExp, threshold: number): Reference[] {
  return findColumns(catalog, pattern)
    .filter(({ max }) => Number(max) > threshold)
    .map(({ ref }) => ref);
}

/** Words of judgement, read as conventional thresholds. The answer's reading states each threshold. */
export const subjectiveTerms: BusinessTerm[] = [
  [/^(ratings?|rated)$/, listVoteAverages, 0.4],
  [/^(hidden gems?|underrated|overlooked)$/, listUnderratedFilters, matchCost],
  [
    /^consistently ((highly|well|top) (- )?(rated|reviewed)|good|great)$/,
    (catalog) =>
      listRatings(catalog).map((rating) => [
        createThreshold({ ...rating.ref, aggregate: "min" }, ">=", getScaleValue(rating, ratingThresholds.good)),
        createThreshold(catalog.getRowCount(rating.ref.table), ">=", minRowCount),
      ]),
    matchCost,
  ],
  // A budget of 0 is unknown, not low.
  [
    /^(indie|low (- )?budget)$/,
    (catalog) =>
      listColumnsOver(catalog, /^budget$/, maxLowBudget).map((ref) => [
        toFilter(ref, { type: "between", low: 1, high: maxLowBudget }),
      ]),
    matchCost,
  ],
  [
    /^blockbusters?$/,
    (catalog) =>
      listColumnsOver(catalog, /\b(revenue|gross|box office)$/, minBlockbusterRevenue).map((ref) => [
        createThreshold(ref, ">=", minBlockbusterRevenue),
      ]),
    matchCost,
  ],
];

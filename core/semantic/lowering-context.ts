import type { TimeUnit } from "../sql/functions";
import type { SelectQuery, SqlExpression } from "../sql/select-query";
import type { ModelIndex } from "./model-index";
import type { Assumption, Field } from "./semantic-model";
import type { FieldReference, Predicate, SemanticQuery } from "./semantic-query";
import type { ValueTraits } from "./value-traits";

/** The user's date, as YYYY-MM-DD, and IANA time zone. */
export interface UserCalendar {
  today: string;
  timeZone: string;
}

export interface ModelElementName {
  entity?: string;
  field?: string;
  metric?: string;
}

/** An assumption that a query depends on, with the element of the model that a correction would change. */
export interface AppliedAssumption extends Assumption, ModelElementName {}

/** Restricts a query to the joined rows that pass a SQL condition. Its root table always has an alias. */
export interface RowRestriction {
  /** Joined whether or not an output reads them. */
  entities: string[];
  testedFields: FieldReference[];
  buildCondition(scope: {
    getColumn(entity: string, name: string): SqlExpression;
    lowerPredicate(predicate: Predicate): SqlExpression;
  }): SqlExpression;
}

export interface LoweringContext extends UserCalendar {
  restriction?: RowRestriction;
  /** Columns are qualified even without a join, so that a caller can join the root table to more. */
  isRootAliased?: boolean;
  index: ModelIndex;
  query: Pick<SemanticQuery, "dropUnmatched" | "ignoreDefaultFilters" | "joins">;
  /** The fields that the query filters or groups by. A default filter on one of them does not apply. */
  testedFields: FieldReference[];
  /** The entities whose default filter is part of the query's filter, and so applies to the rows that refer to them. */
  filteredSubjects?: string[];
  recordAssumption(assumption: Assumption | undefined, element: ModelElementName): void;
  lowerSubquery(query: SemanticQuery): SelectQuery;
}

/** A lowered expression, with what is known of its values. */
export interface LoweredValue extends ValueTraits {
  sql: SqlExpression;
  /** `sql` gives this field's stored form, which `decodeValue` reads. */
  storedAs?: Field;
  /** The values are labels of periods of this unit. */
  bucket?: TimeUnit;
  notNull?: boolean;
}

export interface RelationColumn extends LoweredValue {
  name: string;
  hidden?: boolean;
  isDimension: boolean;
}

/** A query under construction. Its `columns` become the select list. */
export interface Relation {
  clauses: Omit<SelectQuery, "select">;
  columns: RelationColumn[];
  /** The last part of SQL's evaluation order that is in use. A stage that needs an earlier part starts a new SELECT. */
  phase: "rows" | "groups" | "windows" | "page";
}

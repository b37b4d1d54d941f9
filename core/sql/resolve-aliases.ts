import type { SelectQuery, SqlExpression } from "./select-query";

/** Copies a tree of expressions, with the nodes that `replace` returns. Subqueries are left as they are. */
function mapExpressions<Tree>(tree: Tree, replace: (node: SqlExpression) => SqlExpression | undefined): Tree {
  if (typeof tree !== "object" || tree === null || "select" in tree) return tree;
  if (Array.isArray(tree)) return tree.map((item) => mapExpressions(item, replace)) as Tree;
  const replacement = "type" in tree ? replace(tree as SqlExpression) : undefined;
  const entries = replacement ? [] : Object.entries(tree).map(([key, value]) => [key, mapExpressions(value, replace)]);
  return (replacement ?? Object.fromEntries(entries)) as Tree;
}

/** The name that qualifies the columns of `source`. */
export function getQualifier(source: SelectQuery["from"]): string | undefined {
  return source?.alias ?? (source?.type === "table" ? source.table.name : undefined);
}

/**
 * Rewrites a query for an engine that looks names up in the select list first. A column that an alias hides is
 * qualified, and HAVING, which sees no other column, reads a computed group key through an aggregate.
 */
export function avoidAliasResolution(query: SelectQuery): SelectQuery {
  const { from, select, groupBy = [] } = query;
  const table = query.joins?.length ? undefined : getQualifier(from);
  const hidingAliases = select.flatMap(({ alias, expression }) =>
    expression.type === "column" && expression.name === alias ? [] : (alias?.toLowerCase() ?? []),
  );
  const qualify = (node: SqlExpression): SqlExpression | undefined =>
    node.type === "column" && !node.table && hidingAliases.includes(node.name.toLowerCase())
      ? { ...node, table }
      : undefined;
  const computedKeys = groupBy.filter(({ type }) => type !== "column").map((key) => JSON.stringify(key));
  const having = mapExpressions(query.having, (node) => {
    if (node.type === "aggregate") return node;
    return computedKeys.includes(JSON.stringify(node)) ? { type: "aggregate", name: "max", args: [node] } : undefined;
  });
  return {
    ...query,
    select: mapExpressions(select, qualify),
    groupBy: mapExpressions(groupBy, qualify),
    having: mapExpressions(having, qualify),
    orderBy: mapExpressions(query.orderBy, qualify),
  };
}

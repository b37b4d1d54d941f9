import { AskliteError } from "../../contract/errors";
import { createUnknownNameError, findSimilarNames, formatNameList } from "../../contract/similar-names";
import { createQueryError } from "../model-index";
import type { Entity, Field, SemanticModel } from "../semantic-model";
import type { FieldReference } from "../semantic-query";
import { quoteFormulaName } from "./format-formula";
import type { SyntaxNode } from "./parse-syntax";

export type NameNode = Extract<SyntaxNode, { type: "name" }>;

export interface FormulaScope {
  /** The entity that an unqualified column name is looked up in first. */
  table?: string;
  /** Unqualified names are looked up only in `table`, so a stored formula never rebinds to another table's column. */
  isStrict?: boolean;
  /** The metric being defined. In its own formula, this name is a column. */
  metricName?: string;
}

const normalizeName = (name: string): string => name.toLowerCase().replace(/[\s_]/g, "");

/** Prefers the exact spelling, and otherwise ignores letter case, spaces and underscores. */
export function findNamed<Item extends { name: string }>(items: Item[], name: string): Item | undefined {
  const normalized = normalizeName(name);
  return items.find((item) => item.name === name) ?? items.find((item) => normalizeName(item.name) === normalized);
}

export function requireEntity({ entities }: SemanticModel, name: string): Entity {
  const entity = findNamed(entities, name);
  if (entity) return entity;
  throw createUnknownNameError(
    "table",
    name,
    entities.map((candidate) => candidate.name),
  );
}

export function requireField({ fields }: Entity, name: string): Field {
  const field = findNamed(fields, name);
  if (field) return field;
  throw createUnknownNameError(
    "column",
    name,
    fields.map((candidate) => candidate.name),
  );
}

export function listSyntaxNodes(node: SyntaxNode): SyntaxNode[] {
  return [node, ...("args" in node ? node.args.flatMap(listSyntaxNodes) : [])];
}

/** Resolves the names of one formula. */
export class FormulaNames {
  readonly nodes: NameNode[];

  constructor(
    readonly model: SemanticModel,
    root: SyntaxNode,
    private readonly scope: FormulaScope,
  ) {
    this.nodes = listSyntaxNodes(root).filter((node) => node.type === "name");
  }

  findMetric({ table, name }: NameNode): string | undefined {
    const metric = table === undefined ? findNamed(this.model.metrics, name)?.name : undefined;
    return metric?.toLowerCase() === this.scope.metricName?.toLowerCase() ? undefined : metric;
  }

  isField(node: NameNode): boolean {
    return this.listOwners(node).length > 0;
  }

  resolveField(node: NameNode): FieldReference {
    const owners = this.listOwners(node);
    const [entity, rival] = this.selectLikeliest(owners);
    if (!entity) throw this.createUnknownError(node);
    if (rival) {
      const names = owners.map(({ name }) => `${quoteFormulaName(name)}.${quoteFormulaName(node.name)}`);
      throw createQueryError(`Several tables have a column ${node.name}.`, `Use one of ${formatNameList(names, 5)}.`);
    }
    return { type: "field", entity: entity.name, name: requireField(entity, node.name).name };
  }

  /** The entity whose rows `count(*)` counts. */
  resolveRows(table = this.scope.table): string {
    if (table !== undefined) return requireEntity(this.model, table).name;
    const tables = this.model.entities.filter(({ source }) => source.type === "table");
    const [entity, rival] = this.selectLikeliest(tables);
    if (entity && !rival) return entity.name;
    const hint = `Name the table, as in count(${quoteFormulaName(entity?.name ?? "orders")}).`;
    throw createQueryError("count(*) could count the rows of several tables.", hint);
  }

  private listOwners({ table, name }: NameNode): Entity[] {
    const qualifier = table ?? this.scope.table;
    const entity = qualifier === undefined ? undefined : requireEntity(this.model, qualifier);
    if (entity && findNamed(entity.fields, name)) return [entity];
    if (table !== undefined || this.scope.isStrict) return [];
    return this.model.entities.filter(({ fields }) => findNamed(fields, name));
  }

  /** The entities that have the most of the formula's names. */
  private selectLikeliest(entities: Entity[]): Entity[] {
    const scores = entities.map((entity) => {
      const isOwned = ({ table, name }: NameNode): unknown =>
        table === undefined ? findNamed(entity.fields, name) : findNamed([entity], table);
      return this.nodes.filter(isOwned).length;
    });
    const bestScore = Math.max(...scores);
    return entities.filter((_, index) => scores[index] === bestScore);
  }

  private createUnknownError(node: NameNode): AskliteError {
    const { table, name } = node;
    if (this.findMetric(node)) {
      return createQueryError(`${name} is a metric, so it cannot be used inside an aggregate or a condition.`);
    }
    const qualifier = table ?? (this.scope.isStrict ? this.scope.table : undefined);
    const entities = qualifier === undefined ? this.model.entities : [requireEntity(this.model, qualifier)];
    const candidates = [...entities.flatMap(({ fields }) => fields), ...(table ? [] : this.model.metrics)];
    const similar = findSimilarNames(
      name,
      candidates.map((candidate) => candidate.name),
    ).map(quoteFormulaName);
    const hint = similar.length > 0 ? `Did you mean ${similar.join(" or ")}?` : "Text goes in single quotes.";
    const message = qualifier ? `${qualifier} has no column named ${name}.` : `No column or metric named ${name}.`;
    return new AskliteError("unknown_column", message, hint);
  }
}

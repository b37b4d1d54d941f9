import type { ColumnProfile, Join, TableProfile } from "@/core/contract/schema";
import type { DialectName } from "@/core/sql/dialect";
import { mapDeclaredType } from "../../connectors/federation/column-types";
import { qualifySchema, qualifyTable } from "../../connectors/federation/member-tables";
import { getDialect } from "../../connectors/registry";
import type { Services } from "../../services";
import type { ServedSource } from "../../sources/sources";
import { confirmMemberJoinsJob } from "../jobs";
import { type JoinCandidate, listJoinCandidates, selectJoins } from "../profile/join-candidates";
import type { MemberJoinSide } from "../profile/profile-jobs";
import type { DatabaseProfile, TableRecord } from "../refresh-profile";

export interface MemberProfile {
  source: ServedSource;
  profile: Pick<DatabaseProfile, "records" | "joins" | "schemaVersion">;
}

const sqliteTypes: Partial<Record<ColumnProfile["kind"], string>> = {
  integer: "BIGINT",
  year: "BIGINT",
  real: "DOUBLE",
  blob: "BLOB",
};

/** The column with the type that it has in DuckDB. */
function convertColumn(column: ColumnProfile, dialect: DialectName): ColumnProfile {
  if (dialect !== "sqlite") return { ...column, type: mapDeclaredType(column.type, dialect).name };
  const type = (column.strayText !== "found" && sqliteTypes[column.kind]) || "VARCHAR";
  return { ...column, type, ...(column.strayText && { nativeType: "text" }) };
}

export function qualifyJoin(memberId: string, { from, to, inferred }: Join): Join {
  const qualify = (side: Join["from"]): Join["from"] => ({ ...side, table: qualifyTable(memberId, side.table).name });
  return { from: qualify(from), to: qualify(to), inferred };
}

/** The profile of a federation, from those of its members. It reads rows only to confirm joins between members. */
export async function combineProfiles(services: Services, members: MemberProfile[]): Promise<DatabaseProfile> {
  const records = new Map<string, TableRecord>();
  const originals = new Map<string, { source: ServedSource; table: TableProfile }>();
  for (const { source, profile } of members) {
    const dialect = getDialect(source.location).name;
    for (const { profile: table, schema, version } of profile.records.values()) {
      const identity = qualifyTable(source.id, table.name);
      const columns = table.columns.map((column) => convertColumn(column, dialect));
      const qualified = { ...table, ...identity, columns };
      records.set(identity.name, { profile: qualified, schema: qualifySchema(source.id, schema), version });
      originals.set(identity.name, { source, table });
    }
  }
  const tables = Array.from(records.values(), ({ profile }) => profile);
  const memberJoins = members.flatMap(({ source, profile }) =>
    profile.joins.map((join) => qualifyJoin(source.id, join)),
  );

  const toSide = ({ table: name, column }: JoinCandidate["from"]): MemberJoinSide => {
    const { source, table } = originals.get(name) as { source: ServedSource; table: TableProfile };
    return { location: source.location, table, column };
  };
  // The name rules read the table's own name, without any schema.
  const namedTables = tables.map((table) => {
    const original = originals.get(table.name)?.table;
    return { ...table, id: { ...table.id, name: original?.id?.name ?? original?.name ?? table.name } };
  });
  const candidates = listJoinCandidates(namedTables, memberJoins).filter(
    ({ from, to }) => originals.get(from.table)?.source !== originals.get(to.table)?.source,
  );
  const pairs = candidates.map(({ from, to }) => ({ from: toSide(from), to: toSide(to) }));
  const verdicts = pairs.length > 0 ? await services.jobs.run(confirmMemberJoinsJob, { pairs }) : [];
  return {
    tables,
    joins: [...memberJoins, ...selectJoins(candidates.filter((_, index) => verdicts[index]))],
    // A view is profiled on demand only in its own source.
    unread: [],
    records,
    schemaVersion: members.map(({ profile }) => profile.schemaVersion).join(),
    joinCandidates: [],
  };
}

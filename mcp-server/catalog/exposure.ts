import type { ColumnReference, Exposure, Lineage } from "@/core/contract/lineage";
import type { ColumnProfile, TableProfile } from "@/core/contract/schema";
import { findByName } from "@/core/contract/similar-names";

/**
 * The masking policy, for every engine: if a statement reads a secret column, each result column is secret unless its
 * origin is a non-secret column. A column that is missing from `tables` counts as secret. JSON with a secret
 * member counts as a secret read, since an expression could extract it; the unchanged value is masked member by member.
 */
export function assessExposure({ reads, outputs }: Lineage, tables: TableProfile[]): Exposure {
  const findProfile = ({ table, column }: ColumnReference): ColumnProfile | undefined =>
    findByName(findByName(tables, table)?.columns ?? [], column);
  const isSecret = (reference: ColumnReference): boolean => {
    const profile = findProfile(reference);
    return !profile || profile.secret === true;
  };
  const secretReads = reads.filter((reference) => isSecret(reference) || findProfile(reference)?.hasSecretMembers);
  const secretColumns = [...new Set(secretReads.map(({ column }) => column))];
  return {
    secretColumns,
    outputs: outputs.map(({ name, origin }) => ({
      name,
      isSecret: secretColumns.length > 0 && (!origin || isSecret(origin)),
    })),
  };
}

import { hash } from "node:crypto";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { findSource, isFederation, listMembers } from "@/core/contract/federation";
import type { ServedSource } from "./sources";

/** The source or federation with this id or key, if `sources` has it or all its members. */
export function findServedSource(sources: ServedSource[], idOrKey: string): ServedSource | undefined {
  const source = findSource(sources, idOrKey);
  if (!source || !isFederation(source)) return source as ServedSource | undefined;
  const members = listMembers(sources, source);
  const sorted = members.toSorted((first, second) => first.key.localeCompare(second.key));
  // Inside a member's directory, so that it is deleted with that member.
  const name = hash("sha1", sorted.map(({ key }) => key).join());
  const directory = join((sorted[0] as ServedSource).directory, "federations", name);
  mkdirSync(directory, { recursive: true });
  const locations = members.map(({ id, location }) => ({ id, location }));
  return { ...source, members, directory, path: "", location: { engine: "federation", members: locations } };
}

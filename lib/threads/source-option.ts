import { findSource, listMembers } from "@/core/contract/federation";
import type { Source } from "@/core/contract/sources";
import { qualifySourceNames } from "@/core/text/qualify-names";
import { allSourcesId } from "./chat-message";
import type { Thread } from "./threads";

/** A thread's source as displayed in the UI. It has no path, since it is sent to the browser. */
export interface SourceOption {
  id: string;
  name: string;
  kind: Source["kind"] | "all" | "unavailable";
  isSample?: boolean;
  /** The source exists, and the user has lost the grant to it. */
  isRevoked?: boolean;
  warning?: string;
  /** Only for a federation. */
  memberIds?: string[];
}

export const overviewQuestion = "Give me an overview";

export const allSourcesOption: SourceOption = { id: allSourcesId, name: "All sources", kind: "all" };

function toSourceOption({ id, name, kind, origin, warning }: Source): SourceOption {
  return { id, name, kind, isSample: origin === "sample", warning };
}

/** The picker's choices. */
export function listSourceOptions(sources: Source[]): SourceOption[] {
  return [...qualifySourceNames(sources).map(toSourceOption), allSourcesOption];
}

/** The option for a source or a federation. */
export function findSourceOption(sources: Source[], idOrKey: string): SourceOption | undefined {
  const source = findSource(qualifySourceNames(sources), idOrKey);
  if (!source) return undefined;
  const members = listMembers(sources, source);
  if (members.length === 0) return toSourceOption(source);
  const warning = members.find((member) => member.warning)?.warning;
  return { ...toSourceOption(source), warning, memberIds: members.map(({ id }) => id) };
}

export function getThreadSourceOption(
  { source: threadSource }: Pick<Thread, "source">,
  sources: Source[],
): SourceOption {
  if (!threadSource) return allSourcesOption;
  // By key: another file may have taken the id since.
  const option = findSourceOption(sources, threadSource.key);
  if (option) return option;
  const replacement = sources.find(({ id, origin }) => id === threadSource.id && origin === "file");
  return { id: threadSource.id, name: threadSource.id, kind: "unavailable", warning: replacement?.warning };
}

export function buildNewChatUrl(...sourceIds: string[]): string {
  return `/?${new URLSearchParams(sourceIds.map((id) => ["source", id]))}`;
}

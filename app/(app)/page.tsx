import type { ReactNode } from "react";
import { Chat } from "@/components/chat/chat";
import { combineSources } from "@/core/contract/federation";
import { getSuggestedQuestions } from "@/lib/agent/suggestions";
import { authorizePage } from "@/lib/auth/page";
import { listSources } from "@/lib/mcp";
import { describeModel } from "@/lib/models/current";
import { generateMessageId } from "@/lib/threads/generate-message-id";
import { allSourcesOption, findSourceOption, listSourceOptions } from "@/lib/threads/source-option";

interface NewChatProps {
  searchParams: Promise<{ source?: string | string[]; q?: string }>;
}

export default async function NewChatPage({ searchParams }: NewChatProps): Promise<ReactNode> {
  const actor = await authorizePage("user");
  const { source, q } = await searchParams;
  const sources = await listSources(actor);
  const sourceOptions = listSourceOptions(sources);
  const ids = [source ?? []].flat();
  const members = sources.filter(({ id, kind }) => kind === "database" && ids.includes(id));
  const [selectedId = ""] =
    members.length > 1
      ? [
          combineSources(
            sources,
            members.map(({ key }) => key),
          ).key,
        ]
      : ids;
  const selectedSource =
    findSourceOption(sources, selectedId) ??
    sourceOptions.find(({ id }) => id === selectedId) ??
    sourceOptions[0] ??
    allSourcesOption;
  const threadId = generateMessageId();
  return (
    <Chat
      key={threadId}
      threadId={threadId}
      page={{ messages: [], hasOlderMessages: false, isStored: false }}
      source={selectedSource}
      sourceOptions={sourceOptions}
      model={describeModel()}
      userId={actor.id}
      isAdmin={actor.role === "admin"}
      suggestions={getSuggestedQuestions(actor, selectedSource)}
      initialDraft={q}
    />
  );
}

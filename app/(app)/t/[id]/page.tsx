import type { Metadata } from "next";
import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import { Chat } from "@/components/chat/chat";
import { RefreshOnRestore } from "@/components/ui/refresh-on-restore";
import { readThread } from "@/lib/agent/read-thread";
import { getSuggestedQuestions } from "@/lib/agent/suggestions";
import { isSourceRegistered } from "@/lib/auth/grants";
import { authorizePage } from "@/lib/auth/page";
import { listSources } from "@/lib/mcp";
import { describeModel } from "@/lib/models/current";
import { isLanguageModel } from "@/lib/threads/model-label";
import { getThreadSourceOption, listSourceOptions } from "@/lib/threads/source-option";
import { findThread } from "@/lib/threads/threads";

interface ThreadPageProps {
  params: Promise<{ id: string }>;
}

export async function generateMetadata({ params }: ThreadPageProps): Promise<Metadata> {
  return { title: findThread(await authorizePage("user"), (await params).id)?.title };
}

export default async function ThreadPage({ params }: ThreadPageProps): Promise<ReactNode> {
  const actor = await authorizePage("user");
  const thread = findThread(actor, (await params).id) ?? notFound();
  const sources = await listSources(actor);
  const source = getThreadSourceOption(thread, sources);
  const isRevoked = source.kind === "unavailable" && (await isSourceRegistered(thread.source?.key));
  const model = describeModel();
  return (
    <>
      <RefreshOnRestore renderId={crypto.randomUUID()} />
      <Chat
        threadId={thread.id}
        title={thread.title}
        page={{ ...readThread(thread), isStored: true }}
        source={{ ...source, isRevoked }}
        sourceOptions={listSourceOptions(sources)}
        model={model}
        userId={actor.id}
        isAdmin={actor.role === "admin"}
        suggestions={isLanguageModel(model.id) ? getSuggestedQuestions(actor, source) : undefined}
      />
    </>
  );
}

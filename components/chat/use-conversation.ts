import { useRouter } from "next/navigation";
import { useEffect, useState, useSyncExternalStore } from "react";
import { Conversation, type ThreadPage } from "./conversation";

// Back and Forward restore the original server payload; this cache maps it to the up-to-date Conversation.
const conversationsByInitialPage = new WeakMap<ThreadPage, Conversation>();

export function useConversation(threadId: string, initialPage: ThreadPage): [Conversation, ThreadPage] {
  const router = useRouter();
  const [isRestored] = useState(() => conversationsByInitialPage.has(initialPage));
  const [conversation] = useState(
    () => conversationsByInitialPage.get(initialPage) ?? new Conversation(threadId, initialPage),
  );

  useEffect(() => {
    conversationsByInitialPage.set(initialPage, conversation);
  }, [initialPage, conversation]);

  useEffect(() => {
    conversation.connect();
    return () => conversation.disconnect();
  }, [conversation]);

  // The thread may have been continued or deleted since this page was left.
  useEffect(() => {
    if (!isRestored || !conversation.getPage().isStored) return;
    void conversation.reload().then((error) => error?.code === "not_found" && router.refresh());
  }, [isRestored, conversation, router]);

  return [conversation, useSyncExternalStore(conversation.subscribe, conversation.getPage, conversation.getPage)];
}

import { createRouteHandler } from "@/lib/auth/route";
import { formatContentDisposition } from "@/lib/platform/http/attachment";
import { listMessages } from "@/lib/threads/messages";
import { getThread } from "@/lib/threads/threads";
import { formatThreadAsMarkdown } from "@/lib/threads/to-markdown";

export const GET = createRouteHandler("user", (_request, actor, { id }: { id: string }) => {
  const thread = getThread(actor, id);
  const markdown = formatThreadAsMarkdown(thread.title, listMessages(thread).messages);
  const headers = {
    "Content-Type": "text/markdown; charset=utf-8",
    "Content-Disposition": formatContentDisposition(`${thread.title}.md`),
  };
  return new Response(markdown, { headers });
});

import { prepareStatement } from "@/lib/platform/history/database";
import type { ChatMessage } from "@/lib/threads/chat-message";
import { getExampleSql } from "@/lib/threads/example-queries";
import { getMessageText } from "@/lib/threads/message-parts";
import type { Thread } from "@/lib/threads/threads";
import { toQuestionKey } from "./repeatable";

/** Looked up, not stored with the answer, since an example can be changed or deleted on the notes page. */
export function attachExampleIds({ source }: Thread, messages: ChatMessage[]): ChatMessage[] {
  const findExample = prepareStatement<{ id: number }>(`
    SELECT id FROM examples WHERE source_key = @key AND sql = @sql AND (@question IS NULL OR question_key = @question)`);
  return messages.map((message, index) => {
    const sql = getExampleSql(message);
    const questionMessage = messages[index - 1];
    if (!source || !sql || !questionMessage) return message;
    // For editor SQL the user writes the question when saving the example, so match on the SQL only.
    const question = message.metadata?.model === "editor" ? null : toQuestionKey(getMessageText(questionMessage));
    const example = findExample.get({ key: source.key, sql, question });
    return example ? { ...message, metadata: { ...message.metadata, exampleId: example.id } } : message;
  });
}

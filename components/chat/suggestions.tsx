import { type ReactNode, Suspense, use } from "react";
import type { ChatMessage } from "@/lib/threads/chat-message";
import { getMessageText } from "@/lib/threads/message-parts";
import { isLanguageModel } from "@/lib/threads/model-label";
import { QuestionChoices } from "./question-choices";

const maxFollowUpCount = 3;

interface SuggestionsProps {
  questions: Promise<string[]>;
  messages: ChatMessage[];
}

function RemainingSuggestions({ questions, messages }: SuggestionsProps): ReactNode {
  const suggested = use(questions);
  if (messages.length === 0) return <QuestionChoices label="Suggested questions" questions={suggested} />;
  const previousQuestions = messages.filter(({ role }) => role === "user").map(getMessageText);
  const remainingQuestions = suggested.filter((question) => !previousQuestions.includes(question));
  return <QuestionChoices label="Questions to ask next" questions={remainingQuestions.slice(0, maxFollowUpCount)} />;
}

/**
 * Questions made from the schema: for a new thread, and after a language model's answer, where asking the model for
 * follow-ups would cost time and tokens. The planner offers its own.
 */
export function Suggestions(props: SuggestionsProps): ReactNode {
  const last = props.messages.at(-1)?.metadata;
  const lacksFollowUps = last?.status === "answered" && isLanguageModel(last.model) && !last.choices?.length;
  if (props.messages.length > 0 && !lacksFollowUps) return null;
  return (
    <Suspense>
      <RemainingSuggestions {...props} />
    </Suspense>
  );
}

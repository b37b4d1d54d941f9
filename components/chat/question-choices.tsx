import { CornerDownRight } from "lucide-react";
import { type ReactNode, use } from "react";
import { ThreadContext } from "./thread-context";

/** Questions to ask with a click. */
export function QuestionChoices({ label, questions }: { label: string; questions: string[] }): ReactNode {
  const thread = use(ThreadContext);
  if (!thread?.canAsk || questions.length === 0) return null;
  return (
    <ul aria-label={label} className="flex flex-wrap gap-2">
      {[...new Set(questions)].map((question) => (
        <li key={question} className="min-w-0">
          <button
            type="button"
            onClick={() => thread.ask(question)}
            className="wrap-anywhere flex items-start gap-2 rounded-xl border bg-surface px-3 py-1.5 text-left transition-colors hover:border-accent hover:bg-accent-soft"
          >
            <CornerDownRight className="mt-0.75 size-3.5 text-accent" />
            {question}
          </button>
        </li>
      ))}
    </ul>
  );
}

import { RotateCcw } from "lucide-react";
import { memo, type ReactNode, type RefObject, use, useEffect, useRef } from "react";
import { Button } from "@/components/ui/button";
import { ErrorNotice, Notice } from "@/components/ui/notice";
import { Spinner } from "@/components/ui/spinner";
import type { ChatMessage } from "@/lib/threads/chat-message";
import {
  getAnalysisOutput,
  getMessageText,
  getVisibleSteps,
  getWriteRecord,
  isDataCheck,
  isInvestigation,
  isToolPart,
  listLastStepParts,
} from "@/lib/threads/message-parts";
import { AnalysisStep } from "./analysis-step";
import { AnswerFooter } from "./answer-footer";
import { AnswerText } from "./answer-text";
import { DefinitionCard } from "./definition-card";
import { QuestionChoices } from "./question-choices";
import { SynonymOffer } from "./synonym-offer";
import { ThreadContext } from "./thread-context";
import { ToolStep } from "./tool-step";
import { useFigureHighlight } from "./use-figure-highlight";
import { WriteCard } from "./write-card";

interface AnswerProps {
  message: ChatMessage;
  question?: ChatMessage;
  isLast: boolean;
}

function isBetweenSteps({ parts }: ChatMessage): boolean {
  const last = parts.findLast((part) => part.type === "text" || isToolPart(part));
  return last === undefined || (isToolPart(last) && last.state.startsWith("output"));
}

/** The page follows the end of an answer, which would leave a leading finding out of view. */
function useScrollToFinding(hasFinding: boolean): RefObject<HTMLElement | null> {
  const article = useRef<HTMLElement>(null);
  useEffect(() => {
    const question = article.current?.previousElementSibling;
    const isAtEnd = article.current?.closest("[data-message-scroller]")?.scrollTop === 0;
    if (hasFinding && isAtEnd) question?.scrollIntoView({ block: "nearest" });
  }, [hasFinding]);
  return article;
}

export const Answer = memo(function Answer({ message, question, isLast }: AnswerProps): ReactNode {
  const thread = use(ThreadContext);
  const { status, error, model, choices = [], notices = [] } = message.metadata ?? {};
  const questionText = question ? getMessageText(question) : "";
  // The problems that a data check finds read as a list, and each opens its rows.
  const expandedSteps = isDataCheck(message) ? [] : getVisibleSteps(message);

  const steps = message.parts.filter(isToolPart);
  const { getHighlight, figureHandlers } = useFigureHighlight();

  // An investigation leads with its finding, which is its last text.
  const hasSeveralQueries = isInvestigation(message);
  const finding = hasSeveralQueries
    ? listLastStepParts(message.parts).findLast(({ type }) => type === "text")
    : undefined;
  const entries = [...message.parts.entries()];
  const article = useScrollToFinding(isLast && finding !== undefined && status !== "running");
  const noticeList = notices.map((notice) => (
    <Notice key={notice} tone="warning">
      {notice}
    </Notice>
  ));

  const canRetry = isLast && question && thread?.canAsk && model !== "editor";
  const retry = canRetry && (
    <Button size="sm" onClick={() => thread.ask(questionText, question.id, question.metadata?.query)}>
      <RotateCcw className="size-3.5" />
      Retry
    </Button>
  );

  function renderPart([index, part]: (typeof entries)[number]): ReactNode {
    if (part.type === "text") return part.text && <AnswerText key={index} part={part} />;
    if (!isToolPart(part)) return null;
    const write = getWriteRecord(part);
    if (write) return <WriteCard key={part.toolCallId} part={part} write={write} answer={message} />;
    const analysis = getAnalysisOutput(part);
    if (analysis) return <AnalysisStep key={part.toolCallId} {...analysis} answerText={getMessageText(message)} />;
    if (part.output && "definition" in part.output) return <DefinitionCard key={part.toolCallId} {...part.output} />;
    return (
      <ToolStep
        key={part.toolCallId}
        part={part}
        answer={message}
        question={questionText}
        isSqlFolded={hasSeveralQueries}
        highlight={getHighlight(steps.indexOf(part))}
        isOpenByDefault={expandedSteps.includes(part)}
      />
    );
  }

  return (
    <article
      ref={article}
      {...figureHandlers}
      data-status={status}
      aria-busy={status === "running"}
      className="flex flex-col gap-3"
    >
      {entries.filter(([, part]) => part === finding).map(renderPart)}
      {finding && noticeList}
      {entries.filter(([, part]) => part !== finding).map(renderPart)}
      {!finding && noticeList}
      {status === "running" && isBetweenSteps(message) && (
        <p className="flex h-6 items-center gap-1.5 font-medium text-muted text-xs [&>svg]:size-3.5">
          <Spinner />
          Thinking
        </p>
      )}
      {status === "failed" && error && <ErrorNotice error={error} action={retry} />}
      {status === "stopped" && <Notice action={retry}>Stopped before the answer was finished.</Notice>}
      {status === "running" ? (
        <div className="h-7" />
      ) : (
        <AnswerFooter message={message} isLast={isLast}>
          {isLast && question && status === "answered" && <SynonymOffer question={question} />}
          {isLast && <QuestionChoices label="Questions to ask next" questions={choices} />}
        </AnswerFooter>
      )}
    </article>
  );
});

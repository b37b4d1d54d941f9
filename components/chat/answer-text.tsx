import type { ReactNode } from "react";
import type { TextPart } from "@/lib/threads/chat-message";

/** A browser may break a line between a sign and a currency symbol, which makes a loss read as a gain. */
function renderSignedAmounts(line: string): ReactNode {
  return [...line.split(/([-−+]\p{Sc}\d)/u).entries()].map(([index, text]) =>
    index % 2 === 0 ? (
      text
    ) : (
      <span key={index} className="whitespace-nowrap">
        {text}
      </span>
    ),
  );
}

export function AnswerText({ part: { text, html } }: { part: TextPart }): ReactNode {
  const renderParagraphs = (): ReactNode =>
    [...text.split("\n\n").entries()].map(([index, line]) => <p key={index}>{renderSignedAmounts(line)}</p>);
  const content = html === undefined ? { children: renderParagraphs() } : { dangerouslySetInnerHTML: { __html: html } };
  return <div dir="auto" data-testid="answer-text" className="prose" {...content} />;
}

const operator = /[*/×+]| (?:-|x|minus|times|plus|divided by) /i;
const definitionClause =
  /^(?<body>.+?)\s*[,;.(]\s*(?:where |with )?(?<name>\p{L}+(?: \p{L}+)?)(?: (?:being|is|means|equals|(?:is )?defined as) | ?= ?)(?<formula>[^,;()]+?)\)?[?.]?$/iu;

/** Rewrites "total profit by crew, profit being a minus b" as "total a minus b by crew". Other questions are unchanged. */
export function inlineDefinition(question: string): string {
  const { body = "", name = "", formula = "" } = definitionClause.exec(question.trim())?.groups ?? {};
  // An operator in `body` would take only one operand of `formula`, because the grammar has no parentheses.
  if (!operator.test(formula) || operator.test(body) || /\b(per|ratio|of total)\b/i.test(body)) return question;
  const [before, after, ...others] = body.split(new RegExp(`\\b${name}\\b`, "i"));
  if (after === undefined || others.length > 0) return question;
  // "A minus b and c" subtracts both.
  const expanded = formula.replace(/(?<=(?: minus | - )[^*/×+]+) and /gi, " minus ");
  const isAmbiguous =
    / and | (?:by|for|in|per) /i.test(expanded.replaceAll("divided by", "/")) ||
    (expanded !== formula && / (plus|times|divided|x) /i.test(formula));
  return isAmbiguous ? question : `${before}${expanded}${after}`;
}

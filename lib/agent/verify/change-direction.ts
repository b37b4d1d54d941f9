/** 1 for an increase, and -1 for a decrease. */
export type ChangeDirection = 1 | -1;

const qualifier = String.raw`(?: (?:by|of|a|an|about|around|roughly|nearly|almost|just|over|another|further|\w+ly))* ?[~≈]?`;
const chineseQualifier = "[长加高出低少滑幅率了达为约近超过到]{0,5} ?";

/** For each direction, the words that end just before a figure, and those that start just after it. */
const directionPatterns: [ChangeDirection, before: RegExp, after: RegExp][] = [
  [
    -1,
    new RegExp(
      String.raw`(?:\b(?:down|f[ae]ll(?:s|en|ing)?|(?:drop|declin|decreas|dip|slip|plung|shr[aiu]nk|reduc)\w*)${qualifier}|[降跌减滑缩低少](?!.?[到达])${chineseQualifier}|(?<![\w%])[-−])$`,
      "i",
    ),
    /^ (?:less|fewer|lower|below|smaller|cheaper|behind|drop|decline|decrease|fall|dip|reduction)\b(?!-)/i,
  ],
  [
    1,
    new RegExp(
      String.raw`(?:\b(?:(?<!(?:ma[kd]|tak|took|add)\w* )up|r[io]s(?:e|es|en|ing)|(?:gr[eo]w|climb|jump|increas|gain|surg(?!e[or])|soar)\w*|(?:beat|exceed|surpass|outp)\w* .*by)${qualifier}|[增涨升](?!.?到)${chineseQualifier}|[高多]出|\+)$`,
      "i",
    ),
    /^ (?:more|higher|above|greater|larger|bigger|ahead|increase|rise|growth|jump|gain)\b(?!-)/i,
  ],
];

/** The direction of the change that a figure states, from the words `before` and `after` it. */
export function findChangeDirection(before: string, after: string): ChangeDirection | undefined {
  return directionPatterns.find(([, prefix, suffix]) => prefix.test(before) || suffix.test(after))?.[0];
}

import type { DatabaseSchema } from "@/core/contract/schema";
import { splitIdentifier } from "@/core/text/words";
import { toNameKey } from "@/lib/planner/schema/column-names";
import type { Locale } from "./analysis";

export interface TableRequest {
  type: "overview" | "check";
  locale: Locale;
  table?: string;
}

const patterns: [TableRequest["type"], Locale, RegExp][] = [
  [
    "check",
    "en",
    /\b(?:(?:quality|sanity|health|integrity|consistency)(?: checks?| report| issues| problems)?|check|audit|validate|verify|inspect|clean|dirty|messy|trust(?:worthy)?|reliable|(?:anything|something) (?:wrong|off)|wrong with|problems|issues|errors|mistakes|bad data|inconsistencies|anomalies|duplicates?(?: rows| records| keys)?|(?:missing|null|empty) (?:values|data)|outliers|typos|(?:variant|inconsistent) spellings|(?:impossible|invalid) dates|orphan(?:ed|s)?(?: rows| records| keys)?)\b/g,
  ],
  [
    "overview",
    "en",
    /\b(?:overview|summary|summari[sz]e|dashboard|board|highlights|insights|kpis|big picture|at a glance|rundown|(?:key|main|headline) (?:metrics|figures|numbers|stats|trends)|how (?:are we|is (?:the |my |our )?business) doing|analy[sz]e|explore|interesting|tell me about)\b/g,
  ],
  ["check", "zh", /检查|校验|核查|体检|审核|质量|问题|错误|异常值?|重复(?:行|值|记录)?|缺失值?|空值|干净|可靠|脏/g],
  [
    "overview",
    "zh",
    /概览|概况|总览|概述|总结|摘要|看板|仪表[盘板]|(?:整体|总体|大致|基本|经营)(?:情况|状况|表现)|(?:主要|关键|核心)指标|分析|洞察/g,
  ],
];
const fillers: Record<Locale, RegExp> = {
  en: /\b(?:please|can|could|would|you|i|we|d|s|want|need|like|to|give|get|show|make|build|create|run|do|does|find|look|see|me|us|an?|the|this|these|my|our|it|its|of|on|for|in|with|about|and|or|any|anything|something|some|all|whole|is|are|there|what|whats|how|good|have|has|quick|brief|short|general|high|level|overall|business|data|dataset|set|database|db|file|spreadsheet|sheet|tables?|everything|here)\b/g,
  zh: /请|麻烦|帮我|帮忙|给我|我想|我要|能不能|可以|做|生成|创建|看看|看|查|一下|一个|一份|下|个|份|这些?|该|我们?|的|数据[库集]?|表格?|文件|里面?|中|有没有|是否|有什么|有哪些|存在|有|怎么样|如何|简单|整体|总体|业务|和|吗|呢|吧/g,
};

export function hasAnalysisCue(question: string): boolean {
  return patterns.some(([, , cue]) => question.toLowerCase().match(cue));
}

/**
 * Recognizes a request for an overview or a data check. Any word other than a cue, a filler or a table's name makes it
 * an ordinary question: "summarize sales by region".
 */
export function recognizeTableRequest(question: string, schema: DatabaseSchema): TableRequest | undefined {
  const text = question
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, " ")
    .trim();
  for (const [type, locale, cue] of patterns) {
    if (!text.match(cue)) continue;
    const removeKnownWords = (words: string): string =>
      toNameKey(words.replace(cue, " ").replace(fillers[locale], " "));
    const rest = removeKnownWords(text);
    // "Any issues?" asks for the rows of a table with that name.
    if (!rest && schema.tables.some(({ name }) => toNameKey(name) === toNameKey(text.replace(fillers[locale], " "))))
      continue;
    const table = schema.tables.find(
      ({ name }) =>
        (rest && removeKnownWords(splitIdentifier(name).join(locale === "zh" ? "" : " ")) === rest) ||
        (rest && toNameKey(name) === rest),
    );
    if (table || !rest || rest === toNameKey(schema.database)) return { type, locale, table: table?.name };
  }
  return undefined;
}

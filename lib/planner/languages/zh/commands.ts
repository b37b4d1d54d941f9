import type { FlatSearch } from "@/core/contract/flat-queries";
import { createToolCall, type PlannerAction } from "../../action";
import type { PlannerInput } from "../../exchange";
import { getMessage } from "./messages";

const writeRequest =
  /^(?:请|帮我|麻烦)*(?:删除|删掉|清空|插入|添加|修改|更新|重命名|把.+(?:删|改成|改为|设为))(?!时间|日期|的|了|过)/;
const searchOpening = /^(?:请|帮我)*(?:搜索|搜一下|查找|查一下|找一下|.{0,8}?(?:提到|提及|关于)[了过]?)/;
const searchEnding = /(?:的(?:文档|文件|资料|内容|记录)(?:有哪些)?|是什么|是多少|有哪些|吗|呢)?[\s?？。]*$/;

/** `action` with its reply in Chinese, if it is a search or a refusal to search. */
export function translateSearch(action: PlannerAction): PlannerAction {
  if (!("tool" in action)) return { ...action, text: getMessage("unsupported_search") };
  const search = action.input as FlatSearch;
  return createToolCall("search", search, (output) => {
    const { results, total, truncated, skipped = [] } = output;
    const counted = total === undefined ? "" : `共 ${total} 条匹配。`;
    const found =
      results.length === 0
        ? "没有找到匹配的内容。"
        : `${counted}这是最相关的 ${results.length} 条${truncated ? "，还有更多" : ""}。`;
    const missed = skipped.map(({ source, reason }) => ` 未搜索 ${source}：${reason}`).join("");
    const conditions = (search.filters ?? [])
      .map(({ field, op, value, values }) => `，${field} ${op} ${value ?? values ?? ""}`)
      .join("");
    return {
      ...action.reply(output),
      text: `${found}${missed}\n\n我的理解：在${search.table ?? "全部内容"}中搜索“${search.query}”${conditions}。`,
    };
  });
}

function createSearch(question: string): PlannerAction {
  const query = question
    .replace(searchOpening, "")
    .replace(searchEnding, "")
    .trim()
    .replace(/^["“「](.+)["”」]$/, "$1");
  return translateSearch(createToolCall("search", { query: query || question }, () => ({ text: "" })));
}

/** Handles what needs no planning: a search, a greeting, the schema, or a request to write. */
export function answerCommand(
  { question, schema }: PlannerInput,
  listSuggestions: () => string[],
): PlannerAction | undefined {
  const text = question.trim().replace(/[\s?？。!！]+$/, "");
  if (!schema || /^搜索["“「]/.test(text)) return createSearch(question);
  if (/^(你好|您好|谢谢|帮助|你能做什么|我能问什么)$/.test(text))
    return { declineCode: "greeting", text: getMessage("greeting"), choices: listSuggestions() };
  if (writeRequest.test(text)) return { declineCode: "write_request", text: getMessage("write_request") };
  if (/^(这个)?(数据库)?[里中]?(都?有(哪些|什么|多少[张个]?|几[张个])|列出所有的?)表$/.test(text)) {
    return createToolCall("list_tables", {}, ({ tables }) => ({
      text: `共 ${tables.length} 个表：${tables
        .slice(0, 40)
        .map(({ name }) => name)
        .join("、")}${tables.length > 40 ? "等" : ""}。`,
      choices: listSuggestions(),
    }));
  }
  const tableName = /^(.*?)\s*表?[里中]?都?有(?:哪些|什么)(?:列|字段)$/.exec(text)?.[1]?.toLowerCase();
  const table = schema.tables.find(
    ({ name }) =>
      name.toLowerCase().replace(/表$/, "") === tableName || (tableName === "" && schema.tables.length === 1),
  );
  return (
    table &&
    createToolCall("describe_table", { table: table.name }, ({ name, columns }) => ({
      text: `${name} 有 ${columns.length} 列：${columns.map((column) => column.name).join("、")}。`,
    }))
  );
}

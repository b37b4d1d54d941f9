import type { CheckedRows } from "@/lib/threads/chat-message";
import { getConditionLabel } from "../../request";
import { CellFormatter } from "../cell-formatter";
import { listAssumptions, listModelAssumptions } from "../en/assumptions";
import { hasNoRowsNotice, isEmptyTotal } from "../en/sentence";
import type { PlannedRequest } from "../language";
import { translateNotice } from "./notices";
import { describeReading, describeReference } from "./reading";

const maxListedRows = 5;

function describeFinding(planned: PlannedRequest, result: CheckedRows): string {
  const { request, plan, catalog } = planned;
  const { rows } = result;
  if (rows.length === 0) return "没有符合条件的记录。";
  if (isEmptyTotal(planned, result)) return "没有符合条件且有数值的记录。";
  if (result.truncated) return `结果已截断，这里是前 ${rows.length} 行。`;
  const { change, running, rollup, share } = request;
  const subject = plan.measures[0] ? describeReference(plan.measures[0], catalog) : "";
  const formatPercent = (index: number): string => {
    const value = result.rows[index]?.at(-1);
    return typeof value === "number" ? `${value.toLocaleString("zh", { maximumFractionDigits: 1 })}%` : "未知";
  };
  const joinLabels = (row: string[], figureCount: number): string => row.slice(0, -figureCount).join(" / ");
  const total = `共 ${rows.length} 行`;
  if (!(change || running || share) && result.columns.length > 4) return `${total}。`;
  const formatter = new CellFormatter(result, "（未记录）");
  const [first, last] = [formatter.formatRow(rows[0]), formatter.formatRow(rows.at(-1))];
  const [base, compared] = change?.periods?.map(getConditionLabel) ?? [];
  if (change?.periods?.[0].test.type === "is" && first.length === 4)
    return `${subject}：${compared}为 ${first[1]}，${base}为 ${first[0]}，相差 ${first[2]}。`;
  if (change?.periods && first.length === 4)
    return `${subject}从 ${first[0]} 变为 ${first[1]}，变化率为 ${formatPercent(0)}。`;
  if (change?.periods) return `${total}。`;
  const valueCount = change?.showsDifference ? 3 : 2;
  if (change)
    return `${total}。${joinLabels(last, valueCount)}：${subject}为 ${last.at(-valueCount)}，变化率为 ${formatPercent(rows.length - 1)}。`;
  if (running)
    return `${total}。${joinLabels(last, 2)} 的${running.periodCount ? "移动值" : "累计值"}为 ${last.at(-1)}。`;
  if (share && first.length === 2) return `占比为 ${formatPercent(0)}（${first[0]}）。`;
  if ((rollup || plan.countsGroups) && first.length === 1) return `结果为 ${first[0]}。`;
  const isPlain = !share && !rollup && first.length === plan.select.length;
  if (isPlain && rows.length === 1 && first.length <= 4)
    return `${plan.select.map((ref, index) => `${describeReference(ref, catalog)}为 ${first[index]}`).join("，")}。`;
  if (!share && first.length > 3) return `${total}。`;
  const items = rows.slice(0, maxListedRows).map((cells, index) => {
    const row = formatter.formatRow(cells);
    if (share) return `${joinLabels(row, 2)}（${formatPercent(index)}）`;
    return row.length > 1 ? `${joinLabels(row, 1)}（${row.at(-1)}）` : row[0];
  });
  return `${total}${rows.length > maxListedRows ? `，前 ${maxListedRows} 行是` : ""}：${items.join("、")}。`;
}

export function describeAnswer(planned: PlannedRequest, result: CheckedRows): string {
  const notes = [...(result.notices ?? []), ...listModelAssumptions(result), ...listAssumptions(planned)];
  const sentences = [
    ...(hasNoRowsNotice(result) ? [] : [describeFinding(planned, result)]),
    ...notes.map(translateNotice),
  ];
  return `${sentences.join(" ")}\n\n我的理解：${describeReading(planned)}。`;
}

import type { Term } from "../../terms";
import { parseTranslations } from "./translations";

/** Grammar words, each with the English phrases that have the same terms. */
export const keywords = parseTranslations(`
  请 请问 帮我 帮忙 给我 告诉我 我想 我要 想 知道 看 看看 看下 查 查查 查询 查看 查找 找 找出 列出 列一下 列举 罗列 显示 展示 给出 统计 计算 算 求 分析 一下 我们 我 咱们 所有 全部 全体 整体 总体=please,
  了 过 吗 呢 啊 呀 吧 都 也 还 已 已经 目前 现在 当前 到底 情况 如何 怎么样 怎样 是多少 为多少 是什么 是啥 叫什么 列表 名单 清单 进行 来 被 其 它们 他们 这些 全公司 全年 。 ? ! : ; 仍 仍然 的话=please,
  在 于 从 来自 位于 属于 期间 内 历史 各自 产生 发生 元 块 块钱 美元 件 次 分 台 个 笔 条 度 公里 公斤 吨 平米 平方米 名 位=please, 的 之 中 里 当中 之中 其中 里面=of,
  是 为 叫 名叫=is, 有 拥有 具有 带有=with, 买 购买 订购 卖 卖出 售出 下=bought, 负责 处理 接诊 接待 承运 配送 管理 使用 用 参加 经手 提供 供应 执导 主演 带 教 做 接 办理 收到 获得 得到=handled,
  和 与 及 以及 跟 且 并且 而且 并 但 但是 、=and, 或 或者 还是=or, 不 没 未 非 不是 不在 无 尚未 除了 除 排除 不含 不包括 不算 去掉=not, 以外 之外=please,
  按 按照 根据 依 分=by, 各 各个 每 不同 各类 各种 逐=each, 再按 再分 并按=split by, 分组 汇总 划分 拆分 细分=please, 到 至 ~ -=to, 之间 介于=between,
  不同 不重复 去重=distinct, 详情 明细 信息 详细信息 资料=details, 随机=random, 对比 比较 相比 比 较 相对 vs=versus, 分别=please,
  那 那么 只看 只要 仅看 换成 改成 改为 只显示 只算=instead, 数 数量 个数 数目 总数 总量 次数 人次 笔数 条数 量=count,
  占比 比重 份额 构成=share, 比例 百分比 百分之多少 百分之几 多少比例 多大比例=percent, 占=as a percentage of, 率=rate, 分布=distribution, 重复=duplicate, 相关性 相关系数=correlation, 新 新增=new,
  同比=yoy, 环比 增长 增长率 增幅 增速 涨幅 变化率 增加=growth, 差额 差距 差值 差异 相差=difference, 累计 累积=cumulative, 乘 乘以 * ×=times, 除以 / ÷=divided by, 加 加上 +=plus, 减 减去=minus,
  总 总共 一共 加起来 共 合计 总计 总和 之和 总额 总金额 求和=total, 平均 均 平均值 平均水平 均值 平均数=average, 中位数 中位=median, 标准差=standard deviation, 方差=variance,
  最高 最大 最好 最大值 最高值 最佳 更高 更大=highest, 最低 最小 最差 最小值 最低值 更低 更小=lowest, 最多 更多=most, 最少 更少=fewest, 最常见 最常用 最频繁=most common, 最少见=least common,
  大于 超过 高于 多于 超出 >=over, 小于 低于 少于 不足 不到 不满 <=less than, 至少 不低于 不少于 不小于 大于等于 达到 满 ≥=at least, 至多 不超过 不高于 不大于 不多于 小于等于 ≤=at most,
  等于=equals, 晚于=after, 早于=before, 截至 截止 截至到 截止到=until, 以上 及以上 以来 至今 起 及以后=or more, 以下 及以下 以内 及以前=or less, 包含 含有 含=contains, 为空 缺失 空 空白 未填写 未填 没填 没填写 没有填 没有填写=missing,
  为负 负数 为负数=negative, 排序 排列=sort, 排名 排行 排行榜 降序 倒序 从高到低 由高到低 从大到小 从多到少=descending, 升序 从低到高 由低到高 从小到大 从少到多=ascending,
  柱状图 条形图=bar chart, 折线图=line chart, 饼图=pie chart, 散点图=scatter chart, 画 画成 生成=please, 趋势 走势 变化趋势 变化=trend, 月度=monthly, 周末=weekends, 工作日=weekdays,
  最贵=most expensive, 最便宜=cheapest, 最长 最久=longest, 最短=shortest, 最早=earliest, 最晚 最新 最近=latest, 最年轻=youngest, 最年长 最老=oldest, 最重=heaviest, 最远=farthest,
  最热=hottest, 最冷=coldest, 最忙=busiest, 最受欢迎=most popular, 最畅销 卖得最好 卖得最多 卖的最好=best selling, 卖得最差 卖得最少=worst selling, 从未售出 没卖出去=never sold`);

// These contain a separator of the table above.
for (const symbol of ["=", ">=", "<="]) keywords.set(symbol, [symbol]);
keywords.set(",", ["please"]);

/** 哪个, which marks the noun that a question asks for. */
export const which: Term = { kind: "ask" };
/** 哪些. */
export const whichPlural: Term = { kind: "ask" };

/** 没有 and 从未, which deny that any row of an entity has a value. */
export const never: Term = { kind: "not" };

/** 以外, which negates the value before it. */
export const except: Term = { kind: "not" };

/** Words for which English has no phrase with the same position. */
export const keywordTerms = new Map<string, Term[]>(
  Object.entries<Term[]>({
    "哪些 都有谁": [whichPlural],
    "之后 以后 后": [{ kind: "bound", comparison: ">" }],
    "之前 以前 前": [{ kind: "bound", comparison: "<" }],
    谁: [{ kind: "who" }],
    不等于: [{ kind: "not" }],
    "没有 从未 从来没有 从没": [never],
    包括没有记录的: [{ kind: "zeros", included: true }],
    不包括没有记录的: [{ kind: "zeros", included: false }],
  }).flatMap(([words, terms]) => words.split(" ").map((word): [string, Term[]] => [word, terms])),
);

export const departments = ["Engineering", "Manufacturing", "Billing", "IT", "Logistics"] as const;
export type Department = (typeof departments)[number];

/** `{it}` stands for one of the subjects, and `{n}` for a small number. */
interface Topic {
  subjects: string[];
  problems: { title: string; detail: string; urgency: number }[];
}

export interface TicketTemplates {
  topics: Record<Department, Topic>;
  circumstances: string[];
  attempts: string[];
  requests: string[];
  sentenceGap: string;
}

function createTopic(subjects: string[], problems: [urgency: number, title: string, detail: string][]): Topic {
  return { subjects, problems: problems.map(([urgency, title, detail]) => ({ urgency, title, detail })) };
}

export const englishTemplates: TicketTemplates = {
  topics: {
    Engineering: createTopic(
      ["dashboard", "checkout page", "mobile app", "report builder", "search page", "partner API", "admin console"],
      [
        [0.5, "{it} is slow to load", "The {it} takes {n} seconds to load and sometimes stays blank."],
        [0.8, "{it} returns error 500", "About {n}% of requests to the {it} fail with a server error."],
        [0.7, "{it} crashes after the update", "Since the last release the {it} closes without a message."],
        [0.4, "Export from the {it} times out", "Exporting over {n} thousand rows never finishes."],
        [0.1, "Wrong dates shown in the {it}", "Dates appear one day early for people in other time zones."],
      ],
    ),
    Manufacturing: createTopic(
      ["conveyor motor", "CNC spindle", "cooling pump", "air compressor", "packing robot", "curing oven"],
      [
        [0.6, "Bearing noise on the {it}", "The {it} on line {n} grinds at high speed, and vibration is rising."],
        [0.9, "{it} is overheating", "The {it} ran {n} degrees over its temperature limit and tripped the alarm."],
        [0.5, "Oil leak under the {it}", "A worn seal is dripping oil near station {n}."],
        [0.2, "{it} is due for calibration", "Readings have drifted {n}% from the reference gauge."],
      ],
    ),
    Billing: createTopic(
      ["annual plan", "monthly subscription", "support contract", "hardware order", "training package"],
      [
        [0.7, "Charged twice for the {it}", "The customer's card shows two payments, {n} minutes apart."],
        [0.4, "Refund for the {it} has not arrived", "The refund was approved {n} days ago and is still pending."],
        [0.2, "Wrong tax number on the {it} invoice", "Their accountant needs a corrected invoice."],
        [0.5, "Payment for the {it} was declined", "The renewal failed {n} times although the card is valid."],
      ],
    ),
    IT: createTopic(
      ["VPN", "mail server", "shared drive", "office Wi-Fi", "HR portal", "video meeting system"],
      [
        [0.6, "Cannot sign in to the {it}", "{n} people are locked out after a password reset."],
        [0.4, "{it} keeps disconnecting", "The connection drops about every {n} minutes."],
        [0.1, "Access to the {it} for new staff", "{n} colleagues start on Monday and need accounts."],
        [0.7, "Certificate for the {it} has expired", "Everyone sees a security warning when connecting."],
      ],
    ),
    Logistics: createTopic(
      ["north warehouse", "port depot", "returns centre", "cold store", "airport hub"],
      [
        [0.4, "Late shipment from the {it}", "The delivery is {n} days late and tracking has not moved."],
        [0.5, "Damaged goods at the {it}", "{n} cartons arrived crushed or wet."],
        [0.3, "Stock count is off at the {it}", "The system lists {n} more units than are on the shelf."],
        [0.3, "Barcode scanners fail at the {it}", "The new labels cannot be read, so codes are typed in."],
      ],
    ),
  },
  circumstances: [
    "It started this morning.",
    "This is the second time this month.",
    "It is worst in the afternoon.",
    "The night shift noticed it first.",
    "A key customer has asked about it.",
    "Two other teams report the same thing.",
  ],
  attempts: [
    "We checked the records and found no cause.",
    "A workaround is in place for now.",
    "Details are attached.",
  ],
  requests: ["Please look at it today.", "Could someone confirm the cause?", "Let us know the next step.", ""],
  sentenceGap: " ",
};

export const chineseTemplates: TicketTemplates = {
  topics: {
    Engineering: createTopic(
      ["首页", "订单列表", "数据看板", "手机客户端", "报表中心", "商品详情页"],
      [
        [0.5, "{it}加载慢", "{it}加载慢，需要等待{n}秒以上，偶尔白屏。"],
        [0.4, "{it}图片显示异常", "{it}的图片加载慢，约{n}%无法显示。"],
        [0.8, "{it}接口报错", "调用{it}的 API 返回 502，已持续{n}分钟。"],
        [0.6, "{it}升级后闪退", "升级到新版本后，打开{it}就会闪退。"],
      ],
    ),
    Manufacturing: createTopic(
      ["主轴电机", "冷却泵", "空压机", "输送带", "注塑机", "烘干炉"],
      [
        [0.6, "{it}轴承异响", "{n}号产线的{it}运行时轴承异响，振动明显增大。"],
        [0.9, "{it}温度超限", "{it}温度超限{n}度，已触发报警并停机。"],
        [0.7, "{it}巡检发现异常", "巡检时发现{it}轴承异响，随后温度超限。"],
        [0.3, "{it}漏油", "{n}号工位的{it}密封圈老化，地面有油渍。"],
      ],
    ),
    Billing: createTopic(
      ["年度会员", "企业套餐", "维保合同", "培训课程"],
      [
        [0.7, "{it}重复扣款", "客户反馈{it}在{n}分钟内被扣款两次。"],
        [0.4, "{it}退款未到账", "退款已审批{n}天，客户仍未收到。"],
        [0.2, "{it}发票抬头有误", "发票抬头和税号填写错误，需要重新开具。"],
      ],
    ),
    IT: createTopic(
      ["企业邮箱", "共享网盘", "考勤系统", "办公网络", "视频会议"],
      [
        [0.6, "{it}无法登录", "重置密码后，有{n}位同事无法登录{it}。"],
        [0.4, "{it}频繁掉线", "{it}大约每{n}分钟断开一次。"],
        [0.1, "申请开通{it}权限", "下周有{n}名新员工入职，需要开通账号。"],
      ],
    ),
    Logistics: createTopic(
      ["华东仓", "华南仓", "保税仓", "冷链仓"],
      [
        [0.4, "{it}发货延迟", "订单已延迟{n}天，物流信息没有更新。"],
        [0.5, "{it}到货破损", "有{n}箱货物外包装破损受潮。"],
        [0.3, "{it}库存不符", "系统库存比实际盘点多{n}件。"],
      ],
    ),
  },
  circumstances: [
    "今天上午开始出现。",
    "本月已经是第二次。",
    "下午尤其明显。",
    "夜班同事最先发现。",
    "重点客户已经来电询问。",
  ],
  attempts: ["已核对记录，未找到原因。", "目前采用临时方案处理。", "详细情况见附件。"],
  requests: ["请今天安排处理。", "麻烦协助确认原因。", "请告知后续安排。", ""],
  sentenceGap: "",
};

import { parseTranslations } from "./translations";

const parties = `客户 顾客 客人 买家 消费者=customer, 用户=user, 会员=member, 员工 职员 雇员 职工 人员=employee|person, 供应商 供货商 厂商=supplier,
  人=employee|patient|student|customer|member|user|person, 销售员 业务员 销售人员 销售代表 销售顾问=salesperson|sales rep|rep|employee,
  负责人=owner, 经理 主管 上级=manager, 客服 坐席 处理人=agent, 经纪人 中介=agent|broker, 医生 医师 大夫=doctor, 护士=nurse, 患者 病人=patient,
  老师 教师 讲师=teacher, 教练=trainer, 学生 学员 同学=student, 司机 驾驶员=driver, 骑手 快递员 配送员=courier, 乘客 旅客=passenger, 作者=author,
  导演=director, 演员=actor|cast, 歌手 艺术家 艺人=artist|singer, 作曲家=composer, 球员 选手 玩家=player, 读者=reader|member, 捐赠人 捐赠者 捐款人=donor,
  租户 租客=tenant, 房东=host|landlord, 候选人 应聘者 申请人=candidate, 卖家=seller, 商家 商户=merchant, 操作员=operator, 服务员=server|waiter, 收银员=cashier, 技师 技术员 维修工=technician|mechanic, 飞行员=pilot, 招聘人员=recruiter, 顾问=consultant, 联系人=contact, 谁=salesperson|rep|agent|doctor|driver|owner,
  公司 企业=company, 机构 组织=organization, 部门=department, 团队 小组 球队=team, 科室=department|specialty, 学校=school, 班级=class, 医院=hospital,
  诊所=clinic, 银行=bank, 门店 店铺 商店 店 分店=store, 网点 分行 分公司=branch, 仓库=warehouse, 工厂=plant, 车间=workshop, 酒店=hotel,
  餐厅 餐馆=restaurant, 出版社=publisher, 承运商 物流公司 快递公司 物流商 运输公司=carrier, 航空公司 航司=airline, 保险公司=insurer, 制造商 厂家=manufacturer`;

const things = `产品 商品 货品 单品=product, 物料=material|item, 订单 单=order, 发票=invoice, 账单=bill, 交易 流水=transaction, 合同=contract,
  商机=deal, 线索=lead, 工单=ticket, 项目=project, 任务=task, 活动=campaign|event, 广告系列 广告活动=campaign, 广告=ad, 课程=course, 科目=subject,
  考试=exam, 电影 影片=movie, 歌曲 曲目 歌 单曲=track, 专辑=album, 播放列表 歌单=playlist, 图书 书 书籍=book, 文章=article, 视频=video, 游戏=game,
  比赛=match|game, 航班=flight, 机场=airport, 车辆 汽车 车=vehicle, 行程=trip, 线路 路线=route, 站点 车站=station|site, 运单 包裹 货件=shipment,
  预订=booking, 预约=appointment, 就诊 门诊=visit, 房间 客房=room, 房源 房屋 房子 房产=property, 卧室=bedroom, 设备 机器=machine, 资产=asset,
  产线 生产线=line, 班次=shift, 批次=batch, 账户 账号=account, 贷款=loan, 保单=policy, 理赔 索赔=claim, 捐款 捐赠=donation, 订阅=subscription,
  套餐=plan, 评论 评价=review, 投诉=complaint, 菜品 菜=dish|item, 药品=drug|medication, 租赁=rental, 租约=lease, 借阅=loan, 维修=repair, 事故=incident|accident, 通话 来电=call, 帖子=post, 宠物=pet, 动物=animal, 申请=application, 单子 单据=order, 销售记录=sale|record, 记录 数据 行 条目=record, 优惠券=coupon|discount code`;

const attributes = `名称 名字 姓名=name, 标题=title, 编号=id|number, 号 号码=number, 编码 代码=code, 类别 品类 分类 类目 种类=category, 类型=type|genre, 流派 曲风=genre,
  状态=status, 阶段=stage, 结果=result, 等级 级别=level|tier, 职级=level, 年级=grade, 优先级=priority, 严重程度=severity, 渠道=channel, 来源=source, 平台=platform,
  方式=method, 支付方式 付款方式=payment method|payment type|payment, 配送方式 运输方式=shipping method|ship mode|mode, 原因=reason, 品牌=brand, 型号 车型=model,
  颜色=color, 尺寸 尺码=size, 行业=industry, 职位 岗位 职务=job title|position|role, 职业=occupation, 学历=education, 专业=major, 性别=gender, 国籍=nationality,
  语言=language, 币种 货币=currency, 国家=country, 地区 区域 大区=region, 省份 省=province, 州=state, 县=county, 城市=city, 区县 城区=district, 小区 街区=neighborhood,
  地点 位置=location, 办公室 办公地点=office, 地址=address, 邮编=postal code, 目的地 目的 终点=destination, 发往 寄往 运往 飞往=destination|ship country|ship city, 出发地 始发地 始发 出发 发出 起点=origin, 电话 手机号 电话号码=phone,
  邮箱 电子邮件 邮件=email, 描述 说明 摘要=description, 备注=note, 标签=tag, 主题=subject|topic, 诊断 疾病=diagnosis, 天气=weather, 房型=room type, 版本=version,
  浏览器=browser, 页面=page, 楼层=floor, 细分市场 客户群=segment, 收货=ship|shipping, 工号=employee id, 学号=student id, 密码=password, 是否=is,
  日期=date, 时间=time|date|duration, 年 年份 年度=year, 月 月份=month, 季度 季=quarter, 周 星期=week, 天 日=day, 小时 时段=hour, 分钟=minutes, 秒=seconds, 年代=decade,
  星期几 周几=day of week, 生日=birth date, 截止=due`;

const quantities = `销售额 销售金额 销售收入 销售总额 营业额 营收 成交额 业绩 营业收入=sales|revenue|total|amount, 销售=sales, 收入=income|revenue|sales, 票房=revenue|gross|box office,
  金额 额=amount|total|value|revenue, 总额 总金额 总价=total amount|total|amount|revenue, 钱=amount|revenue|total, 消费 消费额 消费金额=spend|spending|revenue|total|amount,
  支出 开支 花费 开销=spend|spending|expense|cost, 费用=fee|cost|expense|charge, 费=fee, 报销=expense, 成本=cost, 利润 盈利=profit, 毛利 毛利润=gross profit, 净利润=net profit,
  利润率 毛利率=margin|profit margin, 净额=net, 价格 售价 价 定价=price, 单价=unit price|price, 进价=unit cost|cost, 客单价=average order value, 折扣 优惠=discount,
  税 税额 税费=tax, 运费 邮费=freight|shipping cost|shipping fee|shipping, 手续费=fee, 服务费=service fee, 车费 票价=fare|ticket price, 小费=tip, 佣金 提成=commission,
  租金 房租=rent, 房价=price|rate, 学费=tuition, 保费=premium, 押金=deposit, 罚款 罚金=fine, 期望=expected, 经验=experience, 座位 席位=seats, 延误时间=delay, 赔付 赔款=payout, 利息=interest, 利率=interest rate, 预算=budget, 目标=target, 余额=balance,
  工资 薪资 薪水 薪酬=salary|wage|pay, 年薪=annual salary|salary, 月薪=monthly salary|monthly income, 时薪=hourly rate, 人工费 人工成本 工钱 工费=labor cost, 奖金=bonus, 绩效=performance,
  数量 件数 份数=quantity|units, 销量 销售量 销售数量=units sold|quantity, 库存 库存量 存货=stock|on hand|inventory, 库存价值 库存金额=stock value, 产量=output|units produced,
  次品 不良品 缺陷=defect, 次品率 不良率 缺陷率=defect rate, 停机=downtime, 年龄 年纪=age, 工龄 司龄=tenure years|tenure, 评分 打分 星级=rating|score, 分数 成绩 得分=score|grade,
  满意度=satisfaction|csat, 积分=points, 学分=credits, 票数 投票=votes, 人气 热度=popularity, 时长=duration|length|minutes|milliseconds, 片长=runtime|length,
  工时=hours, 加班=overtime, 等待=wait, 响应=response, 晚数=nights, 距离 里程=distance|mileage|miles|km, 重量 体重=weight, 身高 高度=height, 长度=length, 面积=area|square feet,
  容量=capacity, 速度=speed, 人口=population, 温度 气温=temperature, 最高气温 最高温度=max temperature, 最低气温 最低温度=min temperature, 湿度=humidity,
  降水量 降雨量 降水 雨量=precipitation|rainfall, 风速=wind speed|wind, 用电量 耗电量=kwh|consumption, 用量=usage, 点击 点击量=clicks, 曝光 曝光量 展示量=impressions,
  浏览量 播放量 阅读量=views|pageviews, 访问量=visits|sessions, 点赞=likes, 粉丝=followers, 下载量=downloads, 转化 转化量=conversions, 点击率=ctr, 转化率=conversion rate,
  概率=probability, 胜率 赢单率=win rate, 页数=pages, 实际=actual, 单位=unit`;

/** Each is a status value, or the verb of a date column. */
const events = `入职=hired, 离职=terminated|resigned|left, 在职=active, 休假=on leave, 出生=born, 注册=registered|signed up, 加入 入会=joined, 创建=created, 提交=submitted,
  下单=ordered, 发货=shipped, 送达 签收 交付=delivered, 到货=arrived, 运输中 在途=in transit, 支付 付款=paid, 退款=refunded, 退货=returned, 归还=returned, 取消=cancelled, 完成=completed|done,
  关闭=closed, 解决=resolved|solved, 上映 发行 发布=released, 出版=published, 到期 过期=expired, 续费 续约=renewed, 流失=churned, 入院=admitted, 出院=discharged,
  入住=check in|checked in, 退房=check out|checked out, 开始=started, 结束=ended, 批准 通过=approved|passed, 拒绝 驳回=rejected|denied|declined, 成功=succeeded|success|successful,
  失败=failed, 赢单 成交 赢得=won|closed won, 输单 丢单=lost|closed lost, 待处理 待定 待审核 待审批=pending, 处理中 进行中=in progress|processing, 活跃 有效=active, 暂停=paused|suspended, 停产 停售=discontinued,
  未解决 未关闭=unresolved, 逾期=overdue|late, 延迟 延误 迟到=delayed|late, 准时 按时=on time, 缺货=out of stock, 爽约=no show, 确认=confirmed, 复购 回头=repeat, 超预算=over budget`;

const categories = `男 男性 男士 男生=male, 女 女性 女士 女生=female, 已婚=married, 未婚 单身=single, 全职=full time, 兼职=part time, 实习生=intern, 远程=remote,
  本科=bachelor, 硕士=master, 博士=phd, 高=high, 中=medium, 低=low, 紧急=urgent, 严重=critical, 线上 网上 在线=online|web, 线下=offline|in store, 零售=retail, 批发=wholesale,
  现金=cash, 信用卡=credit card, 借记卡=debit card, 转账=transfer, 支付宝=alipay, 微信=wechat, 免费=free, 基础版=basic, 标准 标准版=standard, 高级版=premium, 专业版=pro,
  企业版=enterprise, 东部 东区=east, 西部 西区=west, 南部 南区=south, 北部 北区=north, 中部=central, 欧洲=europe, 亚洲=asia, 非洲=africa, 北美=north america, 亚太=apac,
  工程=engineering, 研发=r&d|engineering, 市场 营销=marketing, 财务 金融=finance, 人力资源 人事=hr|human resources, 运营=operations, 法务=legal, 技术=technology, 设计=design,
  工程师=engineer, 分析师=analyst, 电子产品=electronics, 家具=furniture, 服装=clothing|apparel, 食品 餐饮=food|dining, 饮料=beverages, 海鲜=seafood, 乳制品=dairy products,
  办公用品=office supplies, 玩具=toys, 配件=accessories, 软件=software, 硬件=hardware, 手机=phone|mobile, 笔记本电脑 笔记本=laptop, 平板=tablet, 显示器=monitor, 键盘=keyboard,
  差旅 旅行=travel, 交通=transport, 医疗=healthcare|health, 教育=education, 公寓=apartment, 套房=suite, 空运=air, 海运=sea|ocean, 摇滚=rock, 爵士=jazz, 流行=pop, 古典=classical,
  喜剧 喜剧片=comedy, 动作 动作片=action, 恐怖 恐怖片=horror, 科幻 科幻片=science fiction, 动画 动画片=animation, 剧情片=drama, 纪录片=documentary, 英语=english,
  下雨 雨=rain, 下雪 雪=snow, 晴 晴天=sun|sunny, 雾=fog, 夜班=night, 白班=day, 狗=dog, 猫=cat, 内科=internal medicine, 外科=surgery, 儿科=pediatrics, 骨科=orthopedics, 心内科=cardiology`;

/** Words for what rows stand for. */
export const entityWords = parseTranslations(`${parties}, ${things}`);
/** Words for amounts, which never name the rows of a table: 库存 is a quantity, even in a table called inventory. */
export const quantityWords = parseTranslations(quantities);

/** Chinese words for the names and categorical values of a schema. */
export const glossary = parseTranslations([parties, things, attributes, quantities, events, categories].join(", "));

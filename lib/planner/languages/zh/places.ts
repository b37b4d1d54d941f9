import { parseTranslations } from "./translations";

const citiesAndAliases = `美国=USA|United States of America, 英国=UK|Great Britain, 韩国=Korea, 捷克=Czech Republic, 土耳其=Turkey, 阿联酋=UAE|United Arab Emirates,
  澳洲=Australia, 印尼=Indonesia, 北京=Beijing, 上海=Shanghai, 广州=Guangzhou, 深圳=Shenzhen, 杭州=Hangzhou, 成都=Chengdu, 南京=Nanjing, 武汉=Wuhan, 重庆=Chongqing,
  天津=Tianjin, 西安=Xi'an, 苏州=Suzhou, 香港=Hong Kong, 台北=Taipei, 东京=Tokyo, 大阪=Osaka, 首尔=Seoul, 曼谷=Bangkok, 孟买=Mumbai, 德里=Delhi, 班加罗尔=Bangalore,
  迪拜=Dubai, 悉尼=Sydney, 墨尔本=Melbourne, 伦敦=London, 曼彻斯特=Manchester, 巴黎=Paris, 里昂=Lyon, 柏林=Berlin, 慕尼黑=Munich|München, 汉堡=Hamburg, 法兰克福=Frankfurt,
  马德里=Madrid, 巴塞罗那=Barcelona, 罗马=Rome, 米兰=Milan, 里斯本=Lisbon, 阿姆斯特丹=Amsterdam, 布鲁塞尔=Brussels, 维也纳=Vienna, 苏黎世=Zurich, 布拉格=Prague, 华沙=Warsaw,
  都柏林=Dublin, 奥斯陆=Oslo, 斯德哥尔摩=Stockholm, 哥本哈根=Copenhagen, 莫斯科=Moscow, 纽约=New York|New York City|NYC, 洛杉矶=Los Angeles, 旧金山=San Francisco,
  芝加哥=Chicago, 西雅图=Seattle, 波士顿=Boston, 休斯顿=Houston, 达拉斯=Dallas, 奥斯汀=Austin, 迈阿密=Miami, 丹佛=Denver, 亚特兰大=Atlanta, 华盛顿=Washington,
  费城=Philadelphia, 波特兰=Portland, 多伦多=Toronto, 温哥华=Vancouver, 蒙特利尔=Montreal, 墨西哥城=Mexico City, 圣保罗=São Paulo, 里约热内卢=Rio de Janeiro, 开罗=Cairo,
  加州 加利福尼亚=California, 德州 得克萨斯=Texas, 佛罗里达=Florida`;

function buildPlaceNames(): Map<string, string[]> {
  const names = parseTranslations(citiesAndAliases);
  const [chinese, english] = ["zh", "en"].map(
    (locale) => new Intl.DisplayNames(locale, { type: "region", fallback: "none" }),
  );
  const letters = [..."ABCDEFGHIJKLMNOPQRSTUVWXYZ"];
  for (const code of letters.flatMap((first) => letters.map((second) => first + second))) {
    const name = chinese?.of(code);
    // A retired code, such as DD, resolves to the name of its successor.
    if (name && new Intl.Locale(`und-${code}`).region === code)
      names.getOrInsert(name, []).push(english?.of(code) ?? code, code);
  }
  return names;
}

let placeNames: Map<string, string[]> | undefined;

/** The English spellings of each country and major city. Those of a country include its ISO 3166 code. */
export function getPlaceNames(): Map<string, string[]> {
  placeNames ??= buildPlaceNames();
  return placeNames;
}

const chineseDigits = "零一二三四五六七八九";
const chinesePowers: Record<string, number> = { 十: 10, 百: 100, 千: 1e3, 万: 1e4, 亿: 1e8 };

export function parseChineseNumeral(text: string): number {
  let [total, section, digit] = [0, 0, 0];
  for (const character of text.replaceAll("两", "二")) {
    const power = chinesePowers[character];
    if (power === undefined) digit = chineseDigits.indexOf(character);
    else if (power < 1e4) [section, digit] = [section + (digit || 1) * power, 0];
    else if (power === 1e4) [total, section, digit] = [total + (section + digit) * power, 0, 0];
    // 亿 multiplies everything before it, as in 三万亿.
    else [total, section, digit] = [(total + section + digit) * power, 0, 0];
  }
  // The last digit of 三百五 is in the position below 百.
  const precedingPower = chinesePowers[text.at(-2) ?? ""] ?? 10;
  return total + section + (digit * precedingPower) / 10;
}

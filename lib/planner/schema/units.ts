import type { MeasureUnit } from "../request";

interface UnitDefinition extends MeasureUnit {
  /** Matches a whole spelling. */
  spelling: RegExp;
  /** Finds a spelling in a text. Single letters have too many other meanings to be searched for. */
  mention: RegExp;
}

/** Chinese measure words for goods. A column named after one, such as 件数, is a quantity in that unit. */
export const goodsClassifiers = "件台份套本瓶杯箱辆";

const unitsByDimension: Record<string, [name: string, spellings: string, size?: number][]> = {
  length: [
    ["km", "kms?|kilomet(?:er|re)s?|公里|千米", 1000],
    ["mi", "miles?|英里", 1609.344],
    ["m", "met(?:er|re)s?", 1],
    ["cm", "cm|centimet(?:er|re)s?|厘米", 0.01],
    ["mm", "mm|millimet(?:er|re)s?", 0.001],
    ["ft", "ft|feet", 0.3048],
    ["inches", "inch(?:es)?", 0.0254],
  ],
  mass: [
    ["kg", "kgs?|kilos?|kilograms?|公斤|千克", 1],
    ["lb", "lbs?|pounds?|磅", 0.45359237],
    ["g", "grams?", 0.001],
    ["oz", "oz|ounces?", 0.028349523125],
    ["t", "tonnes?|吨", 1000],
    // A ton and a gallon differ between countries.
    ["tons", "tons?"],
    ["斤", "(?<!公)斤", 0.5],
  ],
  volume: [
    ["l", "lit(?:er|re)s?", 1],
    ["gal", "gallons?"],
    ["ml", "ml|millilit(?:er|re)s?", 0.001],
  ],
  temperature: [
    ["°C", "celsius"],
    ["°F", "fahrenheit"],
  ],
  energy: [
    ["kWh", "kwh", 1],
    ["MWh", "mwh", 1000],
  ],
  speed: [
    ["mph", "mph", 1.609344],
    ["km/h", "kph|kmh", 1],
  ],
  // A measure word is a unit only where goods are counted: 多少箱, 箱数.
  goods: [...goodsClassifiers].map((word) => [`${word}数`, `(?<=多少|几|\\d)${word}|${word}(?=数)`]),
};

export const physicalUnits: UnitDefinition[] = Object.entries(unitsByDimension).flatMap(([dimension, units]) =>
  units.map(([name, spellings, size]) => ({
    name,
    dimension,
    size,
    spelling: new RegExp(`^(?:${RegExp.escape(name)}|${spellings})$`, "i"),
    mention: new RegExp(`(?<![a-z])(?:${spellings})(?![a-z])`, "i"),
  })),
);

export const cents: MeasureUnit = { name: "cents", dimension: "money", size: 0.01 };

/** A symbol stands for every currency that is written with it. */
const currencySpellings: [name: string, spelling: RegExp][] = [
  ["$", /^(\$|dollars?)$/],
  ["EUR", /^(€|euros?|eur)$/],
  ["GBP", /^(£|pounds?|gbp)$/],
  ["¥", /^¥$/],
  ["JPY", /^(yen|jpy)$/],
  ["CNY", /^(yuan|rmb|cny)$/],
  ["INR", /^(₹|inr)$/],
  ...["USD", "CAD", "AUD", "CHF"].map((code): [string, RegExp] => [code, new RegExp(`^${code}$`, "i")]),
];

/** The units that `word` can mean: a pound is a mass or a currency. */
export function findUnits(word: string): MeasureUnit[] {
  if (/^cents?$/.test(word)) return [cents];
  return [
    ...physicalUnits
      .filter(({ spelling }) => spelling.test(word))
      .map(({ name, dimension, size }) => ({ name, dimension, size })),
    ...currencySpellings
      .filter(([, spelling]) => spelling.test(word))
      .map(([name]) => ({ name, dimension: "money", size: 1 })),
  ];
}

/** Whether `unit` can be the currency with the ISO 4217 code `currency`. */
export function matchesCurrency({ name }: MeasureUnit, currency: string): boolean {
  if (name === currency || name === cents.name) return true;
  return new Intl.NumberFormat("en", { style: "currency", currency, currencyDisplay: "narrowSymbol" })
    .formatToParts(0)
    .some(({ type, value }) => type === "currency" && value === name);
}

import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";

const [light, dark] = readFileSync(new URL("theme.css", import.meta.url), "utf8").split("@media");

function parseColors(css) {
  const entries = [...css.matchAll(/--color-([\w-]+): #(\w{6});/g)].map(([, name, hex]) => {
    const channels = [...Buffer.from(hex, "hex")].map((byte) => byte / 255);
    return [name, channels.map((value) => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4))];
  });
  return Object.fromEntries(entries);
}

const computeDotProduct = (left, right) => left.reduce((sum, value, index) => sum + value * right[index], 0);
const multiplyMatrix = (matrix, vector) => matrix.map((row) => computeDotProduct(row, vector));

function computeContrastRatio(first, second) {
  const levels = [first, second].map((color) => computeDotProduct(color, [0.2126, 0.7152, 0.0722]) + 0.05);
  return Math.max(...levels) / Math.min(...levels);
}

// Machado, Oliveira and Fernandes (2009), at full severity.
const colorBlindnessMatrices = {
  protanopia: [
    [0.152, 1.053, -0.205],
    [0.115, 0.786, 0.099],
    [-0.004, -0.048, 1.052],
  ],
  deuteranopia: [
    [0.367, 0.861, -0.228],
    [0.28, 0.673, 0.047],
    [-0.012, 0.043, 0.969],
  ],
  tritanopia: [
    [1.256, -0.077, -0.179],
    [-0.078, 0.931, 0.148],
    [0.005, 0.691, 0.304],
  ],
};

function toLab(color) {
  const toXyz = [
    [0.4339, 0.376, 0.19],
    [0.2126, 0.7152, 0.0722],
    [0.018, 0.109, 0.873],
  ];
  const [x, y, z] = multiplyMatrix(
    toXyz,
    color.map((value) => Math.max(0, value)),
  ).map(Math.cbrt);
  return [116 * y - 16, 500 * (x - y), 200 * (y - z)];
}

describe.each([
  ["light", parseColors(light)],
  ["dark", parseColors(dark)],
])("the %s theme", (_name, colors) => {
  const findColorNames = (pattern) => Object.keys(colors).filter((name) => pattern.test(name));
  const findLowContrastPairs = (ratio, foregrounds, backgrounds) =>
    foregrounds.flatMap((foreground) =>
      backgrounds
        .filter((background) => computeContrastRatio(colors[foreground], colors[background]) < ratio)
        .map((background) => `${foreground} on ${background}`),
    );

  test("text meets WCAG AA on every background", () => {
    const texts = findColorNames(/^(ink|muted|accent|danger|warning|success|sql-.*)$/);
    expect(findLowContrastPairs(4.5, texts, findColorNames(/^(canvas|surface|sunken|hover|.*-soft)$/))).toEqual([]);
    expect(findLowContrastPairs(4.5, ["on-accent"], ["accent", "accent-hover"])).toEqual([]);
  });

  test("chart series and field borders have at least 3:1 contrast with the surface", () => {
    expect(findLowContrastPairs(3, findColorNames(/^(chart-|line-strong)/), ["surface"])).toEqual([]);
  });

  test.each(Object.keys(colorBlindnessMatrices))(
    "the eight series colours are distinguishable with %s",
    (deficiency) => {
      const series = findColorNames(/^chart-/).map((name) => ({
        name,
        lab: toLab(multiplyMatrix(colorBlindnessMatrices[deficiency], colors[name])),
      }));
      const computeDistance = (first, second) =>
        Math.hypot(...first.lab.map((value, axis) => value - second.lab[axis]));
      const similarPairs = series.flatMap((first, index) =>
        series
          .slice(index + 1)
          .filter((second) => computeDistance(first, second) < 12)
          .map((second) => `${first.name} and ${second.name}`),
      );
      expect(series).toHaveLength(8);
      expect(similarPairs).toEqual([]);
    },
  );
});

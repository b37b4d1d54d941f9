import type { Features } from "@/lib/planner/confidence";

export interface Sample {
  features: Features;
  isWrong: boolean;
  /** Falls with the size of its question set, so that a large set does not decide the fit alone. */
  weight: number;
}

const iterationCount = 1200;
const learningRate = 1;
const l2Penalty = 0.001;

/** Logistic regression by projected gradient descent. No weight is negative, since each feature is a sign of error. */
export function fitWeights(samples: Sample[]): { bias: number; weights: Features } {
  const names = Object.keys(samples[0]?.features ?? {}).filter((name) => name !== "needsConfirmation");
  const rows = samples.map(({ features }) => [1, ...names.map((name) => features[name] ?? 0)]);
  const totalWeight = samples.reduce((sum, { weight }) => sum + weight, 0);
  // The first coefficient is the bias, which is neither penalized nor bounded.
  let coefficients = [0, ...names.map(() => 0)];
  for (let iteration = 0; iteration < iterationCount; iteration++) {
    const errors = samples.map(({ isWrong, weight }, index) => {
      const score = (rows[index] ?? []).reduce((sum, value, column) => sum + value * (coefficients[column] ?? 0), 0);
      return ((1 / (1 + Math.exp(-score)) - Number(isWrong)) * weight) / totalWeight;
    });
    coefficients = coefficients.map((value, column) => {
      const gradient = errors.reduce((sum, error, index) => sum + error * (rows[index]?.[column] ?? 0), 0);
      return column === 0
        ? value - learningRate * gradient
        : Math.max(0, value - learningRate * (gradient + l2Penalty * value));
    });
  }
  const [bias = 0, ...weights] = coefficients;
  const entries = names.map((name, index): [string, number] => [name, weights[index] ?? 0]);
  return { bias, weights: Object.fromEntries(entries.filter(([, weight]) => weight > 0)) };
}

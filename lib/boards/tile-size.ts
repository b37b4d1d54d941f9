export interface TileSize {
  /** In columns of the board's grid. */
  width: number;
  /** Of the chart or the table, in pixels. */
  height: number;
}

export const boardColumnCount = 12;
export const defaultTileSize: TileSize = { width: 6, height: 280 };
export const tileSizeLimits = {
  width: { min: 3, max: boardColumnCount, step: 1 },
  height: { min: 160, max: 800, step: 40 },
};

/** The nearest valid size. */
export function snapTileSize(size: TileSize): TileSize {
  function snapLength(axis: keyof TileSize): number {
    const { min, max, step } = tileSizeLimits[axis];
    return Math.min(max, Math.max(min, Math.round(size[axis] / step) * step));
  }
  return { width: snapLength("width"), height: snapLength("height") };
}

export interface Random {
  /** A whole number from 0 up to, but not including, `limit`. */
  below(this: void, limit: number): number;
  pick<T>(this: void, list: readonly T[]): T;
  /** True with a probability of `percent` in a hundred. */
  chance(this: void, percent: number): boolean;
}

/** A seeded source of choices (xorshift), so that a failure can be repeated. */
export function seeded(seed: number): Random {
  let state = Math.imul(seed, 2654435761) | 1;
  const below = (limit: number) => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return Math.floor(((state >>> 0) / 2 ** 32) * limit);
  };
  return {
    below,
    pick: <T>(list: readonly T[]) => list[below(list.length)] as T,
    chance: (percent) => below(100) < percent,
  };
}

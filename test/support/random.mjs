/** A seeded source of choices, so that a failure can be repeated. */
export function seeded(seed) {
  let state = Math.imul(seed, 2654435761) | 1;
  const below = (limit) => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return Math.floor(((state >>> 0) / 2 ** 32) * limit);
  };
  return { below, pick: (list) => list[below(list.length)] };
}

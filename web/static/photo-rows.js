// A reading is rows of sightings (collect/photo/sightings.py). Each mend returns new rows.

export const orderOf = (rows) => rows.flat().map(({ card }) => card);

const byHand = (card) => ({ card, x: 0, y: 0, sure: true, picture: null, alternatives: [] });

/** The rows of an order that was changed. A card that was moved joins the card above it. */
export function withOrder(rows, order) {
  const before = orderOf(rows);
  if (String(before) === String(order)) return rows;
  const made = rows.length ? rows.map(() => []) : [[]];
  const rowOf = (card) => rows.findIndex((row) => row.some((seen) => seen.card === card));
  let at = 0;
  order.forEach((card, place) => {
    const nextRows = order.slice(place + 1, place + 3).map(rowOf);
    if (rowOf(card) > at && nextRows.every((row) => row < 0 || row >= rowOf(card)))
      at = rowOf(card);
    made[at].push(rows.flat()[before.indexOf(card)] ?? byHand(card));
  });
  return made.filter((row) => row.length);
}

/** If that card was read somewhere else, the two change names, and the other is in doubt. */
export function renamed(rows, card, name) {
  const rename = (seen) => {
    if (seen.card === card) return { ...seen, card: name, sure: true };
    return seen.card === name ? { ...seen, card, sure: false, alternatives: [name] } : seen;
  };
  return rows.map((row) => row.map(rename));
}

export const inserted = (rows, card, at) => withOrder(rows, orderOf(rows).toSpliced(at, 0, card));

export function removed(rows, card) {
  return rows.map((row) => row.filter((seen) => seen.card !== card)).filter((row) => row.length);
}

export function moved(rows, card, places) {
  const order = orderOf(rows);
  const from = order.indexOf(card);
  return withOrder(rows, order.toSpliced(from, 1).toSpliced(from + places, 0, card));
}

/** `numbers` are the rows in their new order, counted from 0. */
export const arranged = (rows, { rows: numbers, backwards }) =>
  numbers.map((number) => (backwards ? rows[number].toReversed() : rows[number]));

// Keeps a map's pins and their labels from covering each other. Everything here is in pixels.

export const PIN = 26;
const LABEL_HEIGHT = 20;

// A pin tries its own spot, and then the nearest ones around it.
const NUDGES = [0, 0.5, 1, 1.5].flatMap((reach) =>
  Array.from({ length: reach ? 12 : 1 }, (_, turn) => [
    Math.cos((turn * Math.PI) / 6) * reach * PIN,
    Math.sin((turn * Math.PI) / 6) * reach * PIN,
  ]),
);

const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
const around = (x, y, width, height) => ({
  left: x - width / 2,
  right: x + width / 2,
  top: y - height / 2,
  bottom: y + height / 2,
});

/**
 * For each `{ x, y, labelWidth }`, the most important first: its spot, whether it must shrink to a `minor` dot, and
 * the `side` with room for its label, if any.
 */
export function arrange(pins, mapWidth) {
  const placed = [];
  for (const pin of pins) {
    const spots = NUDGES.map(([right, down]) => ({ x: pin.x + right, y: pin.y + down }));
    const free = spots.find(({ x, y }) =>
      placed.every((other) => other.minor || Math.hypot(other.x - x, other.y - y) >= PIN - 3),
    );
    placed.push({ ...pin, ...free, minor: !free });
  }
  const taken = placed.map(({ x, y }) => around(x, y, PIN - 4, PIN - 4));
  for (const pin of placed.filter((each) => !each.minor)) {
    const offset = (PIN + pin.labelWidth) / 2 + 3;
    const boxes = {
      east: around(pin.x + offset, pin.y, pin.labelWidth, LABEL_HEIGHT),
      west: around(pin.x - offset, pin.y, pin.labelWidth, LABEL_HEIGHT),
    };
    const fits = (box) => box.left > 0 && box.right < mapWidth && !taken.some((other) => overlap(box, other));
    pin.side = Object.keys(boxes).find((side) => fits(boxes[side]));
    if (pin.side) taken.push(boxes[pin.side]);
  }
  return placed;
}

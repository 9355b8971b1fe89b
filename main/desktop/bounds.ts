export interface Bounds {
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly height: number;
}

function overlap(a: Bounds, b: Bounds): number {
  const width = Math.min(a.x + a.width, b.x + b.width) - Math.max(a.x, b.x);
  const height = Math.min(a.y + a.height, b.y + b.height) - Math.max(a.y, b.y);
  return Math.max(0, width) * Math.max(0, height);
}

/**
 * Fits a window inside the display that holds most of it. A window that is on no display is centred on the primary one.
 */
export function fitBounds(wanted: Bounds, primary: Bounds, displays: readonly Bounds[]): Bounds {
  const area = displays.reduce((best, next) => (overlap(wanted, next) > overlap(wanted, best) ? next : best), primary);
  const width = Math.min(wanted.width, area.width);
  const height = Math.min(wanted.height, area.height);
  const place = (offset: number, room: number): number =>
    overlap(wanted, area) > 0 ? Math.min(Math.max(0, offset), room) : Math.floor(room / 2);
  return {
    x: area.x + place(wanted.x - area.x, area.width - width),
    y: area.y + place(wanted.y - area.y, area.height - height),
    width,
    height,
  };
}

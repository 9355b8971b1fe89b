import { expect, test } from 'vitest';
import { fitBounds } from './bounds.ts';

const box = ([x, y, width, height]) => ({ x, y, width, height });
const [laptop, left] = [box([0, 0, 1400, 860]), box([-2560, -200, 2560, 1400])];

test.each([
  ['stays on a second display', [-2000, -100, 1600, 1200], [laptop, left], [-2000, -100, 1600, 1200]],
  ['is centred when its display is disconnected', [-2000, 0, 1000, 700], [laptop], [200, 80, 1000, 700]],
  ['shrinks to a smaller display', [100, 100, 2000, 1200], [laptop], [0, 0, 1400, 860]],
  ['is moved so that its title bar is on screen', [1300, -300, 1000, 700], [laptop], [400, 0, 1000, 700]],
])('a window %s', (_, wanted, displays, fitted) => {
  expect(fitBounds(box(wanted), laptop, displays)).toEqual(box(fitted));
});

export const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1];

export async function timed(work: () => unknown) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/**
 * Runs each contender once per round, so that other load on the machine affects all of them alike. A contender returns
 * its own time. The result has each contender's median.
 */
export async function interleaved<Name extends string>(
  rounds: number,
  contenders: Record<Name, (round: number) => Promise<number>>,
  warmUp = 3,
) {
  const samples = Object.keys(contenders).map((name) => [name, []]);
  for (let round = 0; round < warmUp + rounds; round++) {
    for (const [name, times] of samples) {
      const time = await contenders[name](round);
      if (round >= warmUp) times.push(time);
    }
  }
  return Object.fromEntries(samples.map(([name, times]) => [name, median(times)])) as Record<Name, number>;
}

/** Prints one row of the benchmark's table. A missed target is shown, and does not fail the benchmark. */
export function report(work: string, ours: number, peer: string, theirs: number, target?: number, unit = 'ms') {
  const ratio = theirs / ours;
  const verdict = target === undefined ? '' : `target ${target.toFixed(2)}×: ${ratio >= target ? 'met' : 'MISSED'}`;
  const figure = (value: number) => `${value.toFixed(1)} ${unit}`.padStart(11);
  console.log(
    `| ${work.padEnd(46)} |${figure(ours)} | ${peer.padEnd(22)} |${figure(theirs)} | ${ratio.toFixed(2).padStart(7)}× | ${verdict}`,
  );
}

// Prints results as the rows of a Markdown table. Times are in seconds.

export const formatMegabytes = (bytes: number): string => `${(bytes / 1e6).toFixed(1)} MB`;

const formatDuration = (time: number): string => (time < 1 ? `${Math.round(time * 1000)} ms` : `${time.toFixed(2)} s`);

export const printRow = (...cells: string[]): void => console.log(`| ${cells.join(' | ')} |`);

export function printRatio(workload: string, time: number, baseline: string, baselineTime: number): void {
  const times = `${formatDuration(time)} / ${formatDuration(baselineTime)}`;
  printRow(workload, `${(time / baselineTime).toPrecision(3)} × ${baseline}`, times);
}

export function printSpeedup(workload: string, time: number, peer: string, peerTime: number): void {
  const times = `${formatDuration(time)} / ${formatDuration(peerTime)}`;
  printRow(workload, `${(peerTime / time).toPrecision(3)} × as fast as ${peer}`, times);
}

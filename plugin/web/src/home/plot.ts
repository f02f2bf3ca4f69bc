import type { Sample } from "./history";

/** SVG paths in a box of 100 by 100. */
export interface Plot {
  line: string;
  area: string;
  lowest: number;
  highest: number;
}

const MARGIN = 8;

/** Draws steps, since a value holds until the next, with gaps where it was unknown. Null if it never was known. */
export function plot(samples: Sample[], from: number, to: number): Plot | null {
  const known = samples.flatMap(([, value]) => value ?? []);
  if (known.length === 0) return null;
  const [lowest, highest] = [Math.min(...known), Math.max(...known)];
  const x = (time: number): string => (100 * Math.min(1, Math.max(0, (time - from) / (to - from)))).toFixed(2);
  const y = (value: number): string => {
    const share = highest === lowest ? 0.5 : (value - lowest) / (highest - lowest);
    return (100 - MARGIN - (100 - 2 * MARGIN) * share).toFixed(2);
  };
  let line = "";
  let area = "";
  samples.forEach(([time, value], index) => {
    if (value === null) return;
    const next: Sample | undefined = samples[index + 1];
    const step = `${x(time)} ${y(value)}H${x(next?.[0] ?? to)}`;
    const begins = (samples[index - 1]?.[1] ?? null) === null;
    line += `${begins ? "M" : "L"}${step}`;
    area += `${begins ? `M${x(time)} 100` : ""}L${step}${(next?.[1] ?? null) === null ? "V100Z" : ""}`;
  });
  return { line, area, lowest, highest };
}

import { html, type TemplateResult } from "lit";

const ring = (x: number, y: number, radius: number): string =>
  `M${x - radius} ${y}a${radius} ${radius} 0 1 0 ${2 * radius} 0a${radius} ${radius} 0 1 0 ${-2 * radius} 0`;

/** Strokes on a grid of 24 by 24. */
const PATHS = {
  alert: "M12 4 2.5 20h19zM12 10v5M12 17.5v.1",
  automatic: `${ring(12, 12, 8)}M12 4v16M12 8h6M12 12h8M12 16h6`,
  back: "M14 5l-7 7 7 7",
  battery: "M3 8h16v9H3zM21.5 11v3M6.5 11v3M10 11v3",
  bin: "M4 7h16M9.5 7V4h5v3M6 7l1 13h10l1-13M10 11v5M14 11v5",
  bolt: "M13 3 5 14h6l-1 7 8-11h-6z",
  button: `${ring(12, 12, 8)}${ring(12, 12, 3)}`,
  check: "M5 12.5l4.5 4.5L19 7.5",
  clock: `${ring(12, 12, 8.5)}M12 7.5V12l3 2`,
  close: "M6 6l12 12M18 6 6 18",
  cover: "M3 4h18M5 4v11h14V4M5 8h14M5 11.5h14M12 15v5",
  door: "M6 21V3h12v18M3 21h18M14.5 12v1",
  drop: "M12 3c4 5 6 8 6 11.5a6 6 0 0 1-12 0C6 11 8 8 12 3z",
  fan: "M12 12c-4-3-3-9 1-9s2 6-1 9c5-2 10 2 7.5 5.5S13 16 12 12c-1 5-6 7-8 3.5S8 10 12 12",
  flame: "M12 3c1 4 6 6 6 12a6 6 0 0 1-12 0c0-2 1-4 2.5-5 .5 1.5 1 2 2 2.5C10 9 10 6 12 3z",
  gauge: "M5 18a9 9 0 1 1 14 0M12 14l4-5",
  light: "M9 17c0-3-3-4-3-8a6 6 0 0 1 12 0c0 4-3 5-3 8zM10 20.5h4",
  list: "M9 7h11M9 12h11M9 17h11M4.5 7h.1M4.5 12h.1M4.5 17h.1",
  lock: "M5 11h14v9H5zM8 11V8a4 4 0 0 1 8 0v3M12 14.5v2",
  leave: "M10 4H5v16h5M10 12h10M16 8l4 4-4 4",
  more: "M5 12h.1M12 12h.1M19 12h.1",
  moon: "M20 14.5A8.5 8.5 0 1 1 9.5 4 7 7 0 0 0 20 14.5z",
  motion: `${ring(12, 12, 1.5)}M8 8a6 6 0 0 0 0 8M16 8a6 6 0 0 1 0 8M5 5.5a10 10 0 0 0 0 13M19 5.5a10 10 0 0 1 0 13`,
  pencil: "M4 20l1-4.5L16.5 4 20 7.5 8.5 19zM14 6.5l3.5 3.5",
  play: "M8 5v14l11-7z",
  plus: "M12 5v14M5 12h14",
  power: "M12 3v8M7 6.5a8 8 0 1 0 10 0",
  question: "M8.5 9a3.5 3.5 0 1 1 5.5 3c-1.3.9-2 1.5-2 3M12 19v.1",
  search: `${ring(10.5, 10.5, 6.5)}M15.5 15.5 20 20`,
  speaker: "M4 9.5h4L13 5v14l-5-4.5H4zM17 8.5a5 5 0 0 1 0 7",
  stop: "M7 7h10v10H7z",
  sun: `${ring(12, 12, 4)}M12 2.5v2M12 19.5v2M2.5 12h2M19.5 12h2M5 5l1.5 1.5M19 19l-1.5-1.5M5 19l1.5-1.5M19 5l-1.5 1.5`,
  text: "M5 8V5h14v3M12 5v14M9 19h6",
  thermometer: "M10 14V5a2 2 0 0 1 4 0v9a4 4 0 1 1-4 0zM12 10v7",
  window: "M5 21V10a7 7 0 0 1 14 0v11zM12 3v18M5 12h14",
};

export type IconName = keyof typeof PATHS;

export function icon(name: IconName): TemplateResult {
  return html`<svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path d=${PATHS[name]} /></svg>`;
}

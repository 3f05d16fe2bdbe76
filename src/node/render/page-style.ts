// The style sheet of reports and saved charts.

export const STYLE = `
:root {
  --ink: #1f2a2c; --faint: #667275; --line: #dfe4e2; --paper: #f6f8f7; --accent: #1c6f5a; --alarm: #b3261e;
  --mono: ui-monospace, "SF Mono", Menlo, Consolas, "DejaVu Sans Mono", monospace;
  --column: min(50rem, 100%);
}
* { box-sizing: border-box; }
body { margin: 0; color: var(--ink); background: #fff; font: 1.0625rem/1.6 system-ui, "Segoe UI", sans-serif; }
main { padding: 2.5rem 1rem 5rem; }
main > * { width: var(--column); margin: 1rem auto; overflow-wrap: break-word; }
h1, h2, h3, h4 { margin: 2em 0 0.5em; line-height: 1.25; font-weight: 650; }
h1 { margin-top: 0.5em; font-size: 2.25rem; letter-spacing: -0.02em; }
h2 { padding-bottom: 0.3em; border-bottom: 1px solid var(--line); font-size: 1.5rem; }
h3 { font-size: 1.2rem; }
a { color: var(--accent); text-underline-offset: 0.15em; }
img { max-width: 100%; }
hr { margin: 2rem 0; border: 0; border-top: 1px solid var(--line); }
blockquote { margin: 1rem 0; padding-left: 1rem; border-left: 3px solid var(--line); color: var(--faint); }
code { padding: 0.1em 0.3em; border-radius: 4px; background: var(--paper); font: 0.87em var(--mono); }
pre { margin: 0; padding: 0.75rem 1rem; overflow-x: auto; font: 0.82rem/1.55 var(--mono); tab-size: 2; }
pre code { padding: 0; background: none; font: inherit; }
.code pre, .prose pre { border: 1px solid var(--line); border-radius: 6px; background: var(--paper); white-space: pre-wrap; }
button {
  padding: 0.2rem 0.7rem; border: 1px solid var(--line); border-radius: 6px; color: var(--accent);
  background: var(--paper); font: inherit; font-size: 0.85rem; cursor: pointer;
}
.switch { height: 0; margin-block: 0; text-align: right; translate: 0 -1.5rem; }
nav { margin: 1.5rem 0; font-size: 0.95rem; }
nav ol { margin: 0.25rem 0; padding: 0 0 0 1rem; border-left: 3px solid var(--line); list-style: none; }
nav .minor { padding-left: 1.25rem; }
nav a { text-decoration: none; }
.katex-display { padding-block: 0.2rem; overflow: auto hidden; }
.code { position: relative; margin-top: 1.25rem; }
.code summary { width: fit-content; color: var(--faint); font-size: 0.75rem; cursor: pointer; }
.code[open]::before {
  content: attr(data-count); position: absolute; top: 2.1rem; right: calc(100% + 0.75rem);
  color: var(--faint); font: 0.75rem/1.4 var(--mono); white-space: nowrap;
}
.code.not-run { opacity: 0.55; }
.output { overflow-x: auto; }
.output > pre { max-height: 36rem; padding-block: 0.25rem; border-left: 3px solid var(--line); }
.output > .stderr { border-color: #e0b04c; background: #fffaf0; }
.output > .error, .failure {
  padding: 0.75rem 1rem; border-left: 3px solid var(--alarm); background: #fdf3f2; white-space: pre-wrap;
}
.failure a { color: var(--alarm); font-weight: 650; }
table { display: block; max-width: 100%; overflow-x: auto; border-collapse: collapse; font-size: 0.9rem; }
th, td { padding: 0.3rem 0.9rem; border-bottom: 1px solid var(--line); font-variant-numeric: tabular-nums; }
th { font-weight: 650; }
thead th { border-bottom: 2px solid var(--faint); }
th:not([align]) { text-align: left; }
caption { caption-side: bottom; padding: 0.4rem 0.9rem; color: var(--faint); text-align: left; white-space: nowrap; }
main > figure { width: fit-content; min-width: var(--column); max-width: 100%; margin-block: 1.5rem; overflow-x: auto; }
main > .biotope-live { width: min(66rem, 100%); margin-block: 1.5rem; }
main:has(> .biotope-live:only-child) { padding: 0 0.5rem; }
main > .biotope-live:only-child { margin-block: 0.5rem; }
body:has(.biotope-live:only-child) { color-scheme: light dark; background: Canvas; }
figure > img { display: block; }
.vega-bindings { margin-top: 0.5rem; color: var(--faint); font-size: 0.9rem; }
.vega-bind { display: flex; align-items: center; gap: 0.75rem; }
.vega-bind button { min-width: 4.2rem; }
.vega-bind label { flex: 1; display: flex; align-items: center; gap: 0.75rem; max-width: min(36rem, 100vw - 2rem); }
.vega-bind input[type="range"] { flex: 1; min-width: 0; accent-color: var(--accent); cursor: pointer; }
.vega-bind input + span { min-width: 4ch; color: var(--ink); font-variant-numeric: tabular-nums; }
.hljs-comment { color: var(--faint); font-style: italic; }
.hljs-keyword, .hljs-literal { color: #8a3a9b; }
.hljs-string, .hljs-regexp { color: #1d7044; }
.hljs-number { color: #a8500f; }
.hljs-title, .hljs-built_in { color: #1f5ca8; }
.hljs-subst { color: var(--ink); }
.ansi-red-fg, .ansi-bright-red-fg { color: var(--alarm); }
.ansi-green-fg, .ansi-bright-green-fg { color: #1d7044; }
.ansi-yellow-fg, .ansi-bright-yellow-fg { color: #8f6400; }
.ansi-blue-fg, .ansi-bright-blue-fg { color: #1f5ca8; }
.ansi-magenta-fg, .ansi-bright-magenta-fg { color: #8a3a9b; }
.ansi-cyan-fg, .ansi-bright-cyan-fg { color: #0f7482; }
.ansi-bright-black-fg, .ansi-dim { color: var(--faint); }
.ansi-bold { font-weight: 700; }
.ansi-italic { font-style: italic; }
.ansi-underline { text-decoration: underline; }
@media (max-width: 58rem) {
  .code[open]::before { top: 0.15rem; right: 0.4rem; font-size: 0.65rem; }
}
@page { margin: 18mm; @bottom-center { content: counter(page); color: #667275; font: 9pt sans-serif; } }
@media print {
  :root { --column: 100%; }
  body { font-size: 10.5pt; print-color-adjust: exact; }
  main { padding: 0; }
  pre { orphans: 6; widows: 6; font-size: 8pt; white-space: pre-wrap; overflow-wrap: anywhere; }
  table { font-size: 8.5pt; }
  nav { font-size: inherit; }
  th, td { padding-inline: 0.5em; }
  tr:has(> :nth-child(7)) > * { overflow-wrap: anywhere; }
  pre, table, .output, main > figure { overflow: visible; }
  .output > pre { max-height: none; }
  .switch, summary, .code:not([open]), .code[open]::before, .vega-bindings, .vega-embed details { display: none; }
  .chart .vega-embed.has-actions { display: block; padding: 0; }
  figure svg, figure img { max-width: 100%; max-height: 23cm; height: auto; object-fit: contain; }
  h1, h2, h3, h4 { break-after: avoid; }
  figure, tr, nav { break-inside: avoid; }
}
`;

import type { Color } from '../../../core/model/names.ts';

// Plain colours, since the files are opened in viewers of any age. Paper is always light.

/** A pale and a deep shade of each, which swap places in the dark. */
const SHADES: Record<Color, [string, string]> = {
  gray: ['#f0f1f4', '#33363f'],
  red: ['#fee2e2', '#7f1d1d'],
  orange: ['#ffedd5', '#7c2d12'],
  yellow: ['#fef3c7', '#63400f'],
  green: ['#dcfce7', '#14532d'],
  teal: ['#ccfbf1', '#134e4a'],
  blue: ['#dbeafe', '#1e3a8a'],
  purple: ['#ede9fe', '#4c1d95'],
  pink: ['#fce7f3', '#831843'],
};

function colors(isDark: boolean): string {
  const rules = Object.entries(SHADES).map(([name, [pale, deep]]) => {
    const [tint, ink] = isDark ? [deep, pale] : [pale, deep];
    return `[data-color=${name}]{--tint:${tint};--ink:${ink}}`;
  });
  const page = isDark
    ? '--surface:#17181c;--subtle:#202127;--line:#3c3f49;--text:#e9eaee;--muted:#a2a5b1;--link:#a9b0fa'
    : '--surface:#fff;--subtle:#f6f6f8;--line:#d3d4db;--text:#1b1c21;--muted:#5d606b;--link:#3f43b5';
  return `:root{${page}}${rules.join('')}`;
}

export const DIAGRAM_STYLE = `
${colors(false)}
@media screen and (prefers-color-scheme:dark){${colors(true)}}
.diagram{font-family:system-ui,"Segoe UI",Roboto,sans-serif;text-anchor:middle}
.name{fill:var(--ink);font-size:13px;font-weight:600}
.note{fill:var(--ink,var(--text));font-size:12px}
.outline{fill:var(--tint);stroke:var(--ink)}
.backing{fill:var(--surface)}
.line{fill:none;stroke:var(--muted);stroke-width:1.2}
.tip,.start{fill:var(--muted)}
`;

export const PAGE_STYLE = `${DIAGRAM_STYLE}
@media screen{:root{color-scheme:light dark}}
body{max-width:1040px;margin:0 auto;padding:24px 16px 64px;background:var(--surface);color:var(--text);
font:15px/1.55 system-ui,"Segoe UI",Roboto,sans-serif;overflow-wrap:break-word}
h1{font-size:1.9em;line-height:1.2}
h2{margin-top:2.2em;padding-bottom:.3em;border-bottom:1px solid var(--line);font-size:1.35em}
h3{margin-top:1.8em;font-size:1.1em}
h2,h3{break-after:avoid}
a{color:var(--link)}
p,ol{max-width:80ch}
li{padding:2px 0}
pre{white-space:pre-wrap}
table{width:100%;margin:16px 0;border-collapse:collapse;font-size:.95em}
th,td{padding:8px 12px;border-bottom:1px solid var(--line);text-align:start;vertical-align:top}
thead th{background:var(--subtle);color:var(--muted)}
th{font-weight:600}
th p,td p{margin:0}
th p+p{color:var(--muted);font-weight:400}
tr,figure{break-inside:avoid}
.listing{overflow-wrap:anywhere}
.listing th{min-width:min(11em,16vw)}
.listing th:first-child{width:20%}
figure{margin:16px 0}
.diagram{display:block;max-width:100%;margin:auto}
@media screen{figure,.matrix{overflow-x:auto}}
@media screen and (max-width:760px){
.listing thead,.listing td:empty{display:none}
.listing tr{display:grid;gap:6px;padding:10px 0;border-bottom:1px solid var(--line)}
.listing th:first-child,.listing td{width:auto;padding:0;border:0}
.listing td::before{color:var(--muted);content:attr(data-label);font-size:.85em}
}
@media print{
@page{margin:16mm}
body{padding:0;font-size:10pt}
nav{display:none}
.diagram{min-width:0!important;max-height:230mm}
}
`;

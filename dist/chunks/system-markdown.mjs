import { createRequire as __createRequire } from 'node:module';
const require = __createRequire(import.meta.url);

// src/system/markdown.ts
function escapeMarkdown(text) {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;").replace(/[\\`*[\]|~$]|(?<![a-z0-9])_|_(?![a-z0-9])/gi, "\\$&").replace(/\r\n|[\r\n]/g, "<br>");
}
function markdownTable(header, rows) {
  return formattedTable(
    header.map(escapeMarkdown),
    rows.map((row) => row.map(escapeMarkdown))
  );
}
function formattedTable(header, rows) {
  return [header, header.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}
function codeBlock(text) {
  const longestRun = (text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 2);
  const fence = "`".repeat(longestRun + 1);
  return `${fence}text
${text.trimEnd()}
${fence}`;
}
function collapsed(title, markdown) {
  return `<details><summary>${escapeMarkdown(title)}</summary>

${markdown}

</details>`;
}

export {
  escapeMarkdown,
  markdownTable,
  formattedTable,
  codeBlock,
  collapsed
};

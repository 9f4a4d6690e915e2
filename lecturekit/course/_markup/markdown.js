// Markdown, by the library that JupyterLab uses and with its settings. `engine.py` runs this.
/* global marked */

const CODE = /^ {0,3}(`{3,}|~{3,})[^`\n]*\n[^]*?^ {0,3}\1|(`+)[^\n]*?[^`\n]\2(?!`)/;
const OPENER = /(?<opener>\$\$?|\\begin\{[a-zA-Z]*\*?\}|\\\\[([])/;
const MARK = /@@formula(\d+)@@/g;

marked.use({
  /** An escaped dollar gets an element of its own, or MathJax would pair it with the next.
   * An & in a link to a player is escaped, or `&degree=2` would be read as `°ree=2`.
   * @param {{type: string, text: string, href: string}} token */
  walkTokens(token) {
    if (token.type === "escape" && token.text === "$") {
      Object.assign(token, { type: "html", text: "<span>$</span>" });
    }
    if (token.type === "link" && token.href.startsWith("#show:")) {
      token.href = token.href.replace(/&(?!amp;)/g, "&amp;");
    }
  },
});

/** Return where a formula ends: at its closer outside braces, within the paragraph. 0 if nowhere.
 * @param {string} text @param {number} start @param {string} opener */
function endOfFormula(text, start, opener) {
  const closer = opener.replace("begin", "end").replace("(", ")").replace("[", "]");
  let depth = 0;
  let unbalanced = 0;
  for (let at = start; at < text.length && !/^\n\s*\n/.test(text.slice(at, at + 80)); at++) {
    if (text.startsWith(closer, at)) {
      if (!depth) return at + closer.length;
      unbalanced = at + closer.length;
    }
    if (text[at] === "\\" && "{}$".includes(text[at + 1])) at++;
    else if (text[at] === "{") depth++;
    else if (text[at] === "}" && depth) depth--;
  }
  return unbalanced;
}

/** Return Markdown as HTML. Formulas are lifted out first, so that their _, * and | stay TeX.
 * @param {string} source */
function markdown(source) {
  const text = source.replace(/\r\n?/g, "\n");
  const next = new RegExp(`\\\\[$\`]|${CODE.source}|${OPENER.source}`, "gm");
  /** @type {string[]} */
  const formulas = [];
  let rest = "";
  let done = 0;
  for (let found = next.exec(text); found; found = next.exec(text)) {
    const opener = found.groups?.opener;
    const end = opener && endOfFormula(text, next.lastIndex, opener);
    if (!end) continue;
    rest += `${text.slice(done, found.index)}@@formula${formulas.length}@@`;
    formulas.push(text.slice(found.index, end).replace(/^\\(\\[([][^]*)\\(\\[)\]])$/, "$1$2"));
    done = end;
    next.lastIndex = end;
  }
  return marked
    .parse(rest + text.slice(done))
    .replace(MARK, (/** @type {string} */ _, /** @type {number} */ number) =>
      formulas[number].replace(/[&<>"]/g, (sign) => `&#${sign.charCodeAt(0)};`),
    );
}

Object.assign(globalThis, { markdown });

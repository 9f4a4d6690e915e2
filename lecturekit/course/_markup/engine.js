// Markdown and formulas, by the libraries that JupyterLab uses and with its settings.
// `engine.py` runs this in V8, after the files in `vendor/`.
/* global MathJax, marked, PACKAGES */

const { mathjax, adaptors, core, handlers, input, output, ui } = /** @type {any} */ (MathJax)._;
const dom = adaptors.liteAdaptor.liteAdaptor();
const visitor = new core.MmlTree.SerializedMmlVisitor.SerializedMmlVisitor();
const fontData = output.fonts["mathjax-tex"].svg_ts.MathJaxTexFont;
// Each formula carries its own outlines, so it can be moved to any page or slide.
const svg = new output.svg_ts.SVG({ fontData, fontCache: "none", linebreaks: { inline: false } });
mathjax.mathjax.handlers.register(
  ui.safe.SafeHandler.SafeHandler(new handlers.html.HTMLHandler.HTMLHandler(dom)),
);

const PHONE = 30; // The width of a narrow column, in ex. A wider formula may have to scroll.
const CODE = /^ {0,3}(`{3,}|~{3,})[^`\n]*\n[^]*?^ {0,3}\1|(`+)[^\n]*?[^`\n]\2(?!`)/;
const OPENER = /(?<opener>\$\$?|\\begin\{[a-zA-Z]*\*?\}|\\\\[([])/;
const MARK = /@@formula(\d+)@@/g;

marked.use({
  /** An escaped dollar gets an element of its own, or MathJax would pair it with the next.
   * @param {{type: string, text: string}} token */
  walkTokens(token) {
    if (token.type === "escape" && token.text === "$") {
      Object.assign(token, { type: "html", text: "<span>$</span>" });
    }
  },
});

/** Return where a formula ends: at its closer outside braces, within the paragraph. 0 if nowhere.
 * @param {string} text @param {number} start @param {string} opener */
function endOfFormula(text, start, opener) {
  const closer = opener.replace("begin", "end").replace("(", ")").replace("[", "]");
  let [depth, unbalanced] = [0, 0];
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
  let [rest, done, found] = ["", 0, next.exec(text)];
  for (; found; found = next.exec(text)) {
    const opener = found.groups?.opener;
    const end = opener && endOfFormula(text, next.lastIndex, opener);
    if (!end) continue;
    rest += `${text.slice(done, found.index)}@@formula${formulas.length}@@`;
    formulas.push(text.slice(found.index, end).replace(/^\\(\\[([][^]*)\\(\\[)\]])$/, "$1$2"));
    done = next.lastIndex = end;
  }
  return marked
    .parse(rest + text.slice(done))
    .replace(MARK, (/** @type {string} */ _, /** @type {number} */ number) =>
      formulas[number].replace(/[&<>"]/g, (sign) => `&#${sign.charCodeAt(0)};`),
    );
}

/** Return the element for a formula: its picture, and MathML for a screen reader.
 * @param {any} item */
function formula(item) {
  const picture = dom.firstChild(item.typesetRoot);
  if (dom.getAttribute(picture, "viewBox") === "0 0 16 16") return dom.text(""); // Only macros.
  const least = dom.getStyle(picture, "min-width"); // A numbered formula fills its line.
  const width = parseFloat(least || dom.getAttribute(picture, "width"));
  const kind = item.display ? "formula" : width > PHONE / 2 ? "math long" : "math";
  const whole = dom.node("span", { class: kind, ...(width > PHONE && { tabindex: 0 }) });
  if (!item.display) dom.setStyle(whole, "vertical-align", dom.getStyle(picture, "vertical-align"));
  dom.setStyle(picture, "vertical-align", "");
  dom.removeAttribute(picture, "role");
  dom.setAttribute(picture, "aria-hidden", "true");
  item.root.attributes.set("alttext", item.math.trim());
  const mathml = visitor.visitTree(item.root).replace(/\n */g, "");
  const both = (dom.outerHTML(picture) + mathml).replace(/<[^>]+>/g, (/** @type {string} */ tag) =>
    tag.replace(/ (data-(c|mml-node|mjx-texclass)="\w*"|style="")/g, ""),
  );
  for (const part of [...dom.childNodes(dom.body(dom.parse(both, "text/html")))]) {
    dom.append(whole, part);
  }
  return whole;
}

/** Return HTML with its formulas typeset, or the first that fails. `earlier` HTML gives macros.
 * @param {string} html @param {string[]} earlier
 * @returns {{html?: string, formula?: string, error?: string}} */
function typeset(html, earlier) {
  const asksForPhysics = [...earlier, html].some((text) => text.includes("\\require{physics}"));
  const tex = new input.tex_ts.TeX({
    packages: ["base", ...PACKAGES.filter((name) => name !== "physics" || asksForPhysics)],
    inlineMath: [["$", "$"], ["\\(", "\\)"]],
    macros: { require: ["", 1] },
    ignoreDuplicateLabels: true,
    /** @param {unknown} _ @param {Error} error */
    formatError(_, error) {
      throw error;
    },
  });
  /** @param {string} text */
  const read = (text) =>
    mathjax.mathjax.document(`<div>${text}</div>`, { InputJax: tex, OutputJax: svg }).findMath();
  for (const page of earlier.map(read)) {
    for (const item of page.math) {
      try {
        item.compile(page);
      } catch {
        // That cell reports it, if it is shown.
      }
    }
  }
  const page = read(html);
  for (const item of page.math) {
    try {
      item.compile(page);
      item.root.walkTree((/** @type {any} */ node) => {
        for (const name of ["data-latex", "data-latex-item"]) node.attributes?.unset(name);
      });
      item.setMetrics(16, 8, 80 * 8, 1);
      item.typeset(page);
      if (!item.isEscaped) item.typesetRoot = formula(item);
    } catch (error) {
      const source = item.start.delim + item.math + item.end.delim;
      return { formula: source, error: /** @type {Error} */ (error).message };
    }
  }
  for (const item of page.math.reversed()) item.updateDocument(page);
  return { html: dom.innerHTML(dom.firstChild(dom.body(page.document))) };
}

Object.assign(globalThis, { markdown, typeset });

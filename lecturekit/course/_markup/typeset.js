// Formulas, by the library that JupyterLab uses and with its settings. `engine.py` runs this.
/* global MathJax, PACKAGES */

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

Object.assign(globalThis, { typeset });

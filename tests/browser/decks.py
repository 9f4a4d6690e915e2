"""Measure every slide of the deck that is open in a page."""

# For each screen, the least size in pixels of a slide's text, and of text drawn in a player.
SCREENS = {(1920, 1080): (22, 15), (1024, 768): (15, 11)}

# For each slide: what spills out of it, its smallest text and the smallest text drawn in its
# player, in pixels, and its number of words, apart from code, tables and the player.
WALK = """async () => {
    if (!Reveal.isReady()) await new Promise(done => Reveal.on('ready', done));
    const turn = () => new Promise(done => setTimeout(done));
    document.body.style.opacity = 0;  // Painting would take most of the time.
    const sizeOf = node => parseFloat(getComputedStyle(node).fontSize);
    let drawn;
    const fillText = CanvasRenderingContext2D.prototype.fillText;
    CanvasRenderingContext2D.prototype.fillText = function (text, ...rest) {
        const {a, b} = this.getTransform();
        const size = this.font.match(/([\\d.]+)px/)[1] * Math.hypot(a, b);
        if (text.trim()) drawn = Math.min(drawn, size);
        fillText.call(this, text, ...rest);
    };
    const found = [];
    for (const [number, slide] of Reveal.getSlides().entries()) {
        drawn = 99;
        Reveal.slide(number, 0, -1);
        while (slide.querySelector('.player') && !slide.querySelector('.lk-player')) await turn();
        const spills = new Set();
        let text = 99;
        do {
            await null;  // A player that is there follows a click before the next paint.
            for (const svg of slide.querySelectorAll('.sheet .formula > svg')) {
                const shrunk = svg.getBoundingClientRect().width / svg.width.baseVal.value;
                if (shrunk) text = Math.min(text, shrunk * sizeOf(svg));
            }
            const sheet = slide.querySelector('.sheet');
            const parts = sheet.querySelectorAll('*:not(math, math *, svg *, style, option)');
            for (const node of [sheet, ...parts]) {
                if (!node.checkVisibility({visibilityProperty: true})) continue;
                const box = node.getBoundingClientRect();
                const name = node.className || node.localName;
                const clips = node.matches('.sheet, .body, .lk-stage, .lk-caption, .lk-quiz');
                const hidden = Math.max(
                    node.scrollHeight - node.clientHeight, node.scrollWidth - node.clientWidth);
                const outside = Math.max(
                    -box.left, -box.top, box.right - innerWidth, box.bottom - innerHeight);
                if (outside > 1 || (clips && hidden > 2)) spills.add(String(name));
                if ([...node.childNodes].some(one => one.nodeType === 3 && one.data.trim())) {
                    text = Math.min(text, sizeOf(node));
                }
            }
        } while (Reveal.nextFragment());
        const prose = slide.querySelector('.body').cloneNode(true);
        const others = 'pre, table, math, svg, style, .player, .answer';
        prose.querySelectorAll(others).forEach(node => node.remove());
        found.push({
            heading: slide.querySelector('h2').textContent,
            spills: [...spills],
            text,
            fit: Number(slide.querySelector('.body').style.getPropertyValue('--fit')),
            drawn,
            clicks: slide.querySelectorAll('.fragment').length,
            words: prose.textContent.trim().split(/\\s+/).length,
        });
    }
    document.body.style.opacity = '';
    return found;
}"""

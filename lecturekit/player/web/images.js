// The cells of a field or a shading, one pixel each, before they are stretched over the panel.
const cellCanvas = new OffscreenCanvas(1, 1);

/**
 * Paint a grid of shades. A shade is 256 times the number of a color, plus a strength up to 255.
 * @param {CanvasRenderingContext2D} pen
 * @param {Record<string, Float32Array>} values
 * @param {Layer["style"]} style
 * @param {Sheet} sheet
 * @param {Look} look
 */
export function paintImage(pen, values, { rows, columns, low }, sheet, look) {
  const colors = values.values ? [low ?? values.color[0], values.color[0]] : [...values.color];
  const tints = colors.map((color) =>
    [1, 3, 5].map((at) => parseInt(look.colors[color].slice(at, at + 2), 16)),
  );
  let shades = values.shades;
  if (values.weights) shades = linearShades(values.weights, rows, columns);
  if (values.values) shades = values.values.map((value) => fieldShade(value, low !== null));
  const image = new ImageData(columns, rows);
  const pixels = image.data;
  const opacity = values.opacity[0];
  for (let row = 0; row < rows; row++) {
    let at = 4 * (rows - 1 - row) * columns; // The first row is the lowest.
    for (let cell = row * columns; cell < (row + 1) * columns; cell++) {
      const tint = tints[(shades[cell] >> 8) % tints.length];
      pixels[at++] = tint[0];
      pixels[at++] = tint[1];
      pixels[at++] = tint[2];
      pixels[at++] = opacity * (shades[cell] & 255);
    }
  }
  if (cellCanvas.width !== columns) cellCanvas.width = columns;
  if (cellCanvas.height !== rows) cellCanvas.height = rows;
  cellCanvas.getContext("2d")?.putImageData(image, 0, 0);
  pen.drawImage(cellCanvas, ...sheet.area);
}

/**
 * @param {number} value from 0 to 255
 * @param {boolean} hasTwoColors
 */
function fieldShade(value, hasTwoColors) {
  if (!hasTwoColors) return value;
  return value < 127.5 ? 255 - 2 * value : 256 + (2 * value - 255);
}

/**
 * Return each cell's likeliest class under a softmax, and its lead, as `shading.py` does.
 * @param {Float32Array} weights three for each class
 * @param {number} rows
 * @param {number} columns
 */
function linearShades(weights, rows, columns) {
  const shades = new Float32Array(rows * columns);
  const scores = new Float64Array(weights.length / 3);
  for (let cell = 0; cell < shades.length; cell++) {
    const u = ((cell % columns) + 0.5) / columns;
    const v = (Math.floor(cell / columns) + 0.5) / rows;
    let best = 0;
    for (let c = 0; c < scores.length; c++) {
      scores[c] = weights[3 * c] + weights[3 * c + 1] * u + weights[3 * c + 2] * v;
      if (scores[c] > scores[best]) best = c;
    }
    let total = 1;
    let second = 0;
    for (let c = 0; c < scores.length; c++) {
      if (c === best) continue;
      const odds = Math.exp(scores[c] - scores[best]);
      total += odds;
      second = Math.max(second, odds);
    }
    shades[cell] = 256 * best + Math.round((255 * (1 - second)) / total);
  }
  return shades;
}

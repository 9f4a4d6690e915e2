/**
 * Unpack the bytes that `_wire.py` wrote.
 * @param {BufferSource} packed
 * @returns {Promise<Scene>}
 */
export async function decode(packed) {
  const { buffer } = await inflate(packed);
  const headerLength = new DataView(buffer).getUint32(0, true);
  const scene = JSON.parse(new TextDecoder().decode(new Uint8Array(buffer, 4, headerLength)));
  const numbers = new Float32Array(buffer, 4 + headerLength);
  for (const sheet of [...scene.sheets, ...scene.legend]) {
    for (const { tracks } of sheet.layers) {
      for (const name of Object.keys(tracks)) {
        let end = tracks[name].shift();
        tracks[name] = tracks[name].map((/** @type {number} */ length) =>
          numbers.subarray(end, (end += length)),
        );
      }
    }
  }
  return scene;
}

/**
 * A Blob or a Response would be shorter, but each waits its turn behind the page's other work.
 * @param {BufferSource} packed
 */
async function inflate(packed) {
  const { writable, readable } = new DecompressionStream("deflate");
  const [writer, reader] = [writable.getWriter(), readable.getReader()];
  // The reader gets the same error.
  Promise.all([writer.write(packed), writer.close()]).catch(() => {});
  const chunks = [];
  for (let next; !(next = await reader.read()).done; ) chunks.push(next.value);
  const bytes = new Uint8Array(chunks.reduce((size, chunk) => size + chunk.length, 0));
  let end = 0;
  for (const chunk of chunks) {
    bytes.set(chunk, end);
    end += chunk.length;
  }
  return bytes;
}

/**
 * Return the value for a frame from a list that has one in all, or one for each frame.
 * @template T
 * @param {ArrayLike<T>} values
 * @param {number} index
 */
export function pick(values, index) {
  return values[index % values.length];
}
